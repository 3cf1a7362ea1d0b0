"""The figures of a table of answers. One that the rows cannot give is None."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import sqrt
from statistics import fmean
from typing import Self

import numpy as np
import polars as pl

from intentory.evaluation.answers import RIGHT
from intentory.evaluation.outcomes import Outcomes, Z
from intentory.labels import NONE, SEPARATOR, split_labels

_BINS = 15  # of confidence, for the calibration error


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float
    support: int  # rows that have the label

    @classmethod
    def of(cls, hits: int, labelled: int, answered: int) -> Self:
        f1 = 2 * hits / max(labelled + answered, 1)
        return cls(hits / max(answered, 1), hits / max(labelled, 1), f1, labelled)


@dataclass(frozen=True)
class OutOfScope:
    """How well `none` is told from the rest."""

    support: int
    precision: float | None
    recall: float | None
    f1: float | None
    auroc: float | None  # of confidence, in scope against out
    in_scope_rejected: float | None


@dataclass(frozen=True)
class Confusion:
    label: str
    intent: str
    count: int


@dataclass(frozen=True)
class Metrics:
    rows: int
    outcomes: Outcomes
    accuracy: float  # `intent` is exactly the label, `none` included
    accuracy_interval: tuple[float, float]
    best_guess_accuracy: float | None  # on rows that have an intent
    calibration_error: float | None  # of those best guesses
    macro: Scores  # over the intents that are labelled or answered; `none` is not one
    micro: Scores
    out_of_scope: OutOfScope
    intents: dict[str, Scores]
    confusions: list[Confusion]  # most frequent first


def measure(answers: pl.DataFrame, *, cross_validated: bool = False) -> Metrics:
    """In cross-validation an intent that no row has could not be tested, and is left out."""
    sets = _label_sets(answers)
    hits = Counter(name for truth, given in sets for name in truth & given)
    labelled = Counter(name for truth, _ in sets for name in truth)
    answered = Counter(name for _, given in sets for name in given)
    scored = sorted(labelled if cross_validated else labelled | answered)
    intents = {n: Scores.of(hits[n], labelled[n], answered[n]) for n in scored}
    each = [(s.precision, s.recall, s.f1) for s in intents.values()] or [(0.0, 0.0, 0.0)]
    precision, recall, f1 = map(fmean, zip(*each, strict=True))
    in_scope = answers.filter(pl.col("label") != NONE).select(
        "confidence", right=pl.col("best_guess").is_in(pl.col("label").str.split(SEPARATOR))
    )
    accuracy = answers.select(RIGHT.mean()).item()
    cells = confusion_matrix(answers)
    pairs = sorted(cells, key=lambda pair: (-cells[pair], pair))
    return Metrics(
        rows=len(answers),
        outcomes=Outcomes.of(answers.with_columns(count=1, weight=1), pl.col("intent")),
        accuracy=accuracy,
        accuracy_interval=_wilson(accuracy, len(answers)),
        best_guess_accuracy=in_scope.select(pl.col("right").mean()).item(),
        calibration_error=_calibration_error(in_scope) if len(in_scope) else None,
        macro=Scores(precision, recall, f1, labelled.total()),
        micro=Scores.of(hits.total(), labelled.total(), answered.total()),
        out_of_scope=_out_of_scope(answers),
        intents=intents,
        confusions=[Confusion(a, b, cells[a, b]) for a, b in pairs if a != b],
    )


def confusion_matrix(answers: pl.DataFrame) -> Counter[tuple[str, str]]:
    """Rows for each (label, intent).

    With several labels, each missed one pairs with each wrongly given one, or else with `none`.
    """
    cells = Counter[tuple[str, str]]()
    for truth, given in _label_sets(answers):
        cells.update((name, name) for name in truth & given)
        if truth != given or not truth:
            cells.update(product(truth - given or [NONE], given - truth or [NONE]))
    return cells


def _label_sets(answers: pl.DataFrame) -> list[tuple[set[str], set[str]]]:
    """Each row's true intents, and the given ones."""
    sets = {cell: set(split_labels(cell)) for cell in {*answers["label"], *answers["intent"]}}
    return [(sets[label], sets[intent]) for label, intent in answers["label", "intent"].rows()]


def _out_of_scope(answers: pl.DataFrame) -> OutOfScope:
    outside, rejected = ((answers[name] == NONE).to_numpy() for name in ("label", "intent"))
    out, inside = int(outside.sum()), int((~outside).sum())
    lost = float(rejected[~outside].mean()) if inside else None
    if not out:
        return OutOfScope(0, None, None, None, None, lost)
    scores = Scores.of(int((outside & rejected).sum()), out, int(rejected.sum()))
    ranks = answers["confidence"].rank().to_numpy()[~outside]  # Mann-Whitney; ties count half
    auroc = float(ranks.sum() - inside * (inside + 1) / 2) / (inside * out) if inside else None
    return OutOfScope(out, scores.precision, scores.recall, scores.f1, auroc, lost)


def _calibration_error(rows: pl.DataFrame) -> float:
    confidence = rows["confidence"].to_numpy()
    bins = np.clip((confidence * _BINS).astype(int), 0, _BINS - 1)
    return float(abs(np.bincount(bins, confidence - rows["right"].to_numpy())).sum() / len(rows))


def _wilson(share: float, rows: int) -> tuple[float, float]:
    centre = (rows * share + Z**2 / 2) / (rows + Z**2)
    margin = Z * sqrt(rows * share * (1 - share) + Z**2 / 4) / (rows + Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)
