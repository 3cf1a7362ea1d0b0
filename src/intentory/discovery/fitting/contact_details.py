"""Separating requests about different contact details, which sentence vectors barely tell apart."""

from dataclasses import replace

import numpy as np
import polars as pl

from intentory.arrays import Ints, unit_rows
from intentory.discovery.fitting.problem import Problem, Solution
from intentory.discovery.geometry import means
from intentory.languages import INSTALLED

# A text that has several is read as the last: "e-mail address" holds "address".
_DETAILS = "address", "phone", "email"
_SHARE, _FEWEST = 0.2, 10  # of a cluster's queries speak of each detail that gets a cluster


def parted_by_detail(problem: Problem, solution: Solution, texts: list[str]) -> Solution:
    """A new cluster about several details becomes one for each, unless their number was given."""
    if problem.new is not None or problem.granularity < 0:
        return solution
    details, clusters = _details(texts[: problem.queries]), solution.clusters.copy()
    count = len(solution.covered_by)
    for cluster in np.flatnonzero(solution.covered_by < 0):
        members = np.flatnonzero(clusters == cluster)
        sizes = np.bincount(details[members] + 1)[1:]
        common = np.flatnonzero(sizes >= max(_FEWEST, _SHARE * len(members)))
        if cluster < problem.kept or len(common) < 2:
            continue
        points, own = solution.points[members], details[members]
        nearest = (points @ unit_rows(means(points, own)[common]).T).argmax(axis=1)
        part = np.where(np.isin(own, common), common.searchsorted(own), nearest)
        clusters[members] = np.where(part == 0, cluster, count + part - 1)
        count += len(common) - 1
    covered_by = np.pad(
        solution.covered_by, (0, count - len(solution.covered_by)), constant_values=-1
    )
    return replace(solution, clusters=clusters, covered_by=covered_by)


def _details(texts: list[str]) -> Ints:
    """The number of the detail that each text speaks of, or -1."""
    series, details = pl.Series(texts, dtype=pl.String), np.full(len(texts), -1)
    for number, detail in enumerate(_DETAILS):
        details[series.str.contains(INSTALLED.pattern("naming", detail)).to_numpy()] = number
    return details
