"""Running the sampler: a chain over counts of words and clicks."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.cim.sampler import make_view, sweep
from intentory.progress import track

MAX_CLICKS = 10  # that count for one query, so that a popular query is not worth a million
_SPLITS, _SETTLE = 10, 10  # tries at a better start, and sweeps for each
_NO_SUMS = np.zeros((0, 0), np.float32)


@dataclass(frozen=True)
class Priors:
    """The paper gives none. A small alpha or a large beta lets large clusters absorb small ones."""

    alpha: float = 50.0  # on the intents' shares
    beta_words: float = 0.02
    beta_clicks: float = 0.02


class Chain:
    """`words` and `clicks` are counts with a row for each query; `clamped` is the paper's delta:
    a query's intent, or -1 where it is free."""

    def __init__(
        self, words: Sparse, clicks: Sparse, clamped: Ints, intents: int, priors: Priors, seed: int
    ) -> None:
        self.priors, self.clamped = priors, clamped.astype(np.int64)
        self.views = (
            make_view(words, intents, priors.beta_words),
            make_view(capped(clicks), intents, priors.beta_clicks),
        )
        self.sizes = np.zeros(intents)
        self.intents = np.full(len(clamped), -1)
        self._random = np.random.default_rng(seed)
        self._unknown = np.setdiff1d(np.arange(intents), clamped)
        # The sampler merges clusters readily but rarely opens one, so none starts empty.
        spread = self._random.choice(self._unknown, len(clamped)) if len(self._unknown) else -1
        self._place(np.where(self.clamped >= 0, self.clamped, spread))

    def run(self, sweeps: int) -> Floats:
        """Posteriors, shape (queries, intents): the mean conditional over the last tenth."""
        posteriors = np.zeros((len(self.intents), len(self.sizes)), np.float32)
        kept = max(1, sweeps // 10)
        self._find_start()
        for step in track(range(sweeps), "Sampling"):
            self.sweep(posteriors if step >= sweeps - kept else None)
        fixed = np.flatnonzero(self.clamped >= 0)
        posteriors[fixed, self.clamped[fixed]] = kept
        return posteriors / kept

    def sweep(self, posteriors: Floats | None = None) -> None:
        """Resample each free query once, adding its conditional to `posteriors` if given."""
        sums = _NO_SUMS if posteriors is None else posteriors
        draws = self._random.random(len(self.intents))
        sweep(self.views, self.sizes, self.priors.alpha, self.intents, self.clamped, draws, sums)

    def score(self, words: Sparse, clicks: Sparse) -> Floats:
        """Posteriors of other queries under the current counts, which stay as they are."""
        terms, sites = (
            make_view(matrix, 0, view.beta)._replace(
                counts=view.counts, totals=view.totals, by_fours=view.by_fours
            )
            for matrix, view in zip((words, capped(clicks)), self.views, strict=True)
        )
        free = np.full(words.shape[0], -1)
        posteriors = np.zeros((len(free), len(self.sizes)), np.float32)
        alpha, draws = self.priors.alpha, np.full(len(free), -1.0)
        sweep((terms, sites), self.sizes, alpha, free, free, draws, posteriors)
        return posteriors

    def _find_start(self) -> None:
        """Moving one query at a time, a chain rarely parts two intents that share a cluster. So
        try giving half of each large cluster to the smallest, and keep the likelier state."""
        for _ in range(2 * _SETTLE):
            self.sweep()
        unknown = self._unknown
        for large in np.argsort(-self.sizes, kind="stable")[: _SPLITS * bool(len(unknown))]:
            before, likelihood = self.intents.copy(), self._log_joint()
            small = unknown[self.sizes[unknown].argmin()]
            half = (before == large) & (self.clamped < 0) & (self._random.random(len(before)) < 0.5)
            self._place(np.where(half, small, np.where(before == small, -1, before)))
            for _ in range(_SETTLE):
                self.sweep()
            if self._log_joint() < likelihood:
                self._place(before)

    def _log_joint(self) -> float:
        """Up to a constant."""
        total = gammaln(self.sizes + self.priors.alpha).sum()
        for view in self.views:
            total += (
                gammaln(view.counts[view.counts > 0] + np.float64(view.beta)) - gammaln(view.beta)
            ).sum()
            total -= gammaln(view.totals + np.float64(len(view.counts) * view.beta)).sum()
        return float(total)

    def _place(self, intents: Ints) -> None:
        """Start again from these intents; -1 leaves a query for the next sweep to place."""
        for counts in (self.sizes, *(a for view in self.views for a in (view.counts, view.totals))):
            counts.fill(0)
        self.intents.fill(-1)
        never = np.full(len(intents), -1.0)
        sweep(self.views, self.sizes, self.priors.alpha, self.intents, intents, never, _NO_SUMS)


def capped(clicks: Sparse) -> Sparse:
    """Whole-number clicks, scaled down in proportion where a query has over MAX_CLICKS."""
    scale = MAX_CLICKS / np.maximum(clicks.sum(axis=1), MAX_CLICKS)
    scaled = clicks.multiply(scale[:, None]).tocsr()
    scaled.data = np.rint(scaled.data)
    return scaled
