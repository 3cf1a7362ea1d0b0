"""The queries that questions are drawn from, in the forms in which they are compared."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, Sparse, unit_rows
from intentory.discovery.geometry import means, principal
from intentory.discovery.joint.neighbours import (
    neighbour_graph,
    random_walk,
    smoothed,
    weighted_words,
)
from intentory.discovery.joint.projection import projected
from intentory.discovery.large.sampling import SAMPLE
from intentory.review.caching import keep_latest
from intentory.text.terms import Vocabulary, document_frequencies, ngrams
from intentory.text.tokens import TOKEN
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.state import State
from intentory.workspace.vectors import stored_vectors

_DIMENSIONS = 128
_SMOOTHING, _REACH = 4, 0.5  # steps over the neighbour graph, and its size beside discovery's
_SMALL_TALK = 1_000  # queries, the heaviest


@dataclass(frozen=True)
class Space:
    points: Floats  # (pool, dimensions), unit
    smooth: Floats  # the points, drawn toward their neighbours


@dataclass(frozen=True)
class Pool:
    """All of a small log, and the sample of a large one."""

    rows: Ints  # (pool,): of the run's sample, ascending
    traffic: Floats  # (pool,): a query's own, and its share of what was not sampled
    terms: Sparse  # (pool, terms): tokens and their pairs, as unit TF-IDF rows
    # The space that the log was clustered in and, if that was a projection, the encoder's own.
    spaces: list[Space]

    def __len__(self) -> int:
        return len(self.rows)


@keep_latest
def pool_of(snapshot: Snapshot) -> Pool:
    """Takes seconds, once for each run of `discover`."""
    rows = _sampled(snapshot.sample)
    terms = _terms(snapshot.lexicon.prepare(snapshot.sample["text"][rows]))
    projections = [None] if snapshot.projection is None else [snapshot.projection, None]
    spaces = [_space(_points(snapshot, rows, terms, each), terms) for each in projections]
    return Pool(rows, _traffic(snapshot, rows), weighted_words(terms), spaces)


def sureness(state: State) -> Floats:
    """Shape (pool,): a query's score, times its squared cosine to the centre of its cluster.

    It is low all through a cluster that mixes two intents. Merged clusters keep their own centres.
    """
    pool, queries = pool_of(state.snapshot), state.snapshot.sample
    found, now = (table["cluster"].to_numpy()[pool.rows] for table in (queries, state.sample))
    groups = np.unique(found * (now.max() + 1) + now, return_inverse=True)[1]
    smooth = pool.spaces[0].smooth
    cosine = np.einsum("ij,ij->i", smooth, unit_rows(means(smooth, groups))[groups])
    return np.asarray(queries["score"].to_numpy()[pool.rows] * cosine.clip(0) ** 2)


def _sampled(queries: pl.DataFrame) -> Ints:
    heaviest = queries.with_row_index().sort("count", descending=True, maintain_order=True)
    sample = heaviest.filter(pl.col("vector").is_not_null() | pl.col("vector").is_null().all())
    small_talk = heaviest.filter(kind="small_talk").head(_SMALL_TALK)
    return np.union1d(sample["index"].head(SAMPLE), small_talk["index"]).astype(np.int64)


def _terms(texts: list[str]) -> Sparse:
    """Counts of the terms that two or more texts have. Chinese is taken by the character."""
    documents = [ngrams(TOKEN.findall(text), (1, 2)) for text in texts]
    counts = Vocabulary.of(documents).counts(documents)
    return counts[:, np.flatnonzero(document_frequencies(counts) > 1)]


def _space(points: Floats, terms: Sparse) -> Space:
    if len(points) < 2:
        return Space(points, points)
    walk = random_walk(neighbour_graph(points, terms, 0, _REACH)).astype(np.float32)
    return Space(points, smoothed(points, walk, _SMOOTHING))


def _points(snapshot: Snapshot, rows: Ints, terms: Sparse, projection: Floats | None) -> Floats:
    """A query that has no vector gets a random projection of its cluster and its terms."""
    points = np.zeros((len(rows), _DIMENSIONS), np.float32)
    if stored := stored_vectors(snapshot):
        _, places, at = np.intersect1d(rows, stored[0], assume_unique=True, return_indices=True)
        vectors = unit_rows(stored[1][at])
        if projection is not None:
            vectors = projected(vectors, projection)
        reduced = principal(vectors, _DIMENSIONS)
        points[places, : reduced.shape[1]] = reduced
    if len(lacking := np.flatnonzero(~points.any(axis=1))):
        normal = np.random.default_rng(0).standard_normal
        ids, clusters = np.unique(snapshot.sample["cluster"][rows[lacking]], return_inverse=True)
        directions = normal((terms.shape[1], _DIMENSIONS), np.float32)
        by_terms = weighted_words(terms)[lacking] @ directions
        points[lacking] = unit_rows(by_terms + normal((len(ids), _DIMENSIONS))[clusters])
    return points


def _traffic(snapshot: Snapshot, rows: Ints) -> Floats:
    """A cluster's unsampled traffic is shared among its sampled queries that are equally rare."""
    count, sampled = pl.col("count"), snapshot.sample[rows].select("id", "cluster", "count")
    others = snapshot.table.whole().filter(~pl.col("id").is_in(sampled["id"].implode()))
    others = others.group_by("cluster").agg(rest=count.sum(), most=count.max())
    sums = others.collect(engine="streaming")
    sampled = sampled.join(sums, on="cluster", how="left", maintain_order="left")
    light = count <= pl.max_horizontal("most", count.min())
    share = pl.col("rest").fill_null(0) / light.sum()
    return sampled.select((count + light * share).over("cluster")).to_series().to_numpy()
