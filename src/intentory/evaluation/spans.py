"""Marked entities beside a model's. One is right if its start, end and type all are."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from intentory.classifier.model import Model
from intentory.classifier.prediction import Prediction
from intentory.classifier.training.tagging import has_markup
from intentory.evaluation.metrics import Scores
from intentory.formats.markup import Span, spans_of

_SCHEMA = {
    "text": pl.String(),
    "start": pl.Int64(),
    "end": pl.Int64(),
    "span": pl.String(),
    "expected": pl.String(),
    "found": pl.String(),
    "confidence": pl.Float64(),
    "same_role": pl.Boolean(),  # and group; null unless the span is right and either side has one
}
RIGHT_SPAN = pl.col("expected").eq_missing(pl.col("found"))


@dataclass(frozen=True)
class SpanMetrics:
    micro: Scores
    types: dict[str, Scores]
    role_accuracy: float | None  # of role and group together, on the right spans that have one


def spans_table(model: Model, examples: pl.DataFrame) -> pl.DataFrame:
    """A row for each span that is marked, found or both. Texts whose markup is null have none."""
    rows = list[tuple[object, ...]]()
    if has_markup(examples):
        texts, marked = examples.drop_nulls("entities")["text", "entities"]
        for prediction, cell in zip(model.predict(texts.to_list()), marked.to_list(), strict=True):
            rows += _rows(prediction, spans_of(cell))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _rows(prediction: Prediction, marked: list[Span]) -> Iterator[tuple[object, ...]]:
    """A marked span pairs with the found one of its type, or else with another in its place."""
    text = prediction.text
    unmatched = {(e.start, e.end, e.type): e for e in prediction.entities}
    expected = {span[:3]: span for span in marked}
    for (start, end, kind), span in expected.items():
        mistyped = (key for key in unmatched if key[:2] == (start, end) and key not in expected)
        key = (start, end, kind) if (start, end, kind) in unmatched else next(mistyped, None)
        answer: tuple[object, ...] = None, None, None
        if key is not None:
            entity = unmatched.pop(key)
            roles, found_roles = (span.role, span.group), (entity.role, entity.group)
            has_roles = entity.type == kind and any(roles + found_roles)
            answer = entity.type, entity.confidence, roles == found_roles if has_roles else None
        yield text, start, end, text[start:end], kind, *answer
    for (start, end, kind), entity in unmatched.items():
        yield text, start, end, text[start:end], None, kind, entity.confidence, None


def measure_spans(spans: pl.DataFrame) -> SpanMetrics:
    hits = Counter(spans.filter(RIGHT_SPAN)["found"])
    expected, found = Counter(spans["expected"].drop_nulls()), Counter(spans["found"].drop_nulls())
    micro = Scores.of(hits.total(), expected.total(), found.total())
    types = {k: Scores.of(hits[k], expected[k], found[k]) for k in sorted(expected | found)}
    return SpanMetrics(micro, types, spans.select(pl.mean("same_role")).item())
