"""How clusters lie to each other: the nearest ones, and a map."""

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, softmax, unit_rows

_NEAREST = 5


def layout(clusters: Ints, centres: Floats) -> pl.DataFrame:
    """cluster, nearest, x and y, from one centre for each cluster."""
    centres = unit_rows(centres)
    cosine = centres @ centres.T
    np.fill_diagonal(cosine, -2)
    order = np.argsort(-cosine, axis=1, kind="stable")[:, : min(_NEAREST, len(clusters) - 1)]
    x, y = _map(centres, cosine).T
    nearest = pl.Series(clusters[order].tolist(), dtype=pl.List(pl.Int64))
    return pl.DataFrame({"cluster": clusters, "nearest": nearest, "x": x, "y": y})


def _map(centres: Floats, cosine: Floats) -> Floats:
    """Places in the unit square by t-SNE from the principal plane, shape (clusters, 2)."""
    count = len(centres)
    if count < 3:
        return np.column_stack([(np.arange(count) + 0.5) / count, np.full(count, 0.5)])
    centred = centres - centres.mean(axis=0)
    places = np.zeros((count, 2), np.float32)
    plane = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    places[:, : plane.shape[1]] = plane
    wanted = softmax(10 * cosine)
    wanted = (wanted + wanted.T) / (2 * count)
    for _ in range(min(200, 60_000_000 // count**2)):
        lengths = (places**2).sum(axis=1)
        closeness = 1 / (1 + np.maximum(lengths[:, None] + lengths - 2 * places @ places.T, 0))
        np.fill_diagonal(closeness, 0)
        pull = (wanted - closeness / closeness.sum()) * closeness
        places -= count * (pull.sum(axis=1)[:, None] * places - pull @ places)
    places -= places.min(axis=0)
    return np.asarray((places / np.maximum(places.max(axis=0), 1e-6)).astype(np.float64).round(4))
