"""Other tools' training data, read and written. `reading` picks a reader, which gives a Bot."""
