"""Passages of text about a graph's entities, in one shape."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, find_column, read_table, source_name

_TEXT = ("text", "passage", "snippet", "abstract", "content", "body", "description", "正文", "内容")


def read_passages(source: Source, options: ReadOptions) -> pl.DataFrame:
    """`title` (what the passage is about; may be empty) and `text`."""
    frame = read_table(source, options)
    columns = frame.collect_schema().names()
    text = find_column(frame, _TEXT, None, source) or (columns[0] if len(columns) == 1 else None)
    if text is None:
        raise IntentoryError(
            f"{source_name(source)} has no column of passages among {', '.join(columns)}. "
            "Call it `text`, or give a .txt file with one passage a line."
        )
    title = find_column(frame, ["title", "name", "标题"], None, source)
    passages = frame.select(title=pl.col(title) if title else pl.lit(""), text=pl.col(text))
    passages = passages.cast(pl.String).fill_null("").filter(pl.col("text") != "")
    return passages.unique(maintain_order=True).collect()
