"""Comparing a log with the known intents."""
