"""Which known intent, if any, covers each query.

A classifier of the known examples, fitted to the log, answers each query. The query's cluster is
further evidence: see `votes.py`.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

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
# that no known examples fall into says more the larger it is. Small ones still lean to covered,
# since a query that the classifier finds between two known intents has one of them.
_FOR, _AGAINST, _SIZES = 2.0, (-1.0, 5.0), (0, 120)


def cover(
    task: Task, queries: pl.DataFrame, clusters: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The queries with the columns of COVERAGE, and each cluster covered as most of its are."""
    queries = queries.drop(COVERAGE.names(), strict=False)
    if not intents_in(task.known["label"]):
        blank = {name: pl.lit(None, kind) for name, kind in COVERAGE.items()}
        return queries.with_columns(**blank), clusters

    direct = pl.col("prepared").is_not_null() | (task.encoder is None)
    rows = queries.select("row", "text", "kind", "cluster", "prepared")
    sample, rest = rows.filter(direct).sort("text"), rows.filter(~direct)
    with threadpool_limits(1):  # sums would depend on the number of threads
        judge = Judge(_classifier(task, sample), _votes(sample, clusters))
        found = [judge.answer(piece) for piece in sample.iter_slices(_STEP)]
    if len(rest):
        student = Judge.imitating(task, sample.hstack(pl.concat(found)))
        pieces = track([*rest.select("text", "cluster").iter_slices(_STEP)], "Comparing")
        found += task.workers.map(Judge.answer, student, pieces)
    answers = pl.concat(found).with_columns(pl.concat([sample["row"], rest["row"]]))
    queries = queries.join(answers, on="row", how="left", maintain_order="left")
    queries = queries.update(_labelled(task.known), on="key")
    return queries, clusters.update(_majorities(queries), on="cluster", include_nulls=True)


@dataclass(frozen=True)
class Judge:
    """A classifier of the known intents, and what each cluster adds to its answers."""

    model: Model
    votes: pl.DataFrame  # cluster; the intent that it `voted` for, or its weight `against` all

    @classmethod
    def imitating(cls, task: Task, sample: pl.DataFrame) -> Self:
        """For queries that have no vector: a lexical one, taught by the sample's `covered_by`."""
        taught = sample.bottom_k(_TAUGHT, by=pl.col("text").hash()).sort("text")
        taught = taught.select("text", label=pl.col("covered_by").fill_null(_UNCOVERED))
        texts, labels = (column.to_list() for column in pl.concat([_examples(task), taught]))
        recipe, origins = (
            Recipe("fast", None, task.lexicon, task.seed),
            [Origin.INFERRED] * len(texts),
        )
        votes = _majorities(sample).select("cluster", voted="covered_by", against=pl.lit(0.0))
        return cls(fit_model(texts, labels, recipe, origins, closed=True, quiet=True), votes)

    def answer(self, queries: pl.DataFrame) -> pl.DataFrame:
        """The columns of COVERAGE, from `text` and `cluster`."""
        known = [intent != _UNCOVERED for intent in self.model.intents]
        names = pl.Series(self.model.intents).filter(pl.Series(known))
        votes = queries.select("cluster").join(self.votes, "cluster", "left", maintain_order="left")
        voted = votes["voted"].replace_strict(names, range(len(names)), default=-1).to_numpy()
        chances = self.model.probabilities(queries["text"].to_list())[:, known]
        log_odds = logit(chances.clip(0, 1)) + _FOR * (voted[:, None] == np.arange(len(names)))
        confidence = expit(log_odds.max(axis=1) - votes["against"].fill_null(0).to_numpy())
        found = pl.DataFrame(
            {"guess": names[log_odds.argmax(axis=1)], "guess_confidence": confidence.round(4)}
        )
        covered_by = pl.when(pl.col("guess_confidence") >= 0.5).then("guess")
        return found.with_columns(covered_by=covered_by).select(COVERAGE.names()).cast(COVERAGE)


def _votes(sample: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    votes = clusters.join(sample.group_by("cluster").len("size"), on="cluster")
    against = pl.Series(np.interp(votes["size"].to_numpy(), _SIZES, _AGAINST))
    # Only requests are clustered together with the known examples.
    judged = pl.col("covered_by").is_null() & (pl.col("kind") == Kind.REQUEST)
    return votes.select("cluster", voted="covered_by", against=pl.when(judged).then(against))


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


def _labelled(known: pl.DataFrame) -> pl.DataFrame:
    """key and COVERAGE for the undisputed examples of one intent, which may be in the log too."""
    label = pl.col("label")
    keyed = known.select(label, key=pl.col("text").map_elements(query_key, pl.String)).unique()
    plain = keyed.filter(pl.col("key").is_unique(), label.is_in(intents_in(known["label"])))
    return plain.select(
        "key", covered_by=label, guess=label, guess_confidence=pl.lit(1, pl.Float32)
    )


def _majorities(queries: pl.DataFrame) -> pl.DataFrame:
    """cluster and covered_by: the commonest intent, where at least half of the queries have one."""
    covering = pl.col("covered_by")
    main = pl.when(covering.is_not_null().mean() >= 0.5).then(covering.drop_nulls().mode().min())
    return queries.group_by("cluster").agg(covered_by=main)
