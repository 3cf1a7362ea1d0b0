"""Which known intent, if any, a cluster looks like as a whole: evidence for `coverage.py`."""

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.geometry import one_hot

_SHARE, _PLENTY = 0.2, 5  # of an intent's examples must fall into a cluster, or this many
_ALIKE = 0.9  # their cosine with its centre must be this share of its members'
_OTHER_STYLE = 0.7  # times that at least, where all examples are written unlike the log
_LOOSEST = 0.45  # the members' cosine counts as at least this
_MAJORITY = 1 / 3  # of a cluster's queries must be clamped to an intent for it to cover


def cover_by_examples(points: Floats, clusters: Ints, intents: Ints) -> Ints:
    """Each cluster's known intent, or -1. The rows with `intents` are the examples.

    An intent covers the clusters that a good share of its examples fall into, if they could pass
    for members. Being nearest is not enough: an unseen intent has a nearest known one too, and a
    known intent that nobody asks for has a nearest cluster.
    """
    voted = cover_by_votes(clusters, intents[: len(clusters)])
    examples, intents, points = points[intents >= 0], intents[intents >= 0], points[: len(clusters)]
    if not len(examples):
        return voted
    sums = one_hot(clusters).T @ points
    to_the_others = (points * unit_rows(sums[clusters] - points)).sum(axis=1)
    usual = np.maximum(np.bincount(clusters, to_the_others) / np.bincount(clusters), _LOOSEST)
    cosine = examples @ unit_rows(sums).T
    nearest = one_hot(cosine.argmax(axis=1), len(sums))
    counts = (one_hot(intents).T @ nearest).toarray()  # (intents, clusters)
    nearness = (one_hot(intents).T @ nearest.multiply(cosine.max(axis=1)[:, None])).toarray()
    alike = nearness / np.maximum(counts, 1) / usual
    typical = np.quantile(alike[np.arange(len(counts)), counts.argmax(axis=1)], 0.75)
    sizes = counts.sum(axis=1, keepdims=True)
    fits = (counts >= np.minimum(_SHARE * sizes, _PLENTY)) & (
        alike >= _ALIKE * np.clip(typical, _OTHER_STYLE, 1)
    )
    best = (fits * counts / np.sqrt(sizes)).argmax(axis=0)
    return np.where((voted < 0) & fits.any(axis=0), best, voted)


def cover_by_votes(clusters: Ints, intents: Ints) -> Ints:
    """Each cluster's known intent, or -1, from the intents that its queries are clamped to."""
    votes = (one_hot(clusters).T @ one_hot(intents, max(1, intents.max() + 1))).toarray()
    enough = votes.max(axis=1) >= _MAJORITY * np.bincount(clusters)
    return np.where(enough, votes.argmax(axis=1), -1)
