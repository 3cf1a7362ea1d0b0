"""Passages of text about a graph's entities, in one shape."""

import polars as pl

from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source
from intentory.formats.tables.columns import TITLE, words
from intentory.formats.tables.opening import open_table


def read_passages(source: Source, options: ReadOptions) -> pl.DataFrame:
    """`title` (what the passage is about; may be empty) and `text`."""
    table = open_table(source, options, words("passage"))
    text = table.schema.names()[0] if len(table.schema) == 1 else table.find(words("passage"))
    if text is None:
        remedy = "Call it `text`, or give a .txt file with one passage a line."
        raise table.missing("column of passages", remedy)
    passages = table.texts(title=table.find([*TITLE, "name"]), text=text).drop_nulls("text")
    spaced = pl.all().str.replace_all("\xa0", " ")  # as copied from a web page
    return passages.fill_null("").select(spaced).unique(maintain_order=True)
