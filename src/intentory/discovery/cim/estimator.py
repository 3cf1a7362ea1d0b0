"""The Click Intent Model (Hakkani-Tür et al. 2013) as a scikit-learn estimator."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from intentory.arrays import Floats, Ints
from intentory.discovery.cim.gibbs import Chain, Priors
from intentory.discovery.sites import sites_of
from intentory.errors import IntentoryError
from intentory.text.normalize import normalize
from intentory.text.terms import Vocabulary
from intentory.text.tokens import words

# For each query: a URL, several, a mapping from URL to count, or None.
Clicks = Sequence[str | Iterable[str] | Mapping[str, int] | None] | None


class ClickIntentModel(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """One intent for each query generates its words and its clicked sites.

    After `fit`: `labels_` (queries,), `posteriors_` (queries, n_clusters), and for each cluster
    its 10 most probable `top_terms_` and `top_sites_`.
    """

    def __init__(
        self,
        n_clusters: int = 20,
        *,
        alpha: float = Priors.alpha,
        beta_words: float = Priors.beta_words,
        beta_clicks: float = Priors.beta_clicks,
        n_sweeps: int = 200,
        random_state: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.alpha = alpha
        self.beta_words = beta_words
        self.beta_clicks = beta_clicks
        self.n_sweeps = n_sweeps
        self.random_state = random_state

    def fit(
        self, X: Iterable[str], y: Any = None, *, clicks: Clicks = None, clamped: Any = None
    ) -> Self:
        """`clamped` gives each query a cluster, or -1 to leave it free. `y` is ignored."""
        documents = _documents(X, clicks)
        delta = np.full(len(documents[0]), -1) if clamped is None else np.asarray(clamped, int)
        if min(self.n_clusters, self.n_sweeps, self.alpha, self.beta_words, self.beta_clicks) <= 0:
            raise IntentoryError(f"Every setting but random_state must be above 0 in {self!r}.")
        if delta.shape != (len(documents[0]),) or (delta >= self.n_clusters).any():
            raise IntentoryError(
                f"`clamped` needs one number below {self.n_clusters} for each of the "
                f"{len(documents[0])} queries."
            )
        self.vocabularies_ = [Vocabulary.of(view) for view in documents]
        priors = Priors(float(self.alpha), self.beta_words, self.beta_clicks)
        terms, sites = self._counts(documents)
        self.chain_ = Chain(terms, sites, delta, self.n_clusters, priors, self.random_state)
        self.posteriors_ = self.chain_.run(self.n_sweeps)
        self.labels_ = self.posteriors_.argmax(axis=1)
        self.top_terms_, self.top_sites_ = (
            [
                [vocabulary.terms[i] for i in np.argsort(-row, kind="stable")[:10] if row[i]]
                for row in view.counts.T[: self.n_clusters]
            ]
            for vocabulary, view in zip(self.vocabularies_, self.chain_.views, strict=True)
        )
        return self

    def predict_proba(self, X: Iterable[str], *, clicks: Clicks = None) -> Floats:
        """Shape (queries, n_clusters)."""
        check_is_fitted(self)
        return self.chain_.score(*self._counts(_documents(X, clicks)))

    def predict(self, X: Iterable[str], *, clicks: Clicks = None) -> Ints:
        return np.asarray(self.predict_proba(X, clicks=clicks).argmax(axis=1))

    def _counts(self, documents: list[list[list[str]]]) -> list[Any]:
        return [v.counts(view) for v, view in zip(self.vocabularies_, documents, strict=True)]


def _documents(texts: Iterable[str], clicks: Clicks) -> list[list[list[str]]]:
    """The words of each query, and its sites."""
    terms = [words(normalize(text)) for text in texts]
    if clicks is not None and len(clicks) != len(terms):
        raise IntentoryError(f"There are {len(terms)} queries but {len(clicks)} rows of clicks.")
    rows = [None] * len(terms) if clicks is None else clicks
    counted = [Counter([urls] if isinstance(urls, str) else urls) for urls in rows]
    distinct = list({url for row in counted for url in row})
    host = dict(zip(distinct, sites_of(pl.Series(distinct, dtype=pl.String), []), strict=True))
    return [terms, [[host[url] for url in row.elements()] for row in counted]]
