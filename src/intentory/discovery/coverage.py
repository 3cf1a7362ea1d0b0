"""Which known intent, if any, covers each query.

A classifier of the known examples, fitted to the log, answers each query. The query's cluster is
further evidence: see `votes.py`.
"""

import numpy as np
import polars as pl
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from intentory.arrays import Floats
from intentory.classifier.model import Model
from intentory.classifier.traffic import LOG_SAMPLE, Traffic
from intentory.classifier.training import Recipe, fit_model
from intentory.discovery.task import Task
from intentory.discovery.votes import cover_by_examples as cover_by_examples
from intentory.discovery.votes import cover_by_votes as cover_by_votes
from intentory.labels import Origin, intents_in
from intentory.progress import track
from intentory.text.key import query_key
from intentory.text.kinds import Kind

COVERAGE = pl.Schema(
    {"covered_by": pl.String(), "guess": pl.String(), "guess_confidence": pl.Float32()}
)

_EXAMPLES = 3_000  # fitting takes cubic time, so of more each intent gives an equal number
_TAUGHT = 10_000  # queries of the sample that the lexical model learns from
_UNCOVERED = "-"  # a class of that model
_STEP = 20_000  # queries in one piece of work
# Log-odds that a cluster adds. A covered one adds little, so that a gap in it stays visible. One
# that no known examples fall into says more the larger it is.
_FOR, _AGAINST, _SIZES = 1.5, (1.0, 4.0), (0, 60)

Piece = pl.DataFrame  # row, text; and `voted` and `against`, which its cluster says


def cover(
    task: Task, queries: pl.DataFrame, clusters: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The queries with the columns of COVERAGE, and each cluster covered as most of its are."""
    queries = queries.drop(COVERAGE.names(), strict=False)
    if not intents_in(task.known["label"]):
        blank = {name: pl.lit(None, kind) for name, kind in COVERAGE.items()}
        return queries.with_columns(**blank), clusters

    has_vector = pl.col("prepared").is_not_null() | (task.encoder is None)
    rows = queries.select("row", "text", "kind", "cluster", "prepared").join(
        _votes(queries, clusters), on="cluster", how="left"
    )
    sample, rest = rows.filter(has_vector).sort("text"), rows.filter(~has_vector)
    with threadpool_limits(1):  # sums would depend on the number of threads
        model = _classifier(task, sample)
        found = [_answer(model, piece) for piece in sample.iter_slices(_STEP)]
    if len(rest):
        student = _student(task, model, sample.join(pl.concat(found), on="row"))
        found += task.workers.map(_answer, student, track([*rest.iter_slices(_STEP)], "Comparing"))
    queries = queries.join(pl.concat(found), on="row", how="left", maintain_order="left")
    queries = queries.update(_labelled(task.known), on="key")
    return queries, _by_majority(queries, clusters)


def _votes(queries: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    """For each cluster, the intent that it `voted` for, or else its weight `against` them all."""
    sizes = queries.group_by("cluster").agg(size=pl.col("prepared").count())
    votes = clusters.select("cluster", "kind", voted="covered_by").join(sizes, on="cluster")
    against = pl.Series(np.interp(votes["size"], _SIZES, _AGAINST))
    # Only requests are clustered together with the known examples.
    judged = pl.col("voted").is_null() & (pl.col("kind") == Kind.REQUEST)
    return votes.select("cluster", "voted", against=pl.when(judged).then(against).otherwise(0))


def _classifier(task: Task, sample: pl.DataFrame) -> Model:
    known = task.known.select("text", "label").drop_nulls().unique()
    known = known.sort(pl.col("text").hash(), "label")
    known = known.sort(pl.int_range(pl.len()).over("label"), maintain_order=True).head(_EXAMPLES)
    asked = sample.filter(pl.col("kind").is_in([Kind.REQUEST, Kind.SMALL_TALK]))
    logged = asked.bottom_k(LOG_SAMPLE, by=pl.col("text").hash())["text"].sort().to_list()
    method = "fast" if task.encoder is None else "hybrid"
    recipe = Recipe(method, task.encoder, task.lexicon, task.seed)
    texts, labels = known["text"].to_list(), known["label"].to_list()
    return fit_model(texts, labels, recipe, traffic=Traffic(logged), quiet=True)


def _student(task: Task, teacher: Model, sample: pl.DataFrame) -> Model:
    """A lexical model that imitates the answers in the sample, for queries that have no vector."""
    taught = sample.bottom_k(_TAUGHT, by=pl.col("text").hash()).sort("text")
    texts = [*teacher.examples.texts, *taught["text"]]
    labels = [*teacher.examples.labels, *taught["covered_by"].fill_null(_UNCOVERED)]
    recipe = Recipe("fast", None, task.lexicon, task.seed)
    return fit_model(texts, labels, recipe, [Origin.INFERRED] * len(texts), closed=True, quiet=True)


def _answer(model: Model, piece: Piece) -> pl.DataFrame:
    """row and the columns of COVERAGE."""
    known = [intent != _UNCOVERED for intent in model.intents]
    names = pl.Series(model.intents).filter(pl.Series(known))
    chances: Floats = model.probabilities(piece["text"].to_list())[:, known]
    voted = piece["voted"].replace_strict(names, range(len(names)), default=-1).to_numpy()
    log_odds = logit(chances.clip(0, 1)) + _FOR * (voted[:, None] == np.arange(len(names)))
    confidence = expit(log_odds.max(axis=1) - piece["against"].to_numpy())
    return piece.select(
        "row",
        guess=names.gather(log_odds.argmax(axis=1)),
        guess_confidence=pl.Series(confidence.round(4), dtype=pl.Float32),
    ).with_columns(covered_by=pl.when(pl.col("guess_confidence") >= 0.5).then("guess"))


def _labelled(known: pl.DataFrame) -> pl.DataFrame:
    """key and COVERAGE for the undisputed examples of one intent, which may be in the log too."""
    label = pl.col("label")
    keyed = known.select(label, key=pl.col("text").map_elements(query_key, pl.String)).unique()
    plain = keyed.filter(pl.col("key").is_unique(), label.is_in(intents_in(known["label"])))
    return plain.select(
        "key", covered_by=label, guess=label, guess_confidence=pl.lit(1, pl.Float32)
    )


def _by_majority(queries: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    covering = pl.col("covered_by")
    main = pl.when(covering.is_not_null().mean() >= 0.5).then(covering.drop_nulls().mode().min())
    majority = queries.group_by("cluster").agg(covered_by=main)
    return clusters.update(majority, on="cluster", include_nulls=True)
