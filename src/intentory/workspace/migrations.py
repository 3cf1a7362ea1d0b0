"""What older releases stored, as the present format has it. Files are never changed in place:
they are migrated as they are read, and the next run writes the present format.

Models need no step here: see `storage/parts.py`.
"""

from typing import Any

import polars as pl

_DEFAULTS = {"kind": pl.lit("request"), "arrived": pl.lit(0), "mixed": pl.lit(False)}


def migrated_run(about: dict[str, Any], name: str) -> dict[str, Any]:
    """`run.json` of the run with this name."""
    if "runs" not in about:  # format 1
        settings = about["settings"] | {"by": None}
        about = about | {"settings": settings, "runs": [name], "by": None, "covers_queries": False}
    return about


def migrated_table(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """With the columns that came after it was written."""
    missing = {name: _DEFAULTS.get(name, pl.lit(None)) for name in schema if name not in table}
    return table.with_columns(**missing).select(schema.names()).cast(schema)


def migrated_description(row: dict[str, Any]) -> dict[str, Any]:
    """A cluster as the journal recorded it."""
    return {"title": None, "group": None, "kind": "request", "mixed": False} | row
