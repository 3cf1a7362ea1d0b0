"""Telling the error messages that were pasted into a search box."""

from collections.abc import Sequence

import numpy as np

from intentory.arrays import Bools
from intentory.languages import INSTALLED, rules_for

_FEWEST, _LEAST_SHARE = 5, 0.003  # unmistakable messages, below which a log is taken to have none


def pasted_errors(texts: Sequence[str]) -> Bools:
    """A message has its own words, such as "object reference", which say nothing of the intent."""
    rules, texts = rules_for(INSTALLED, "errors"), [text.lower() for text in texts]

    def having(template: str) -> Bools:
        return np.array([bool(rules[template].search(text)) for text in texts], bool)

    messages = having("{message}")
    if messages.sum() < max(_FEWEST, _LEAST_SHARE * len(texts)):
        return np.zeros(len(texts), bool)
    return (messages | having(r"\b{wording}\b")) & ~having(r"^[^:]*\b{handling}\b")
