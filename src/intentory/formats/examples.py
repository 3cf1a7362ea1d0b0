"""Labelled examples in one shape."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.logs import text_column
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, find_column, read_table, source_name
from intentory.progress import log


def read_examples(source: Source, options: ReadOptions) -> pl.DataFrame:
    """`text` and `label`. Rows that are not yet labelled are counted and left out."""
    frame = read_table(source, options)
    text = text_column(frame, options, source)
    label = find_column(frame, ["label", "intent"], options.label_column, source)
    if label is None:
        raise IntentoryError(
            f"{source_name(source)} has no label column among "
            f"{', '.join(frame.collect_schema())}. Name it with --label-column."
        )
    rows = frame.select(text=pl.col(text), label=pl.col(label)).cast(pl.String).collect()
    kept = rows.select(pl.all().str.strip_chars()).filter(pl.all_horizontal(pl.all() != ""))
    log.info(f"Read {len(kept):,} examples; {len(rows) - len(kept):,} rows have no label or text.")
    return kept
