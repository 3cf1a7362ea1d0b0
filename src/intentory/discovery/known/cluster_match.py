"""Whether a cluster as a whole looks like a known intent: evidence for `coverage.py`."""

import numpy as np

from intentory.arrays import Bools, Floats, Ints, unit_rows
from intentory.discovery.geometry import one_hot

_SHARE, _PLENTY = 0.2, 5  # of an intent's examples must fall into a cluster, or this many
_ALIKE = 0.9  # their cosine with its centre must be this share of its members'
_OTHER_STYLE = 0.7  # times that at least, where all examples are written unlike the log
_LOOSEST = 0.45  # the members' cosine counts as at least this
_CLAMPED = 1 / 3  # of a cluster's queries that are clamped to one intent make it match


def matches_examples(points: Floats, clusters: Ints, intents: Ints) -> Bools:
    """For each cluster: whether a good share of some intent's examples fall into it, and could
    pass for members. The rows with `intents` are the examples.

    Being nearest is not enough: an unseen intent has a nearest known one too, and a known intent
    that nobody asks for has a nearest cluster.
    """
    examples, intents, points = points[intents >= 0], intents[intents >= 0], points[: len(clusters)]
    sums = one_hot(clusters).T @ points
    to_the_others = np.vecdot(points, unit_rows(sums[clusters] - points))
    usual = np.maximum(np.bincount(clusters, to_the_others) / np.bincount(clusters), _LOOSEST)
    cosine = examples @ unit_rows(sums).T
    nearest = one_hot(cosine.argmax(axis=1), len(sums))
    counts = (one_hot(intents).T @ nearest).toarray()  # (intents, clusters)
    nearness = (one_hot(intents).T @ nearest.multiply(cosine.max(axis=1)[:, None])).toarray()
    alike = nearness / np.maximum(counts, 1) / usual
    typical = np.quantile(alike[np.arange(len(counts)), counts.argmax(axis=1)], 0.75)
    enough = counts >= np.minimum(_SHARE * counts.sum(axis=1, keepdims=True), _PLENTY)
    return np.asarray((enough & (alike >= _ALIKE * np.clip(typical, _OTHER_STYLE, 1))).any(axis=0))


def matches_clamped(clusters: Ints, intents: Ints) -> Bools:
    """For each cluster: whether many of its own queries are clamped to one known intent."""
    votes = one_hot(clusters).T @ one_hot(intents[: len(clusters)], intents.max() + 1)
    return np.asarray(votes.toarray().max(axis=1) >= _CLAMPED * np.bincount(clusters))
