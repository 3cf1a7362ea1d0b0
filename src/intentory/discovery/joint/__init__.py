"""The default method: one model of sentence vectors, words and clicks."""
