"""Finding listed entities and tagged words in a text."""
