"""The directions of sentence vectors that follow the frame of a query, and not its subject."""

import numpy as np
from scipy.linalg import eigh

from intentory.arrays import Floats, Sparse, unit_rows
from intentory.discovery.joint.config import Config


def frame_projection(vectors: Floats, frames: Sparse, config: Config) -> Floats:
    """A map for `projected`, shape (dimensions + 1, directions), by canonical correlation.

    Ridge regression predicts each vector from the terms of its frame. The directions are those
    with most predicted variance beside the rest, which is the subjects'.
    """
    mean, (rows, dimensions) = vectors.mean(axis=0), vectors.shape
    centred = vectors - mean
    present = (frames > 0).astype(np.float32)
    uses = present.sum(axis=0)
    commonest = np.argsort(-uses, kind="stable")[: config.frame_terms]
    present = present[:, commonest[uses[commonest] >= 3]]
    shares = present.sum(axis=0, dtype=np.float64) / rows
    gram = (present.T @ present).toarray() - rows * np.outer(shares, shares)
    weights = np.linalg.solve(gram + config.frame_ridge * np.eye(len(gram)), present.T @ centred)
    predicted = weights.T @ gram @ weights
    rest = centred.T @ centred - predicted
    floor = config.frame_shrinkage * np.trace(rest) / dimensions + 1e-3
    gains, axes = eigh(predicted, rest + floor * np.eye(dimensions))
    # The floor keeps the vectors as they are where frames predict nothing.
    axes = (axes * np.maximum(gains, 1e-6) ** config.frame_power)[:, -config.frame_dimensions :]
    return np.asarray(np.vstack([axes, -mean @ axes]) / np.abs(axes).max(), np.float32)


def projected(vectors: Floats, projection: Floats) -> Floats:
    return unit_rows(vectors @ projection[:-1] + projection[-1])
