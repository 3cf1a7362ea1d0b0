"""The training data of Rasa, Dialogflow and fastText, read and written."""
