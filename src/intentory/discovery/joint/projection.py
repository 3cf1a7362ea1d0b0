"""The directions of sentence vectors that follow the frame of a query, and not its subject."""

import numpy as np

from intentory.arrays import Floats, Sparse, unit_rows

_TERMS, _FEWEST_USES = 1_000, 3  # of frames, as predictors
_RIDGE = 5.0
_SHRINKAGE = 2.0  # of the subjects' covariance toward a sphere
_DIRECTIONS, _POWER = 64, 0.4  # a direction weighs its gain to this power


def frame_projection(vectors: Floats, frames: Sparse) -> Floats:
    """A map for `projected`, shape (dimensions + 1, directions), by canonical correlation.

    Ridge regression predicts each vector from the terms of its frame. The directions are those
    with most predicted variance beside the rest, which is the subjects'.
    """
    mean, (rows, dimensions) = vectors.mean(axis=0), vectors.shape
    centred = vectors - mean
    present = (frames > 0).astype(np.float32)
    uses = present.sum(axis=0)
    commonest = np.argsort(-uses, kind="stable")[:_TERMS]
    present = present[:, commonest[uses[commonest] >= _FEWEST_USES]]
    shares = present.sum(axis=0, dtype=np.float64) / rows
    gram = (present.T @ present).toarray() - rows * np.outer(shares, shares)
    weights = np.linalg.solve(gram + _RIDGE * np.eye(len(gram)), present.T @ centred)
    predicted = weights.T @ gram @ weights
    rest = centred.T @ centred - predicted
    floor = _SHRINKAGE * np.trace(rest) / dimensions + 1e-3
    whitening = np.linalg.inv(np.linalg.cholesky(rest + floor * np.eye(dimensions)))
    gains, axes = np.linalg.eigh(whitening @ predicted @ whitening.T)
    # The floor keeps the vectors as they are where frames predict nothing.
    axes = (whitening.T @ axes * np.maximum(gains, 1e-6) ** _POWER)[:, -_DIRECTIONS:]
    return np.asarray(np.vstack([axes, -mean @ axes]) / np.abs(axes).max(), np.float32)


def projected(vectors: Floats, projection: Floats) -> Floats:
    return unit_rows(vectors @ projection[:-1] + projection[-1])
