"""From a table of queries to the arrays that a method solves, and back."""
