"""Examples that nobody has to write, which `hybrid` and `fast` add to the user's own."""

import re
import string

import numpy as np

from intentory.labels import NONE

_NOISE = 60


def extra_examples(intents: list[str], seed: int) -> tuple[list[str], list[str]]:
    """Texts and labels: each intent's own name, and random letters as `none`.

    To an encoder all gibberish looks much the same, so a little of it is enough.
    """
    random, letters = np.random.default_rng(seed), list(string.ascii_lowercase)
    noise = ["".join(random.choice(letters, size)) for size in random.integers(5, 20, _NOISE)]
    named = [intent for intent in intents if any(map(str.isalpha, intent))]
    return [*map(_as_words, named), *noise], [*named, *[NONE] * _NOISE]


def _as_words(intent: str) -> str:
    """`cardArrival` and `card_arrival` both say `card arrival`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", intent)))
