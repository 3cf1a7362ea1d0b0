"""Examples to a model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from typing import TypeAlias

import numpy as np
from scipy.sparse import vstack

from intentory import limits
from intentory.arrays import Bools, Floats, Ints, factorize
from intentory.classifier.decision import Decision
from intentory.classifier.examples import Examples
from intentory.classifier.features.ticket import vectors_of
from intentory.classifier.learners import Inputs, Learner
from intentory.classifier.methods import method_named
from intentory.classifier.model import Model, ModelInfo
from intentory.classifier.recipe import Recipe
from intentory.classifier.scorer import Scorer
from intentory.classifier.training.calibration import (
    ASSUMED_SHARE,
    above_noise,
    calibrate_multi,
    calibrate_scope,
    calibrate_single,
)
from intentory.classifier.training.checks import check
from intentory.classifier.training.rows import Rows
from intentory.classifier.training.stock import stock_for, with_stock
from intentory.classifier.training.synthetic import extra_examples, noise
from intentory.classifier.training.threshold import with_threshold
from intentory.classifier.training.traffic import SHORTEST_LOG, scope_for, unseen_scores
from intentory.classifier.validation import listed_texts
from intentory.encoder import Encoder, choose_encoder
from intentory.encoder.choice import made_for_chinese
from intentory.errors import IntentoryError
from intentory.labels import Origin, intents_in, split_labels
from intentory.progress import log
from intentory.text.lexicon import Lexicon

Caching: TypeAlias = Callable[[Encoder], Encoder]

_BY_SIGN = Decision(multi_label=True, inverse_temperature=None, none_score=0.5)
_FEW = 0.05  # of the traffic is out of scope, where a model assumes that little is
_NARROW = 10  # inferred examples count as one that a person wrote, in the size of an intent
_SHARPER = 1.3  # times the inverse temperature with a log, whose boundaries lower weak scores


def fit_model(
    texts: Sequence[str],
    labels: Sequence[str],
    recipe: Recipe,
    origins: Sequence[Origin | str] | None = None,
    *,
    traffic: Sequence[str] = (),
    closed: bool = False,
    cached: Caching | None = None,
    quiet: bool = False,
) -> Model:
    """`labels` are cells as in a file: `a`, `a|b` or `none`. Origins default to given.

    Confidence and threshold are fitted to the distinct queries of `traffic`. In a `closed` set of
    intents nearly every text has one.
    `cached` wraps the encoder in one that knows some vectors already. `quiet` leaves out the notes.
    """
    method = method_named(recipe.method)
    texts, examples = _gather(listed_texts(texts), labels, origins)
    intents = _intents(examples.labels)
    for note in () if quiet else check(examples):
        log.warning(note)
    adapts = not closed and learns_from_traffic(recipe.method, examples.labels)
    logged = list(traffic) if adapts and len(traffic) >= SHORTEST_LOG else []

    lexicon = recipe.lexicon_for(texts, logged, examples.labels)
    prepared = lexicon.prepare(texts, masked=True)
    encoder = choose_encoder(recipe.encoder, prepared) if method.uses_vectors else None
    extras, extra_labels = ([], []) if method.as_published else extra_examples(intents, recipe.seed)
    stock = stock_for(prepared, len(intents)) if adapts and not lexicon.tickets else []
    prepared += lexicon.prepare(extras + stock, masked=True)

    features, inputs = method.features_for(lexicon).fit(prepared, lexicon, len(intents))
    if logged:  # only now, so that the features have none of its words
        logged = lexicon.prepare(logged, masked=True)
        terms = vstack([inputs.terms, features.terms(logged, lexicon)], format="csr")
        prepared, inputs = prepared + logged, replace(inputs, terms=terms)
    if encoder is not None:
        inputs = _with_vectors(inputs, prepared, lexicon, encoder, cached)
    targets = targets_of(examples.labels + extra_labels, intents)
    rows = Rows.of(method, prepared, inputs, targets, examples.origins, recipe.seed)
    stock_rows, log_rows = np.split(np.arange(len(targets), len(prepared)), [len(stock)])

    rows = with_stock(rows, stock_rows)
    scorer = Scorer(lexicon, features, encoder, rows.fit())
    if logged:
        answered = _answered(rows, log_rows, examples.origins)
        decision, scores, weights = _for_log(rows, scorer.learner, log_rows, answered)
    else:
        decision, scores, weights = _without_log(rows, bool(stock))
    if method.as_published:  # an answer must be more likely right than not, at equal costs
        threshold = recipe.wrong_cost / (1 + recipe.wrong_cost) + 1e-6 * rows.multi_label
        decision = replace(decision, threshold=threshold)
    else:
        decision = above_noise(decision, scorer.scores(noise(recipe.seed + 1)))
        decision = with_threshold(decision, scores, weights, recipe.wrong_cost)
    return Model.of(ModelInfo(recipe.method, recipe.seed, intents, decision), scorer, examples)


def _answered(rows: Rows, log: Ints, origins: list[str]) -> Ints:
    """The examples that are judged traffic: answers, and the given ones that the log has too,
    unless whoever wrote those kept only what is in scope."""
    given = rows.trusted & np.isin(rows.groups, rows.groups[log])
    given[confirmed := np.flatnonzero([each == Origin.CONFIRMED for each in origins])] = False
    judged = ~rows.targets[given].any(axis=1).all()
    return np.union1d(confirmed, np.flatnonzero(given & judged))


def _for_log(
    rows: Rows, learner: Learner, log: Ints, answered: Ints
) -> tuple[Decision, Floats, Floats]:
    """The decision rule, and the scores and weights of the traffic to expect."""
    unseen = unseen_scores(rows, learner, np.append(log, answered))
    scores, in_scope = unseen[: len(log)], np.asarray(rows.targets[answered].any(axis=1))
    held = rows.hold_out()
    # Inferred examples are an intent's most typical queries, and its other ones score lower.
    sizes = rows.sizes / np.where(rows.mostly_inferred, _NARROW, 1)
    scope = scope_for(scores, held, sizes, unseen[len(log) :], in_scope)
    decision = calibrate_single(held, rows.sizes, _SHARPER)
    return replace(decision, scope=scope), scores, np.ones(len(log))


def _without_log(rows: Rows, stocked: bool) -> tuple[Decision, Floats, Floats]:
    """Like `_for_log`. Held-out examples stand for the traffic."""
    if rows.multi_label and rows.method.as_published:
        return _BY_SIGN, np.zeros((0, 0)), np.zeros(0)
    held, sizes = rows.hold_out(), rows.sizes
    if rows.multi_label:
        return calibrate_multi(held), held.scores, np.ones(len(held.scores))
    decision, share = calibrate_single(held, sizes), _FEW
    if stocked:
        none = (~rows.targets[rows.trusted].any(axis=1)).sum() / max(rows.trusted.sum(), 1)
        share = float(np.clip(none, ASSUMED_SHARE, 0.5))  # many `none` examples raise it
        decision = replace(decision, scope=calibrate_scope(held, sizes, share))
    kinds = held.known.astype(int)
    return decision, held.scores, np.array([share, 1 - share])[kinds] / np.bincount(kinds)[kinds]


def _with_vectors(
    inputs: Inputs, prepared: list[str], lexicon: Lexicon, encoder: Encoder, cached: Caching | None
) -> Inputs:
    distinct, places = factorize(prepared)
    vectors = vectors_of(distinct, cached(encoder) if cached else encoder, lexicon)
    return replace(inputs, vectors=vectors[places], chinese_encoder=made_for_chinese(encoder))


def learns_from_traffic(method: str, labels: Sequence[str]) -> bool:
    """The papers' methods learn from examples alone, and several labels are too hard to guess."""
    return not (method_named(method).as_published or is_multi_label(labels))


