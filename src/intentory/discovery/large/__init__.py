"""Logs too large to encode whole: a sample is fitted, and the rest are assigned."""
