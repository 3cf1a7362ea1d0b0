"""Examples to a model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from typing import TypeAlias

import numpy as np

from intentory import limits
from intentory.arrays import Bools, factorize
from intentory.classifier.decision import Decision
from intentory.classifier.examples import Examples
from intentory.classifier.learners import Inputs
from intentory.classifier.methods import method_named
from intentory.classifier.model import About, Model
from intentory.classifier.recipe import Recipe as Recipe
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
from intentory.classifier.training.traffic import Traffic, fit_to_log
from intentory.classifier.validation import listed_texts
from intentory.encoder import Encoder, choose_encoder, encode
from intentory.encoder.choice import made_for_chinese
from intentory.errors import IntentoryError
from intentory.labels import Origin, intents_in, split_labels
from intentory.progress import log

Caching: TypeAlias = Callable[[Encoder], Encoder]

_BY_SIGN = Decision(
    multi_label=True, inverse_temperature=None, none_score=0.5, threshold=0.5 + 1e-6
)


def fit_model(
    texts: Sequence[str],
    labels: Sequence[str],
    recipe: Recipe,
    origins: Sequence[Origin | str] | None = None,
    *,
    traffic: Traffic | None = None,
    closed: bool = False,
    cached: Caching | None = None,
    quiet: bool = False,
) -> Model:
    """`labels` are cells as in a file: `a`, `a|b` or `none`. Origins default to given.

    The model is fitted to `traffic`, if there is any. In a `closed` set of intents nearly every
    text has one. `cached` wraps the encoder in one that knows some vectors already. `quiet` leaves
    out the notes.
    """
    method = method_named(recipe.method)
    texts, examples = _gather(listed_texts(texts), labels, origins)
    intents = _intents(examples.labels)
    for note in () if quiet else check(examples):
        log.warning(note)
    adapts = not closed and learns_from_traffic(recipe.method, examples.labels)
    traffic = traffic if traffic and adapts else Traffic()
    logged = [*traffic.texts, *traffic.decided]

    lexicon = recipe.lexicon_for(texts, logged, examples.labels)
    prepared = lexicon.prepare(texts, masked=True)
    encoder = choose_encoder(recipe.encoder, prepared) if method.uses_vectors else None
    extras, extra_labels = ([], []) if method.as_published else extra_examples(intents, recipe.seed)
    stock = stock_for(prepared, len(intents)) if adapts else []
    prepared += lexicon.prepare(extras + stock + logged, masked=True)

    features, inputs = method.features.fit(prepared, lexicon, len(intents))
    if encoder is not None:
        inputs = _with_vectors(inputs, prepared, encoder, cached)
    targets = targets_of(examples.labels + extra_labels, intents)
    rows = Rows.of(method, prepared, inputs, targets, examples.origins, recipe.seed)
    stock_rows, log_rows = np.split(np.arange(len(targets), len(prepared)), [len(stock)])

    rows = with_stock(rows, stock_rows)
    if logged:
        named = [intents.index(name) if name in intents else -1 for name in traffic.named]
        known = np.flatnonzero([name in traffic.known for name in intents])
        rows, decision = fit_to_log(rows, log_rows, np.array(named, int), known)
    else:
        decision = _decision(rows, bool(stock))
    scorer = Scorer(lexicon, features, encoder, rows.fit())
    if not method.as_published:
        decision = above_noise(decision, scorer.scores(noise(recipe.seed + 1)))
    return Model.of(About(recipe.method, recipe.seed, intents, decision), scorer, examples)


def _decision(rows: Rows, stocked: bool) -> Decision:
    """The decision rule of a model that has no log."""
    if rows.multi_label:
        return _BY_SIGN if rows.method.as_published else calibrate_multi(rows.hold_out())
    held, sizes = rows.hold_out(), rows.sizes
    none = (~rows.targets[rows.trusted].any(axis=1)).sum() / max(rows.trusted.sum(), 1)
    share = float(np.clip(none, ASSUMED_SHARE, 0.5))  # many `none` examples raise it
    scope = calibrate_scope(held, sizes).for_share(share) if stocked else None
    return replace(calibrate_single(held, sizes), scope=scope)


def _with_vectors(
    inputs: Inputs, prepared: list[str], encoder: Encoder, cached: Caching | None
) -> Inputs:
    distinct, places = factorize(prepared)
    vectors = encode(cached(encoder) if cached else encoder, distinct)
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
