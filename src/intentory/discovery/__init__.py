"""Queries to described clusters. `pipeline.py` reads from top to bottom."""
