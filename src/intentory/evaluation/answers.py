"""Labels beside a model's answers: the one table that every figure comes from."""

from collections.abc import Sequence

import polars as pl

from intentory.classifier.model import Prediction
from intentory.labels import join_labels, split_labels

_SCHEMA = {
    "text": pl.String(),
    "label": pl.String(),
    "intent": pl.String(),
    "confidence": pl.Float64(),
    "best_guess": pl.String(),
    "doubt": pl.Float64(),
}
RIGHT = pl.col("label") == pl.col("intent")


def canonical(label: str) -> str:
    """A label cell that equals another exactly when their intents are the same."""
    return join_labels(tuple(sorted(split_labels(label))))


def answers_table(
    predictions: Sequence[Prediction], labels: Sequence[str], multi_label: bool
) -> pl.DataFrame:
    """text, label, intent, confidence, best_guess, and `doubt`, from 0 to 1, about the label."""
    rows = []
    for found, cell in zip(predictions, labels, strict=True):
        label, intent = canonical(cell), canonical(found.intent)
        doubt = 0.0 if label == intent else _doubt(found, split_labels(label), multi_label)
        rows.append((found.text, label, intent, found.confidence, found.best_guess, doubt))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _doubt(found: Prediction, labelled: tuple[str, ...], multi_label: bool) -> float:
    """How much likelier the model finds its own answer than the label."""
    chance = dict(found.ranking)
    if multi_label:  # a label that the model misses is mostly the model's fault, so is no evidence
        added = (chance.get(name, 0) for name in found.intents if name not in labelled)
        return max(0.0, 2 * max(added, default=0) - 1)
    given = max(chance.get(name, 0) for name in labelled) if labelled else 1 - found.confidence
    return max(0.0, found.confidence - given)
