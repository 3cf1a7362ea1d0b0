"""Fitting a model's confidence to a log. The learner never sees the log, so keeps none of it."""

import heapq
import zlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.special import logit

from intentory.arrays import Bools, Floats, Ints
from intentory.classifier.learners import Learner
from intentory.classifier.offset import OFFSETS, offset_posterior
from intentory.classifier.scope import Scope, root
from intentory.classifier.training.holdout import HeldOut
from intentory.classifier.training.rows import Rows

SHORTEST_LOG = 30  # distinct queries

_LONGEST_LOG = 2_000  # more take time and add little
_FOLDS = 3
# The log-odds that a query is in scope are linear in the root of its top score and in
# `_features`. The weights are those that lost least F1 on simulated logs.
_WEIGHTS = np.array([10.0, -0.58, -0.37, 0.41, -1.27, -4.7, -1.56])
_SPREAD = 1.0  # by so much, as a standard deviation, they were off for a whole log
_USUAL_UNKNOWN = 0.16  # a score that most unknown requests stay under


def sampled(texts: Iterable[str], most: int | None = None) -> list[str]:
    """Enough distinct texts to fit a model to: the same ones, in whatever order they come."""
    keyed = ((zlib.crc32(text.encode(errors="surrogatepass")), text) for text in set(texts))
    return sorted(text for _, text in heapq.nsmallest(most or _LONGEST_LOG, keyed))


def unseen_scores(rows: Rows, learner: Learner, wanted: Ints) -> Floats:
    """The scores of the `wanted` rows. One that the `learner` had gets those of one without it."""
    scores, groups = learner.scores(rows.inputs.take(wanted)), rows.groups[wanted]
    learnt = np.intersect1d(groups, rows.groups[rows.labelled])
    learnt = np.random.default_rng(rows.seed).permutation(learnt)
    for fold in range(min(_FOLDS, len(learnt))):
        held = np.isin(groups, left_out := learnt[fold::_FOLDS])
        scores[held] = rows.without(left_out).fit().scores(rows.inputs.take(wanted[held]))
    return scores


def _features(log: Floats, held: HeldOut, sizes: Floats) -> Floats:
    """Shape (intents, 6): what the regression knows of a query with that best guess, beside the
    root of its top score. `log` has the scores of the traffic, and `sizes` each intent's examples.
    """
    top, unknown = log.max(axis=1).clip(0), held.scores[held.hidden].max(axis=1)
    usual = np.quantile(unknown, 0.8) if len(unknown) else _USUAL_UNKNOWN
    deviations = (root(top) - root(top).mean()) / (root(top).std() + 1e-6)
    columns = [
        np.log(np.clip(sizes, 1, 100)),  # many examples give higher scores to other texts too
        np.log(len(sizes)),
        logit(np.mean(top > usual).clip(0.02, 0.98)),
        np.mean(deviations**3).clip(-2, 2),  # the skew is positive where most is out of scope
        np.mean(top**2),  # where real messages score high, one has to score high as well
        1,
    ]
    return np.column_stack(np.broadcast_arrays(*columns))


def scope_for(
    log: Floats, held: HeldOut, sizes: Floats, answered: Floats, in_scope: Bools
) -> Scope:
    """From the scores of a `log`, and of `answered` queries that a person found `in_scope`."""
    slope, rest = float(_WEIGHTS[0]), _features(log, held, sizes) @ _WEIGHTS[1:]
    scope = Scope((-rest / slope).tolist(), slope, 0.5)
    offset = offset_posterior(scope.log_odds(answered), in_scope, _SPREAD) @ OFFSETS
    scope = scope.raised(-float(offset) / slope)
    return replace(scope, out_of_scope=float(1 - scope.chances(log).mean()))
