"""Entity lists in one shape."""

import polars as pl

from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, find_column, read_table


def read_entities(source: Source, options: ReadOptions) -> pl.DataFrame:
    """`name` and `type`, from a table or a plain list."""
    frame = read_table(source, options)
    name = find_column(frame, ["name", "entity", "text"], None, source) or pl.first()
    kind = find_column(frame, ["type"], None, source) or pl.lit("item")
    return frame.select(name=name, type=kind).drop_nulls().collect()
