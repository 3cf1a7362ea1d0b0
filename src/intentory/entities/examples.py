"""An example as the tagger learns from it."""

from typing import NamedTuple

import polars as pl

from intentory.formats.markup import Span, spans_of
from intentory.labels import split_labels
from intentory.text.lookup.gazetteer import Gazetteer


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


def marked_by_list(table: pl.DataFrame, gazetteer: Gazetteer, types: set[str]) -> list[Example]:
    """The rows of text and label that have a listed name of these types, with those marked.

    They show what is no entity in the wording of intents that have no markup.
    """
    examples = []
    for text, label in table.select("text", "label").iter_rows():
        if spans := [Span(e.start, e.end, e.type) for e in gazetteer.find(text) if e.type in types]:
            examples.append(Example(text, split_labels(label), spans))
    return examples
