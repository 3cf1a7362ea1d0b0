"""Which known intent, if any, covers each query.

A classifier of the known examples, fitted to the log, answers each query. The query's cluster is
further evidence: see `cluster_match.py`.
"""

import numpy as np
import polars as pl
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from intentory.arrays import Bools, Floats
from intentory.classifier.mismatches import mismatches
from intentory.classifier.model import Model
from intentory.classifier.training.fit import Recipe, fit_model, targets_of
from intentory.classifier.training.traffic import LOG_SAMPLE, Traffic
from intentory.discovery.geometry import means
from intentory.discovery.large.student import Student
from intentory.discovery.task import Task
from intentory.labels import intents_in
from intentory.text.kinds import Kind
from intentory.text.query_keys import query_keys

COVERAGE = pl.Schema(
    {"covered_by": pl.String(), "guess": pl.String(), "guess_confidence": pl.Float32()}
)

_EXAMPLES = 3_000  # fitting takes cubic time, so of more each intent gives an equal number
# What a cluster adds to its members' log-odds. An intent gains where it takes more than `_USUAL`
# of the cluster, and loses where it takes less. If no known examples fall into the cluster, all
# intents lose, and the more so the larger and the less mixed it is.
_CLUSTER_WEIGHT, _USUAL = 1.5, 0.11
_PENALTY, _LARGE = 11.0, 120  # the most that they lose, and the cluster size that reaches it


def cover(task: Task, queries: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    """The prepared queries with the columns of COVERAGE."""
    if not intents_in(task.known["label"]):
        return queries.with_columns(**{name: pl.lit(None, kind) for name, kind in COVERAGE.items()})
    with threadpool_limits(1):  # sums would depend on the number of threads
        answers = _classified(_classifier(task, queries), queries, clusters, task.omitted)
    return queries.with_columns(answers).update(exact_coverage(task.known), on="key")


def imitated(student: Student, prepared: list[str]) -> pl.DataFrame:
    """The columns of COVERAGE, from a student of the sample's `covered_by`."""
    known = student.classes.is_not_null().to_numpy()
    return _best(student.classes.drop_nulls(), student.probabilities(prepared)[:, known])


def _classified(
    model: Model, queries: pl.DataFrame, clusters: pl.DataFrame, omitted: dict[int, int]
) -> pl.DataFrame:
    """The columns of COVERAGE, from the classifier and from each query's cluster."""
    chances = model.probabilities(queries["text"].to_list()).clip(0, 1)
    chances[_mismatches(model, queries)] = 0
    ids, cluster_of, sizes = np.unique(queries["cluster"], return_inverse=True, return_counts=True)
    sizes += np.array([omitted.get(cluster, 0) for cluster in ids], int)
    # Only requests are clustered together with the known examples.
    unmatched = clusters.filter(pl.col("covered_by").is_null(), kind=Kind.REQUEST.value)["cluster"]
    shares = means(chances, cluster_of)  # (clusters, intents)
    purity = shares.max(axis=1) / np.maximum(shares.sum(axis=1), 1e-9)
    penalty = _PENALTY * np.isin(ids, unmatched) * np.minimum(sizes / _LARGE, 1) * purity
    evidence = _CLUSTER_WEIGHT * np.log((shares + 0.01) / _USUAL) - penalty[:, None]
    return _best(pl.Series(model.intents), expit(logit(chances) + evidence[cluster_of]))


def _mismatches(model: Model, queries: pl.DataFrame) -> Bools:
    """Shape (queries, intents): those that are ruled out, whatever the query's cluster says."""
    texts = queries.select(pl.coalesce("prepared", pl.col("text").str.to_lowercase())).to_series()
    examples = model.lexicon.prepare(model.examples.texts)
    return mismatches(texts.to_list(), examples, targets_of(model.examples.labels, model.intents))


def _best(intents: pl.Series, chances: Floats) -> pl.DataFrame:
    guess, confidence = intents[chances.argmax(axis=1)], chances.max(axis=1).round(4)
    found = pl.DataFrame({"guess": guess, "guess_confidence": confidence})
    covered_by = pl.when(pl.col("guess_confidence") >= 0.5).then("guess")
    return found.with_columns(covered_by=covered_by).select(COVERAGE.names()).cast(COVERAGE)


def _classifier(task: Task, sample: pl.DataFrame) -> Model:
    asked = sample.filter(pl.col("kind").is_in([Kind.REQUEST, Kind.SMALL_TALK]))
    logged = asked.bottom_k(LOG_SAMPLE, by=pl.col("text").hash())["text"].sort().to_list()
    method = "fast" if task.encoder is None else "hybrid"
    recipe = Recipe(method, task.encoder, task.lexicon, task.seed)
    texts, labels = (column.to_list() for column in _examples(task))
    return fit_model(texts, labels, recipe, traffic=Traffic(logged), quiet=True)


def _examples(task: Task) -> pl.DataFrame:
    """text and label, whatever their order, from each intent in turn."""
    known = task.known.select("text", "label").drop_nulls().unique()
    known = known.sort(pl.col("text").hash(), "label")
    return known.sort(pl.int_range(pl.len()).over("label"), maintain_order=True).head(_EXAMPLES)


def exact_coverage(known: pl.DataFrame) -> pl.DataFrame:
    """key and COVERAGE for the undisputed examples of one intent, which may be in the log too."""
    label = pl.col("label")
    keyed = known.select(label, key=query_keys(known["text"])).unique()
    plain = keyed.filter(pl.col("key").is_unique(), label.is_in(intents_in(known["label"])))
    return plain.select(
        "key", covered_by=label, guess=label, guess_confidence=pl.lit(1, pl.Float32)
    )
