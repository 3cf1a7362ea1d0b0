"""An example as the tagger learns from it."""

from typing import NamedTuple

import polars as pl

from intentory.formats.markup import Span, spans_of
from intentory.labels import split_labels


class Example(NamedTuple):
    text: str
    intents: tuple[str, ...]
    spans: list[Span]  # from left to right


def examples_in(table: pl.DataFrame) -> list[Example]:
    """From text, label and entities. Null entities mean that nobody has looked for any."""
    rows = table.drop_nulls("entities").select("text", "label", "entities").iter_rows()
    return [
        Example(text, split_labels(label), sorted(spans_of(cell), key=lambda span: span.start))
        for text, label, cell in rows
    ]
