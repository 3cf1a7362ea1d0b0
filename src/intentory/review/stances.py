"""Inferred examples that ask for the opposite of their intent, which vectors do not notice."""

import numpy as np
import polars as pl

from intentory.arrays import Bools, Floats
from intentory.discovery.geometry import one_hot
from intentory.labels import NONE
from intentory.text.lexicon import Lexicon
from intentory.text.polarity.opposites import polarities
from intentory.text.polarity.refusals import find_refusals

_ONE_SIDED = 0.6  # the mean stance from which an intent has a side: four texts in five


def opposed(inferred: pl.DataFrame, certain: pl.DataFrame, lexicon: Lexicon) -> Bools:
    """Whether each inferred text takes the other side from its label: "do not cancel" among
    "cancel", or "unlock" among "lock". Both tables have text and label.

    A label's side is that of its `certain` texts or, where these take none, of its inferred ones.
    """
    if inferred.is_empty():
        return np.zeros(0, bool)
    certain = certain.join(inferred, on="label", how="semi")
    both = pl.concat([inferred["text", "label"], certain["text", "label"]])
    labels = both["label"].rank("dense").to_numpy().astype(np.int64)
    stances = _stances(lexicon.prepare(both["text"]))
    is_inferred = np.arange(len(both)) < len(inferred)
    sides = np.zeros((labels.max() + 1, stances.shape[1]))
    for rows in (is_inferred, ~is_inferred):
        members = one_hot(labels[rows], len(sides)).T
        takers = members @ np.abs(stances[rows])
        sides = np.where(takers > 0, members @ stances[rows] / np.maximum(takers, 1), sides)
    against = (stances * sides[labels] <= -_ONE_SIDED).any(axis=1)[is_inferred]
    return np.asarray(against & (inferred["label"] != NONE).to_numpy())


def _stances(prepared: list[str]) -> Floats:
    """Shape (texts, pairs + 1): 1, -1 or 0 for each pair of opposites, then -1 for a refusal."""
    asks = np.ones(len(prepared), np.float32)
    asks[list(find_refusals(prepared))] = -1
    return np.column_stack([polarities(prepared), asks])
