"""Separating requests about different contact details, which sentence vectors barely tell apart."""

import numpy as np
import polars as pl

from intentory.arrays import Bools, Floats, Ints
from intentory.discovery.geometry import centroids
from intentory.languages import INSTALLED

# A text that has several is read as the last: "e-mail address" holds "address".
_DETAILS = "address", "phone", "email"
_SHARE, _FEWEST = 0.2, 10  # of a cluster's queries speak of each detail that gets a cluster


def parted_by_detail(clusters: Ints, points: Floats, texts: list[str], divisible: Bools) -> Ints:
    """A cluster about several details becomes one for each, if its rows are `divisible`."""
    series, details = pl.Series(texts[: len(clusters)], dtype=pl.String), np.full(len(clusters), -1)
    for number, detail in enumerate(_DETAILS):
        details[series.str.contains(INSTALLED.pattern("naming", detail)).to_numpy()] = number
    clusters = clusters.copy()
    for cluster in np.unique(clusters[divisible & (details >= 0)]):
        members = np.flatnonzero(clusters == cluster)
        own = details[members]
        common = np.flatnonzero(np.bincount(own + 1)[1:] >= max(_FEWEST, _SHARE * len(members)))
        if len(common) > 1:
            nearest = (points[members] @ centroids(points[members], own)[common].T).argmax(axis=1)
            part = np.where(np.isin(own, common), common.searchsorted(own), nearest)
            clusters[members] = np.where(part == 0, cluster, clusters.max() + part)
    return clusters