def is_multi_label(labels: Sequence[str]) -> bool:
    return any(len(split_labels(label)) > 1 for label in set(labels))


def _gather(
    texts: list[str], labels: Sequence[str], origins: Sequence[Origin | str] | None
) -> tuple[list[str], Examples]:
    """The rows to learn from: those with a label, unless it is inferred and overruled."""
    origins = [Origin.GIVEN] * len(texts) if origins is None else origins
    if not len(texts) == len(labels) == len(origins):
        raise IntentoryError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    examples = Examples.of(texts, labels, origins)
    wanted = [
        bool(label.strip()) and not overruled
        for label, overruled in zip(labels, examples.overruled(), strict=True)
    ]
    if all(wanted):
        return texts, examples
    return _gather(*(list(compress(column, wanted)) for column in (texts, labels, origins)))


def _intents(labels: list[str]) -> list[str]:
    intents = sorted(intents_in(labels))
    if not intents:
        raise IntentoryError("No example has an intent. Label some, or name some clusters.")
    if len(intents) > limits.INTENTS:
        raise IntentoryError(
            f"The examples have {len(intents):,} intents, and the limit is {limits.INTENTS:,}. "
            "Check that the label column is the right one."
        )
    return intents


def targets_of(labels: list[str], intents: list[str]) -> Bools:
    column = {intent: number for number, intent in enumerate(intents)}
    columns = {label: [column[intent] for intent in split_labels(label)] for label in set(labels)}
    targets = np.zeros((len(labels), len(intents)), bool)
    for row, label in enumerate(labels):
        targets[row, columns[label]] = True
    return targets
