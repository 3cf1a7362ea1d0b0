"""A few parts from one cluster's vectors or words."""

import numpy as np

from intentory.arrays import Floats, Ints, Sparse, unit_rows

_STARTS, _ROUNDS, _TERMS = 8, 12, 1_000


def divide(vectors: Floats | None, words: Sparse, parts: int, seed: int) -> Ints:
    """The best of several runs of spherical k-means."""
    if vectors is None:
        spread = (words > 0).sum(axis=0)
        vectors = unit_rows((words[:, np.argsort(-spread)[:_TERMS]] > 0).toarray() * 1.0)
    points = unit_rows(vectors - vectors.mean(axis=0))
    random, runs = np.random.default_rng(seed), []
    for _ in range(_STARTS):
        centres = points[random.permutation(len(points))[:parts]]
        for _ in range(_ROUNDS):
            part = (points @ centres.T).argmax(axis=1)
            sums = (part == np.arange(parts)[:, None]).astype(np.float32) @ points
            centres = unit_rows(sums)
        runs.append((float(np.linalg.norm(sums, axis=1).sum()), part))
    return np.asarray(max(runs, key=lambda run: run[0])[1])
