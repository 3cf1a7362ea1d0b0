"""Which known intent, if any, covers each query.

A classifier of the known examples, fitted to the log, answers each query. The query's cluster is
further evidence: see `cluster_match.py`. An intent that has only a name or an article is matched
to the log directly: see `zero_shot.py`.
"""

import zlib

import numpy as np
import polars as pl
from scipy.special import expit, logit

from intentory.arrays import Bools, Floats
from intentory.classifier.model import Model
from intentory.classifier.prediction import Answers
from intentory.classifier.recipe import Recipe
from intentory.classifier.training.fit import fit_model, targets_of
from intentory.classifier.training.traffic import sampled
from intentory.classifier.training.zero_shot import Match, articles_as_examples, described_intents
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.large.student import Student
from intentory.discovery.task import Task
from intentory.labels import SEPARATOR, intents_in, join_labels
from intentory.text.kinds import Kind
from intentory.text.polarity.opposites import polarities
from intentory.text.query_keys import query_keys
from intentory.threads import one_blas_thread

COVERAGE = pl.Schema(
    {"covered_by": pl.String(), "guess": pl.String(), "guess_confidence": pl.Float32()}
)

_COVERS = 0.5  # the confidence from which a guess covers its query
_EXAMPLES = 3_000  # fitting takes cubic time, so of more each intent gives an equal number
# The log-odds that a query is covered are linear in the classifier's own, the log of the intent's
# share of the query's cluster, and how unmixed that is if no known examples fall into it. These
# weights, and the constant, were fitted to simulated logs.
_OWN, _SHARE, _CONSTANT = 0.55, 0.55, 1.6
_SIZES, _UNMATCHED = (0, 100), (-0.75, -3.0)  # a large cluster cannot lack examples by chance
_SOFTER = 0.4  # a student learns from labels and not from chances, so it is too sure
_ONE_SIDED = 0.25  # of an intent's examples take one side of a pair of opposites, none the other


def cover(task: Task, queries: pl.DataFrame) -> pl.DataFrame:
    """The queries of a `Clustering`, with the columns of COVERAGE."""
    if not intents_in(task.known["label"]):
        return queries.with_columns(**{name: pl.lit(None, kind) for name, kind in COVERAGE.items()})
    with one_blas_thread:
        answers = _classified(task, _classifier(task, queries), queries)
    return queries.with_columns(answers).update(exact_coverage(task.known), on="key")


def imitated(student: Student, prepared: list[str]) -> pl.DataFrame:
    """The columns of COVERAGE, from a student of the sample's `covered_by`."""
    known = student.classes.is_not_null().to_numpy()
    chances = expit(_SOFTER * logit(student.probabilities(prepared)[:, known].clip(0, 1)))
    found = _best(student.classes.drop_nulls(), chances)
    return found.with_columns(pl.col("guess").str.split(SEPARATOR).list.first())


def _classified(task: Task, model: Model, queries: pl.DataFrame) -> pl.DataFrame:
    """The columns of COVERAGE, from the classifier and from each query's cluster."""
    answers = model.answers(queries["text"].to_list())
    chances = answers.probabilities.clip(0, 1)
    chances[opposed := _opposites(model, queries["prepared"].to_list())] = 0
    cluster_of = renumbered(queries["cluster"].to_numpy())
    # Only requests are clustered together with the known examples.
    flags = queries.select((pl.col("kind") == Kind.REQUEST.value) & ~pl.col("matched")).to_numpy()
    unmatched = means(flags.astype(np.float32), cluster_of) > 0.5
    shares = means(chances, cluster_of)  # (clusters, intents)
    purity = shares.max(axis=1) / np.maximum(shares.sum(axis=1), 1e-9)
    evidence = _SHARE * np.log(shares + 0.01) + _CONSTANT
    weights = np.interp(np.bincount(cluster_of), _SIZES, _UNMATCHED)
    evidence += unmatched * (weights * purity)[:, None]
    chances = expit(_OWN * logit(chances) + evidence[cluster_of])
    if task.encoder is not None and (described := described_intents(task.known)):
        match = Match.of(task.known, queries["prepared"].to_list(), task.lexicon, task.encoder)
        chances = np.where(np.isin(model.intents, described), match.chances * ~opposed, chances)
    found = _best(pl.Series(model.intents), chances)
    return found.with_columns(covered_by=pl.coalesce(_several(answers, chances), "covered_by"))


def _several(answers: Answers, chances: Floats) -> pl.Series:
    """`a|b` for the covered messages that hold requests for several known intents."""
    labels: list[str | None] = [None] * len(chances)
    for row, parts in answers.divided.items():
        asked = {answers.names[p.chances.argmax()] for p in parts if p.chances.max() >= _COVERS}
        if len(asked) > 1 and chances[row].max() >= _COVERS:
            labels[row] = join_labels(tuple(sorted(asked)))
    return pl.Series(labels, dtype=pl.String)


def _opposites(model: Model, prepared: list[str]) -> Bools:
    """Shape (queries, intents): whether it asks to "unlock" where the examples only "lock"."""
    members = targets_of(model.examples.labels, model.intents).T.astype(np.float32)
    given, sides = polarities(model.lexicon.prepare(model.examples.texts)), polarities(prepared)
    one, other = (members @ (given == side) for side in (1, -1))  # (intents, pairs)
    one_sided = (one + other >= _ONE_SIDED * members.sum(axis=1)[:, None]) & (one * other == 0)
    own = np.sign(one - other) * one_sided
    return np.asarray(np.abs(sides) @ np.abs(own.T) > sides @ own.T)


def _best(intents: pl.Series, chances: Floats) -> pl.DataFrame:
    guess, confidence = intents[chances.argmax(axis=1)], chances.max(axis=1).round(4)
    found = pl.DataFrame({"guess": guess, "guess_confidence": confidence})
    covered_by = pl.when(pl.col("guess_confidence") >= _COVERS).then("guess")
    return found.with_columns(covered_by=covered_by).select(COVERAGE.names()).cast(COVERAGE)


def _classifier(task: Task, sample: pl.DataFrame) -> Model:
    asked = sample.filter(pl.col("kind").is_in([Kind.REQUEST, Kind.SMALL_TALK]))
    method = "fast" if task.encoder is None else "hybrid"
    recipe = Recipe(method, task.encoder, task.lexicon, task.seed)
    texts, labels = (column.to_list() for column in _examples(task))
    return fit_model(texts, labels, recipe, traffic=sampled(asked["text"]), quiet=True)


def _examples(task: Task) -> pl.DataFrame:
    """text and label, whatever their order, from each intent in turn."""
    known = articles_as_examples(task.known).select("text", "label").drop_nulls().unique()
    known = known.sort(
        pl.Series([zlib.crc32(t.encode()) for t in known["text"]], dtype=pl.UInt32), "text", "label"
    )
    return known.sort(pl.int_range(pl.len()).over("label"), maintain_order=True).head(_EXAMPLES)


def exact_coverage(known: pl.DataFrame) -> pl.DataFrame:
    """key and COVERAGE for the undisputed examples of one intent, which may be in the log too."""
    label = pl.col("label")
    keyed = known.select(label, key=query_keys(known["text"])).unique()
    plain = keyed.filter(pl.col("key").is_unique(), label.is_in(intents_in(known["label"])))
    return plain.select(
        "key", covered_by=label, guess=label, guess_confidence=pl.lit(1, pl.Float32)
    )
