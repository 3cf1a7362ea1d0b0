"""The joint model: a query's intent generates its vector, its words, its tags and its clicks."""

from dataclasses import dataclass

import numpy as np

from intentory.arrays import Floats, Ints, Sparse, softmax
from intentory.discovery.geometry import centroids, one_hot
from intentory.discovery.joint.neighbours import blended

_CONCENTRATION = 15.0  # of an intent's vectors about their mean direction
_STRENGTHS = 10.0, 30.0, 100.0, 300.0, 1e3, 1e4, 1e6  # of a view's prior, in tokens; it learns one
_WEIGHTS = 0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0  # of a view's evidence; it learns one
_NEIGHBOUR_SHARE = 0.7  # of a row's posterior is its neighbours'
_OWN_CLICKS = 1.6  # the weight of a row's clicks once more, after that average


class TokenView:
    """Words, tags or sites: each intent has its own frequencies, smoothed toward the log's.

    How far they are smoothed, and how much the view counts, are both learned from how well
    other rows' tokens predict a row's own. A view that is noise ends up saying nothing.
    """

    def __init__(self, counts: Sparse, labels: Ints) -> None:
        present = (counts > 0).astype(np.float32)
        self.tokens = present[:, np.flatnonzero(present.sum(axis=0) > 1)].tocsr()
        self._shares = self.tokens.sum(axis=0) / max(self.tokens.nnz, 1)
        self._lengths = np.diff(self.tokens.indptr).astype(np.float32)
        self._rows = np.repeat(np.arange(len(labels)), np.diff(self.tokens.indptr))
        counted = self._count(labels)
        self.strength = max(_STRENGTHS, key=lambda s: self._own(labels, counted, s).sum())
        rows = np.flatnonzero((labels >= 0) & (self._lengths > 0))
        rows = rows[:: len(rows) // 1_000 + 1]
        evidence, prior = self.evidence(labels)[rows], np.log(one_hot(labels).sum(axis=0) + 1e-3)

        def fit(weight: float) -> float:
            posteriors = softmax(weight * evidence + prior)[np.arange(len(rows)), labels[rows]]
            return float(np.log(posteriors + 1e-3).sum())

        self.weight = max(_WEIGHTS, key=fit)

    def evidence(self, labels: Ints) -> Floats:
        """log p(row's tokens | cluster) / p(row's tokens), shape (rows, clusters). A row is left
        out of its own cluster's counts, or it would vouch for itself."""
        counted = self._count(labels)
        table = np.log(counted / self._shares[:, None] + self.strength)
        table -= np.log(counted.sum(axis=0) + self.strength)
        evidence: Floats = self.tokens @ table
        placed = np.flatnonzero(labels >= 0)
        evidence[placed, labels[placed]] = self._own(labels, counted, self.strength)[placed]
        return evidence

    def profiles(self, labels: Ints) -> Floats:
        """Each cluster's smoothed frequencies, as points whose distances are Hellinger's."""
        counted = self._count(labels).T + self.strength * self._shares
        return np.asarray(np.sqrt(counted / np.maximum(counted.sum(axis=1, keepdims=True), 1e-9)))

    def _count(self, labels: Ints) -> Floats:
        return np.asarray((self.tokens.T @ one_hot(labels)).toarray(), np.float32)

    def _own(self, labels: Ints, counted: Floats, strength: float) -> Floats:
        placed = labels[self._rows] >= 0
        rows, tokens = self._rows[placed], self.tokens.indices[placed]
        others = (counted[tokens, labels[rows]] - 1) / self._shares[tokens]
        totals = counted.sum(axis=0)[labels[rows]] - self._lengths[rows]
        ratios = (others + strength) / (totals + strength)
        return np.bincount(rows, np.log(ratios), len(labels)).astype(np.float32)


@dataclass(frozen=True)
class Mixture:
    points: Floats  # (rows, dimensions) unit vectors
    views: list[Sparse]  # (rows, tokens) counts
    walk: Sparse  # (rows, rows) averages over neighbours
    size_prior: float = 0  # a cluster's prior is its size to this power
    clicks: Sparse | None = None  # (rows, sites) counts

    def fit(self, start: Ints, clamped: Ints, rounds: int) -> tuple[Ints, Floats]:
        """Hard EM from `start`, where -1 is unplaced: each row's cluster and its posterior.

        Clamped rows stay, and no cluster empties.
        """
        labels = np.where(clamped >= 0, clamped, start)
        views = [TokenView(counts, labels) for counts in self.views if counts.nnz]
        clicks = (
            TokenView(self.clicks, labels) if self.clicks is not None and self.clicks.nnz else None
        )
        for _ in range(rounds):
            members = one_hot(labels)
            evidence = self.points @ (_CONCENTRATION * centroids(self.points, labels)).T
            evidence += self.size_prior * np.log(members.sum(axis=0) + 1e-6)
            for view in views:
                if view.weight:
                    evidence += view.weight * view.evidence(labels)
            if clicks:
                evidence += (clicked := clicks.weight * clicks.evidence(labels))
            posteriors = _posteriors(evidence)
            posteriors[clamped >= 0] = one_hot(clamped[clamped >= 0], members.shape[1]).toarray()
            posteriors = blended(posteriors, self.walk, _NEIGHBOUR_SHARE)
            if clicks:  # neighbours share a row's words, but know nothing of its clicks
                posteriors = _posteriors(np.log(posteriors + 1e-9) + _OWN_CLICKS * clicked)
            before, labels = labels, np.where(clamped >= 0, clamped, posteriors.argmax(axis=1))
            labels = _without_emptying(before, labels)
            if (labels == before).all():
                break
        return labels, posteriors[np.arange(len(labels)), labels]


def _posteriors(evidence: Floats) -> Floats:
    """A softmax in place, with a floor, since arithmetic on subnormal numbers is slow."""
    evidence -= evidence.max(axis=1, keepdims=True)
    np.exp(evidence.clip(-30, out=evidence), out=evidence)
    evidence /= evidence.sum(axis=1, keepdims=True)
    return evidence


def _without_emptying(before: Ints, after: Ints) -> Ints:
    """The new labels, but the members of a cluster that all would leave stay in it."""
    while len(emptied := np.setdiff1d(before[before >= 0], after)):
        after = np.where(np.isin(before, emptied), before, after)
    return after
