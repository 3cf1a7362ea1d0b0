"""Giving each query of a run its cluster. `placing.py` calls the other steps in turn."""
