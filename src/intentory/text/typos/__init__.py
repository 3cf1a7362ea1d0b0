"""Correcting typos before a text is classified."""
