"""Examples that nobody has to write, which `hybrid` and `fast` add to the user's own."""

import re
import string
from dataclasses import replace

import numpy as np
from scipy.sparse import vstack

from intentory.arrays import Bools, unit_rows
from intentory.classifier.learners import Inputs
from intentory.labels import NONE

_NOISE = 60
_FEWEST_PAIRS, _MOST_PAIRS = 200, 3_000


def extra_examples(intents: list[str], seed: int) -> tuple[list[str], list[str]]:
    """Texts and labels: each intent's own name, and random letters as `none`.

    To an encoder all gibberish looks much the same, so a little of it is enough.
    """
    named = [intent for intent in intents if any(map(str.isalpha, intent))]
    return [*map(_as_words, named), *noise(seed)], [*named, *[NONE] * _NOISE]


def noise(seed: int) -> list[str]:
    random, letters = np.random.default_rng(seed), list(string.ascii_lowercase)
    return ["".join(random.choice(letters, size)) for size in random.integers(5, 20, _NOISE)]


def with_pairs(inputs: Inputs, targets: Bools, seed: int) -> tuple[Inputs, Bools]:
    """Add random pairs of examples, as if each pair were one message with the intents of both.

    From them a multi-label model learns combinations that no example has.
    """
    rows = np.flatnonzero(targets.any(axis=1))
    count = np.clip(len(targets), _FEWEST_PAIRS, _MOST_PAIRS)
    first, second = np.random.default_rng(seed).choice(rows, (2, count))
    differ = (targets[first] != targets[second]).any(axis=1)
    first, second = first[differ], second[differ]
    terms, vectors, weights = inputs.terms, inputs.vectors, inputs.weights()
    terms = vstack([terms, (terms[first] + terms[second]) * 0.5**0.5], format="csr")
    weights = np.concatenate([weights, np.minimum(weights[first], weights[second])])
    if vectors is not None:
        vectors = np.vstack([vectors, unit_rows(vectors[first] + vectors[second])])
    inputs = replace(inputs, terms=terms, vectors=vectors, sample_weight=weights)
    return inputs, np.vstack([targets, targets[first] | targets[second]])


def _as_words(intent: str) -> str:
    """`cardArrival` and `card_arrival` both say `card arrival`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", intent)))
