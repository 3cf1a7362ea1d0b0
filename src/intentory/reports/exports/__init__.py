"""A workspace as the tables and files that other tools read."""
