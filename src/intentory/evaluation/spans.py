"""Marked entities beside a model's. One is right if its start, end and type all are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from intentory.classifier.model import Prediction
from intentory.evaluation.metrics import Scores
from intentory.formats.markup import spans_of
from intentory.text.redaction import Corpus, private_spans, redact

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
_RIGHT = pl.col("expected").eq_missing(pl.col("found"))


@dataclass(frozen=True)
class SpanMetrics:
    micro: Scores
    types: dict[str, Scores]
    role_accuracy: float | None  # of role and group together, on the right spans that have one


def spans_table(predictions: Sequence[Prediction], marked: pl.Series) -> pl.DataFrame:
    """A row for each span that is marked, found or both. Texts whose markup is null have none."""
    rows = []
    for prediction, cell in zip(predictions, marked.to_list(), strict=True):
        if cell is None:
            continue
        text = prediction.text
        unmatched = {(e.start, e.end, e.type): e for e in prediction.entities}
        expected = {span[:3]: span for span in spans_of(cell)}
        for (start, end, kind), span in expected.items():
            mistyped = (k for k in unmatched if k[:2] == (start, end) and k not in expected)
            key = (start, end, kind) if (start, end, kind) in unmatched else next(mistyped, None)
            answer: tuple[Any, ...] = None, None, None
            if key is not None:
                entity = unmatched.pop(key)
                roles = (span.role, span.group), (entity.role, entity.group)
                judged = entity.type == kind and any(map(any, roles))
                answer = entity.type, entity.confidence, roles[0] == roles[1] if judged else None
            rows.append((text, start, end, text[start:end], kind, *answer))
        for (start, end, kind), entity in unmatched.items():
            rows.append((text, start, end, text[start:end], None, kind, entity.confidence, None))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def measure_spans(spans: pl.DataFrame) -> SpanMetrics:
    hits, expected, found = (
        Counter(column.drop_nulls())
        for column in (spans.filter(_RIGHT)["found"], spans["expected"], spans["found"])
    )
    return SpanMetrics(
        Scores.of(hits.total(), expected.total(), found.total()),
        {
            kind: Scores.of(hits[kind], expected[kind], found[kind])
            for kind in sorted(expected | found)
        },
        spans.select(pl.col("same_role").mean()).item(),
    )


def wrong_spans(spans: pl.DataFrame) -> pl.DataFrame:
    return spans.filter(~_RIGHT).drop("same_role")


def redacted(wrong: pl.DataFrame, corpus: Corpus) -> list[dict[str, Any]]:
    """The rows for a report. They lose their offsets, which redacting would falsify."""
    rows = []
    for row in wrong.to_dicts():
        start, end = row.pop("start"), row.pop("end")
        spans, text = private_spans(row["text"], corpus=corpus), redact(row["text"], corpus=corpus)
        hidden = (what for a, b, what in spans if a < end and start < b)
        rows.append(row | {"text": text, "span": next(hidden, row["span"])})
    return rows
