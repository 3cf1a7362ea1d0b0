"""Markup for new examples. A wrong entity would be taught to the user's bot, so it is checked."""

import zlib
from collections import Counter
from collections.abc import Sequence

import polars as pl

from intentory.entities.marking import sure_spans
from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span, spans_of

_PRECISION, _LEAST_FOUND = 0.9, 5


def checked_spans(
    known: pl.DataFrame, lists: EntityLists, texts: Sequence[str], labels: Sequence[str]
) -> list[list[Span]]:
    """The tagger's sure entities. With few examples it is sure of much that is wrong, so a value
    that it has not seen counts only for a type whose held-out values it gets right."""
    seen, trusted = _values(known, lists), _trusted_types(known, lists)
    found = sure_spans(known, lists, texts, labels)
    return [
        [span for span in spans if span.type in trusted or _value(text, span) in seen]
        for text, spans in zip(texts, found, strict=True)
    ]


def _trusted_types(known: pl.DataFrame, lists: EntityLists) -> set[str]:
    """The types whose unseen values the tagger gets right in two-fold cross-validation.

    Examples that start with the same value share a fold.
    """
    rows = [(text, spans_of(cell)) for text, cell in known.select("text", "entities").iter_rows()]
    keys = (_value(text, spans[0])[1] if spans else text for text, spans in rows)
    half = pl.Series([zlib.crc32(key.encode()) % 2 == 0 for key in keys])
    found, right = Counter[str](), Counter[str]()
    for fold in (half, ~half):
        train, test = known.filter(fold), known.filter(~fold & pl.col("entities").is_not_null())
        seen, texts = _values(train, lists), test["text"].to_list()
        answers = sure_spans(train, lists, texts, test["label"].to_list())
        for text, cell, spans in zip(texts, test["entities"].to_list(), answers, strict=True):
            truth = {span[:3] for span in spans_of(cell)}
            unseen = [span for span in spans if _value(text, span) not in seen]
            found.update(span.type for span in unseen)
            right.update(span.type for span in unseen if span[:3] in truth)
    return {
        kind for kind, n in found.items() if n >= _LEAST_FOUND and right[kind] >= _PRECISION * n
    }


def _values(known: pl.DataFrame, lists: EntityLists) -> set[tuple[str, str]]:
    rows = known.select("text", "entities").iter_rows()
    marked = {_value(text, span) for text, cell in rows for span in spans_of(cell)}
    return marked | {
        (kind, name.lower()) for kind, names in lists.lookups.items() for name in names
    }


def _value(text: str, span: Span) -> tuple[str, str]:
    return span.type, text[span.start : span.end].lower()
