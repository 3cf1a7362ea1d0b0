"""Any table that a user has, whatever it holds: a reader for each file type, and its cells."""

from intentory.formats.tables.opening import open_table
from intentory.formats.tables.selecting import find_column, missing_column, text_column

__all__ = ["find_column", "missing_column", "open_table", "text_column"]
