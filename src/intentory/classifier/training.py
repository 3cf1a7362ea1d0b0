"""Examples to a model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from intentory import limits
from intentory.arrays import Bools
from intentory.classifier.balance import balance
from intentory.classifier.calibration import above_noise, calibrate_multi, calibrate_single
from intentory.classifier.checks import check
from intentory.classifier.decision import Decision
from intentory.classifier.examples import Examples
from intentory.classifier.extras import extra_examples, noise, with_pairs
from intentory.classifier.holdout import hold_out
from intentory.classifier.learners import Inputs, Learner
from intentory.classifier.methods import method_named
from intentory.classifier.model import About, Model
from intentory.classifier.scorer import Recipe as Recipe
from intentory.classifier.scorer import Scorer, listed_texts
from intentory.encoder import choose_encoder, encode
from intentory.errors import IntentoryError
from intentory.labels import Origin, intents_in, split_labels
from intentory.progress import log

_BY_SIGN = Decision(
    multi_label=True, inverse_temperature=None, none_score=0.5, threshold=0.5 + 1e-6
)


def fit_model(
    texts: Sequence[str],
    labels: Sequence[str],
    recipe: Recipe,
    origins: Sequence[Origin | str] | None = None,
    *,
    quiet: bool = False,
) -> Model:
    """`labels` are cells as in a file: `a`, `a|b` or `none`. Origins default to given.

    `quiet` leaves out the notes on the data.
    """
    method, lexicon = method_named(recipe.method), recipe.lexicon
    texts, examples = _gather(listed_texts(texts), labels, origins)
    intents = _intents(examples.labels)
    for note in () if quiet else check(examples):
        log.warning(note)

    prepared, labels = lexicon.prepare(texts, masked=True), examples.labels
    encoder = choose_encoder(recipe.encoder, prepared) if method.uses_vectors else None
    if not method.as_published:
        extra_texts, extra_labels = extra_examples(intents, recipe.seed)
        prepared = prepared + lexicon.prepare(extra_texts, masked=True)
        labels = labels + extra_labels
    targets = _targets(labels, intents)
    features, inputs = method.features.fit(prepared, lexicon, len(intents))
    distinct = {text: number for number, text in enumerate(dict.fromkeys(prepared))}
    groups = np.array([distinct[text] for text in prepared])
    if encoder is not None:
        inputs = replace(inputs, vectors=encode(encoder, list(distinct))[groups])
    inputs = replace(inputs, sample_weight=balance(targets, examples.origins))

    multi_label = targets.sum(axis=1).max() > 1

    def fit(inputs: Inputs, targets: Bools) -> Learner:
        if multi_label and not method.as_published:
            inputs, targets = with_pairs(inputs, targets, recipe.seed)
        return method.learner.fit(inputs, targets)

    if multi_label and method.as_published:
        decision = _BY_SIGN
    else:
        # Inferred rows are a cluster's surest members: as evidence they would flatter the model.
        truth = np.zeros(len(targets), bool)
        truth[: len(examples)] = [origin != Origin.INFERRED for origin in examples.origins]
        held = hold_out(fit, inputs, targets, groups, truth, recipe.seed)
        size = float(np.median(targets[: len(examples)].sum(axis=0)))
        decision = calibrate_multi(held) if multi_label else calibrate_single(held, size)
    scorer = Scorer(lexicon, features, encoder, fit(inputs, targets))
    if not method.as_published:
        decision = above_noise(decision, scorer.scores(noise(recipe.seed + 1)))
    return Model(About(recipe.method, recipe.seed, intents, decision), scorer, examples)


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


def _targets(labels: list[str], intents: list[str]) -> Bools:
    column = {intent: number for number, intent in enumerate(intents)}
    columns = {label: [column[intent] for intent in split_labels(label)] for label in set(labels)}
    targets = np.zeros((len(labels), len(intents)), bool)
    for row, label in enumerate(labels):
        targets[row, columns[label]] = True
    return targets
