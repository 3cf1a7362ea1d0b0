"""Strings to keys, tokens, entities and tags."""
