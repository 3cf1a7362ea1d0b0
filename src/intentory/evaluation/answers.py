"""Labels beside a model's answers: the one table that every figure comes from."""

import numpy as np
import polars as pl

from intentory.arrays import Floats
from intentory.classifier.model import Model
from intentory.classifier.prediction import Answers
from intentory.evaluation.thresholds import likeliest
from intentory.labels import join_labels, split_labels

RIGHT = pl.col("label") == pl.col("intent")
_ROUNDS = 50


def canonical(label: str) -> str:
    """A label cell that equals another exactly when their intents are the same."""
    return join_labels(tuple(sorted(split_labels(label))))


def answers_table(model: Model, rows: pl.DataFrame, threshold: float | None) -> pl.DataFrame:
    """text, label, intent, confidence, best_guess, the columns of `likeliest`, and `evidence`."""
    found = model.answers(rows["text"].to_list(), threshold=threshold)
    labels = list(map(canonical, rows["label"]))
    table = rows.select(
        "text",
        label=pl.Series(labels),
        intent=pl.Series(map(canonical, found.intent)),
        confidence=pl.Series(found.confidence),
        best_guess=pl.Series(found.best_guess),
        evidence=pl.Series(_evidence(found, labels, model.multi_label), dtype=pl.Float64),
    )
    return table.hstack(likeliest(found, model.multi_label))


def with_doubt(answers: pl.DataFrame) -> pl.DataFrame:
    """`doubt` is the chance that a label is wrong, by Bayes' rule. The prior is the share of wrong
    labels in these rows, fitted by expectation-maximisation, so a clean file has little doubt."""
    evidence, share = answers["evidence"].to_numpy(), 0.05
    for _ in range(_ROUNDS):
        doubt = share * evidence / (share * evidence + 1 - share)
        share = min(doubt.mean(), 0.25)  # beyond that, the model is the likelier culprit
    # Wrong labels fall at random, so many rows with the same label and answer are more likely
    # the model's own confusion. Such rows share the doubt of as many as chance would explain.
    rows, own = answers.with_columns(doubt=pl.Series(doubt) * ~RIGHT), pl.col("doubt")
    by_chance = share * pl.len().over("best_guess") / pl.col("label").n_unique()
    explained = 2 * (1 + by_chance) / own.sum().over("label", "best_guess")
    return rows.with_columns(own * explained.clip(upper_bound=1)).drop("evidence")


def _evidence(found: Answers, labels: list[str], multi_label: bool) -> Floats:
    """The likelihood ratio of each label: as a random error, against as the truth."""
    chances, names = found.probabilities.astype(float), np.array(found.names)
    intents = {label: split_labels(label) for label in set(labels)}
    masks = {label: np.isin(names, each) for label, each in intents.items()}
    labelled = np.array([masks[label] for label in labels])
    if multi_label:  # against the likeliest set of intents
        chance = np.where(labelled, chances, 1 - chances) / np.maximum(chances, 1 - chances)
        chance = chance.prod(axis=1)
    else:
        chance = np.where(
            labelled.any(axis=1), (chances * labelled).sum(axis=1), 1 - chances.sum(axis=1)
        )
    evidence = (1 - chance) / len(names) / np.maximum(chance, 1e-12)
    # A model says nothing against a label if it offers no other intent, or never learnt that one.
    offers = ((chances >= 0.5) & ~labelled).any(axis=1)
    learnt = labelled.sum(axis=1) == [len(intents[label]) for label in labels]
    return np.asarray(np.where(offers & learnt, evidence, np.minimum(evidence, 1)))
