"""Text that a spreadsheet would run is written behind an apostrophe, and read back without."""

import polars as pl

_FORMULA = r"'*\s*[=+\-@]"
_HARMLESS = r"^(-|[+\-]?[0-9]+(\.[0-9]+)?)$"


def escape_formula(cell: pl.Expr) -> pl.Expr:
    risky = cell.str.contains(f"^{_FORMULA}") & ~cell.str.contains(_HARMLESS)
    return pl.when(~risky).then(cell).otherwise("'" + cell)


def unescape_formula(cell: pl.Expr) -> pl.Expr:
    return cell.str.replace(f"^'({_FORMULA})", "$1")
