"""Passages of text about a graph's entities, in one shape."""

import polars as pl

from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source
from intentory.formats.tables import find_column, missing_column, open_table

_TEXT = ("text", "passage", "snippet", "abstract", "content", "body", "description", "正文", "内容")


def read_passages(source: Source, options: ReadOptions) -> pl.DataFrame:
    """`title` (what the passage is about; may be empty) and `text`."""
    table = open_table(source, options, _TEXT)
    columns = table.schema.names()
    text = columns[0] if len(columns) == 1 else find_column(table, _TEXT)
    if text is None:
        remedy = "Call it `text`, or give a .txt file with one passage a line."
        raise missing_column(table, "column of passages", remedy)
    title = find_column(table, ["title", "name", "标题"])
    passages = table.lazy().select(title=pl.col(title) if title else pl.lit(""), text=pl.col(text))
    passages = passages.cast(pl.String).fill_null("").filter(pl.col("text") != "")
    passages = passages.select(pl.all().str.replace_all("\xa0", " "))  # as copied from a web page
    return passages.unique(maintain_order=True).collect()
