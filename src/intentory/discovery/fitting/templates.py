"""Messages that a form or a program wrote: alike but for a number or a code."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from intentory.text.wordlists import ordinary_words

_TOKEN = re.compile(r"[a-z0-9]+(?:[-_/@+][a-z0-9]+)*")
_SLOTS = re.compile(r"0(?:[\W_]*0)+")
_TERM = 3  # uses of a token with letters, such as 401k, from which it is a word and not a code
_MANY = 10  # texts that differ in a word of no dictionary, which shows that it is a code


def templates(texts: Sequence[str]) -> list[str]:
    """Each normalised text with 0 for its numbers and codes, unless it has nothing else."""
    tokens = {text: _TOKEN.findall(text) for text in texts}
    uses = Counter(chain.from_iterable(tokens.values()))
    rare = {token for token, times in uses.items() if times < _TERM}
    numbers = {t for t in uses if not t.islower() or (t in rare and re.search(r"\d", t))}
    codes = numbers | (rare - ordinary_words())
    without_numbers, without_codes = (
        [text if slots.isdisjoint(tokens[text]) else _blanked(text, slots) for text in texts]
        for slots in (numbers, codes)
    )
    sizes = Counter(without_codes)
    return [
        loose if sizes[loose] >= _MANY and _has_words(loose, 3) else strict
        for strict, loose in zip(without_numbers, without_codes, strict=True)
    ]


def _blanked(text: str, slots: set[str]) -> str:
    plain = _SLOTS.sub("0", _TOKEN.sub(lambda token: "0" if token[0] in slots else token[0], text))
    return plain if _has_words(plain, 1) else text


def _has_words(text: str, least: int) -> bool:
    return len(re.findall(r"[a-z]+|[^\W\d_]", text)) >= least
