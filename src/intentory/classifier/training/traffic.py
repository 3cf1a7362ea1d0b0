"""Fitting a model to an unlabelled log: how much is out of scope, and what that is like."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from intentory.arrays import Bools, Floats, Ints
from intentory.classifier.decision import Decision
from intentory.classifier.mismatches import mismatches
from intentory.classifier.scope import Scope
from intentory.classifier.training.calibration import (
    ASSUMED_SHARE,
    calibrate_scope,
    calibrate_single,
)
from intentory.classifier.training.members import Members
from intentory.classifier.training.rows import Rows

LOG_SAMPLE = 2_000  # distinct queries; more take time and add little
LEAST_SHARE = 0.1  # out of scope: next week brings requests that this log lacks

_CAUTION = 0.06  # added to the boundaries in self-training, where a wrong label would spread
_SURE = 0.6  # the confidence from which a query is learnt from
_WEIGHT = 0.3  # of a query whose label is certain, beside an example
_SOFTER = 0.8  # learning from its own answers spreads a model's scores apart


@dataclass(frozen=True)
class Traffic:
    """A sample of a log's distinct queries."""

    texts: Sequence[str] = ()
    # Texts that a decision covers. The model gives them no label of its own.
    decided: Sequence[str] = ()
    # For each of those, the intent that a person named its cluster after, or None.
    named: Sequence[str | None] = ()
    known: frozenset[str] = frozenset()  # the intents that had examples before any review


def fit_to_log(rows: Rows, log: Ints, named: Ints, known: Ints) -> tuple[Rows, Decision]:
    """The rows with what the `log` adds, and the decision rule.

    The log's last rows are decided, and `named` has the column of each one's intent, or -1.
    `known` has the columns of the known intents.
    """
    undecided = len(log) - len(named)
    scores, weights = _unseen_scores(rows, log)
    ruled_out = mismatches([rows.texts[row] for row in log], rows.texts, rows.targets)
    mistaken = ruled_out[np.arange(len(log)), scores.argmax(axis=1)]
    scores[ruled_out] = 0
    held = rows.hold_out()
    even = calibrate_scope(held, rows.sizes, scores[weights > 0])
    members = Members(named, known, scores[undecided:], even.chances(scores[undecided:]))
    in_scope = members.in_scope() & ~mistaken[undecided:]
    scope = even.for_share(_share(even, scores, weights, undecided + np.flatnonzero(in_scope)))
    decision = calibrate_single(held, rows.sizes)
    chances = replace(decision, scope=scope.raised(_CAUTION)).probabilities(scores[:undecided])
    labels, sureness = _own_answers(chances)
    # What the model got wrong is a correction, and counts like an example.
    rows = rows.with_labels(
        log[:undecided], labels, sureness * np.where(mistaken, 1, _WEIGHT)[:undecided]
    )
    misfits = mistaken[undecided:] | (ruled_out[undecided:] & members.labels).any(axis=1)
    rows = rows.with_labels(log[undecided:], members.labels, members.weights() * ~misfits)
    return rows, replace(decision, scope=replace(scope, slope=_SOFTER * scope.slope))


def _unseen_scores(rows: Rows, log: Ints) -> tuple[Floats, Floats]:
    """The scores of the log's rows, and what each counts for.

    Queries that are examples too would all look in scope. So a third of them is left out of the
    fit, and stands for the rest.
    """
    groups = rows.groups[log]
    learnt = np.isin(groups, rows.groups[rows.labelled])
    left_out = np.random.default_rng(rows.seed).permutation(np.unique(groups[learnt]))[2::3]
    learner = rows.without(left_out).fit()
    return learner.scores(rows.inputs.take(log)), np.where(
        learnt, 3.0 * np.isin(groups, left_out), 1
    )


def _share(even: Scope, scores: Floats, weights: Floats, in_scope: Ints) -> float:
    """The share of a log that is out of scope, by the EM of Saerens et al. (2002).

    The assumed share counts for five texts, so that a short log cannot mislead.
    """
    inside, share = even.chances(scores).astype(float), ASSUMED_SHARE
    inside[in_scope] = 1
    for _ in range(100):
        outside = share * (1 - inside) / (share * (1 - inside) + (1 - share) * inside)
        share = float((outside @ weights + 5 * ASSUMED_SHARE) / (weights.sum() + 5))
    return float(np.clip(share, LEAST_SHARE, 1 - LEAST_SHARE))


def _own_answers(chances: Floats) -> tuple[Bools, Floats]:
    """Self-training: each query's likeliest label, `none` included, and its sureness up to 1."""
    chances = np.column_stack([chances, 1 - chances.sum(axis=1)])
    labels = chances.argmax(axis=1)[:, None] == np.arange(chances.shape[1] - 1)
    return labels, ((chances.max(axis=1) - _SURE) / (1 - _SURE)).clip(0)
