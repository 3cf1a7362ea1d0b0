"""The cheap route: queries outside the sample follow the words and clicks that it teaches."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.arrays import Floats, Sparse
from intentory.classifier.model import Model
from intentory.classifier.training import Recipe, fit_model
from intentory.progress import track
from intentory.text.lexicon import Lexicon
from intentory.workers import Workers

_STEP = 20_000  # queries in one piece of work
_SMOOTHING = 50.0  # clicks' worth of the overall distribution of sites, added to each cluster's


@dataclass(frozen=True)
class _Lesson:
    words: Model  # its intents are cluster ids
    sites: Floats  # (sites, clusters): the log-likelihood of a click


def spread(
    sample: pl.DataFrame,
    rest: pl.DataFrame,
    clicks: pl.DataFrame,
    lexicon: Lexicon,
    workers: Workers,
) -> pl.DataFrame:
    """key, cluster and score for the `rest` (key, text), from the `sample` (those four)."""
    labels = sample["cluster"].cast(pl.String).to_list()
    words = fit_model(lexicon.prepare(sample["text"]), labels, Recipe("fast"))
    ids = np.array(words.intents, dtype=np.int64)
    members = sample["cluster"].to_numpy()[:, None] == ids
    sites = clicks.join(sample, on="key", how="semi").select(pl.col("site").unique().sort())
    clicks = clicks.join(sites.with_row_index("column"), on="site")
    counts = (_clicked(sample, clicks, len(sites)).T @ csr_array(members)).toarray()
    counts += _SMOOTHING * counts.sum(axis=1, keepdims=True) / max(counts.sum(), 1)
    lesson = _Lesson(words, np.log(counts / counts.sum(axis=0)).astype(np.float32))

    clicked = _clicked(rest, clicks, len(sites))
    pieces = (
        (lexicon.prepare(rest["text"][start : start + _STEP]), clicked[start : start + _STEP])
        for start in track(range(0, len(rest), _STEP), "Assigning")
    )
    best, sureness = map(np.concatenate, zip(*workers.map(_assign, lesson, pieces), strict=True))
    # A query that was never encoded is at most as sure as its cluster's typical member.
    typical = sample["score"].to_numpy() @ members / members.sum(axis=0)
    return rest.select(
        "key", cluster=ids[best], score=pl.Series(sureness * typical[best], dtype=pl.Float32)
    )


def _assign(lesson: _Lesson, piece: tuple[list[str], Sparse]) -> tuple[Floats, Floats]:
    texts, clicked = piece
    by_words = lesson.words.probabilities(texts)
    best = (np.log(by_words + 1e-6) + clicked @ lesson.sites).argmax(axis=1)
    return best, by_words[np.arange(len(texts)), best]


def _clicked(queries: pl.DataFrame, clicks: pl.DataFrame, sites: int) -> Sparse:
    """Shape (queries, sites): 1 where the query led to the site."""
    pairs = queries.select("key").with_row_index("row").join(clicks, on="key")
    places = pairs["row"].to_numpy(), pairs["column"].to_numpy()
    return csr_array((np.ones(len(pairs), np.float32), places), shape=(len(queries), sites))
