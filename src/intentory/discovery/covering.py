"""Which known intent, if any, covers each cluster."""

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.geometry import means, one_hot

_SHARE = 0.2  # of an intent's examples that must fall into a cluster
_ALIKE = 0.6  # the cosine between the cluster's centre and theirs
_MAJORITY = 1 / 3


def cover_by_examples(points: Floats, clusters: Ints, intents: Ints) -> Ints:
    """Each cluster's known intent, or -1. The rows with `intents` are the examples.

    An intent covers the clusters that a good share of its examples fall into, if they are like
    the members. Nearness alone is not enough: an unseen intent has a nearest known one too, and
    a known intent that nobody asks for has a nearest cluster.
    """
    examples, intents, points = points[intents >= 0], intents[intents >= 0], points[: len(clusters)]
    centres = unit_rows(means(points, clusters))
    covered = np.full(len(centres), -1)
    if not len(examples):
        return covered
    cosine = examples @ centres.T
    home = cosine.argmax(axis=1)
    landed = one_hot(intents).T @ np.eye(len(centres), dtype=np.float32)[home]
    best = (landed / np.sqrt(landed.sum(axis=1, keepdims=True))).argmax(axis=0)
    for cluster, intent in enumerate(best):
        own = intents == intent
        here = own & (home == cluster)
        if here.sum() >= _SHARE * own.sum():
            # Examples of the cluster's own intent are about as near its centre as its members.
            usual = (points[clusters == cluster] @ centres[cluster]).mean()
            if cosine[here, cluster].mean() >= _ALIKE * usual:
                covered[cluster] = intent
    return covered


def cover_by_votes(clusters: Ints, intents: Ints) -> Ints:
    """Each cluster's known intent, or -1, from the intents that its queries are clamped to."""
    votes = (one_hot(clusters).T @ one_hot(intents, max(1, intents.max() + 1))).toarray()
    enough = votes.max(axis=1) >= _MAJORITY * np.bincount(clusters)
    return np.where(enough, votes.argmax(axis=1), -1)
