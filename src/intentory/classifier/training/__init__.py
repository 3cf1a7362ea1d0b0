"""What only training needs. `fit.py` reads from top to bottom."""
