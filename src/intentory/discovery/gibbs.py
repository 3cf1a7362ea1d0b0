"""Running the sampler: a chain over counts of words and clicks."""

from dataclasses import dataclass

import numpy as np

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.sampler import make_view, sweep
from intentory.progress import track

MAX_CLICKS = 10  # that count for one query, so that a popular query is not worth a million


@dataclass(frozen=True)
class Priors:
    alpha: float = 1.0  # on the intents' shares
    beta_words: float = 0.1
    beta_clicks: float = 0.1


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
        self._sweep(np.full(len(clamped), -1.0))  # places only the clamped, to guide the rest

    def run(self, sweeps: int) -> Floats:
        """Posteriors, shape (queries, intents): the mean conditional over the last tenth."""
        posteriors = np.zeros((len(self.intents), len(self.sizes)), np.float32)
        kept = max(1, sweeps // 10)
        for step in track(range(sweeps), "Sampling"):
            draws = self._random.random(len(self.intents))
            self._sweep(draws, posteriors if step >= sweeps - kept else None)
        fixed = np.flatnonzero(self.clamped >= 0)
        posteriors[fixed, self.clamped[fixed]] = kept
        return posteriors / kept

    def score(self, words: Sparse, clicks: Sparse) -> Floats:
        """Posteriors of other queries under the current counts, which stay as they are."""
        terms, sites = (
            make_view(matrix, 0, view.beta)._replace(counts=view.counts, totals=view.totals)
            for matrix, view in zip((words, capped(clicks)), self.views, strict=True)
        )
        free = np.full(words.shape[0], -1)
        posteriors = np.zeros((len(free), len(self.sizes)), np.float32)
        alpha, draws = self.priors.alpha, np.full(len(free), -1.0)
        sweep((terms, sites), self.sizes, alpha, free, free, draws, posteriors)
        return posteriors

    def _sweep(self, draws: Floats, posteriors: Floats | None = None) -> None:
        sums = np.zeros((0, 0), np.float32) if posteriors is None else posteriors
        sweep(self.views, self.sizes, self.priors.alpha, self.intents, self.clamped, draws, sums)


def capped(clicks: Sparse) -> Sparse:
    """Whole-number clicks, scaled down in proportion where a query has over MAX_CLICKS."""
    scale = MAX_CLICKS / np.maximum(clicks.sum(axis=1), MAX_CLICKS)
    scaled = clicks.multiply(scale[:, None]).tocsr()
    scaled.data = np.rint(scaled.data)
    return scaled
