"""Correcting typos before a text is classified, in English and Chinese."""
