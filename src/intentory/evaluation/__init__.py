"""How good a model's answers are: figures, cross-validation, comparison and the report."""
