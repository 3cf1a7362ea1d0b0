"""Messages that a form or a program wrote: alike but for a number or a code."""

import re
from collections import Counter
from collections.abc import Sequence

from intentory.text.wordlists import ordinary_words

_TOKEN = re.compile(r"[a-z0-9]+(?:[-_/@+][a-z0-9]+)*")
_SLOTS = re.compile(r"0(?:[\W_]*0)+")
_TERM = 3  # uses of a token with letters, such as 401k, from which it is a word and not a code
_MANY = 10  # texts that differ in a word of no dictionary, which shows that it is a code


def templates(texts: Sequence[str]) -> list[str]:
    """Each normalised text with 0 for its numbers and codes, unless it has nothing else."""
    uses = Counter(token for text in set(texts) for token in _TOKEN.findall(text))
    rare = {token for token, times in uses.items() if times < _TERM}
    numbers = {t for t in uses if not t.islower() or (t in rare and re.search(r"\d", t))}
    codes = numbers | (rare - ordinary_words())
    narrow, wide = _blanked(texts, numbers), _blanked(texts, codes)
    sizes = Counter(wide)
    return [
        loose if sizes[loose] >= _MANY and _has_words(loose, 3) else strict
        for strict, loose in zip(narrow, wide, strict=True)
    ]


def _blanked(texts: Sequence[str], slots: set[str]) -> list[str]:
    def blank(text: str) -> str:
        if slots.isdisjoint(_TOKEN.findall(text)):
            return text
        plain = _SLOTS.sub("0", _TOKEN.sub(lambda t: "0" if t[0] in slots else t[0], text))
        return plain if _has_words(plain, 1) else text

    return list(map(blank, texts))


def _has_words(text: str, least: int) -> bool:
    return len(re.findall(r"[a-z]+|[^\W\d_]", text)) >= least
