"""What may leave a workspace: texts without private details, for reports, exports and models."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from intentory.text.characters import fold
from intentory.text.redaction.addresses import SURE_STREETS, find_addresses
from intentory.text.redaction.chinese_names import find_chinese_names
from intentory.text.redaction.links import find_emails, find_link_tokens
from intentory.text.redaction.numbers import SPOKEN_DIGITS, find_numbers
from intentory.text.redaction.patterns import Span
from intentory.text.redaction.person_names import find_names
from intentory.text.wordlists import family_names, given_names, ordinary_words
from intentory.text.wordlists.chat import listed_roles

PLACEHOLDER = re.compile("<(?:name|address|number|link|email)>")
_NO_WORD = bytes(
    c if chr(c) in "abcdefghijklmnopqrstuvwxyz0123456789@/=" else 32 for c in range(256)
)
_ID = re.compile(r"[ ,]+(?!19\d\d|20[0-3]\d)(\d{4})\b")
_SURNAME_SIGN = re.compile(r"[^.!?] +[A-Z][a-z]|[Cc]all me")  # without one, "cash" is only a word
# Ordinary words that lead to a private detail, or are part of one.
_CUE_WORDS = f"""
    name names surname mr mrs mister prof dr ms dot self username password passcode live promised
    told assured {SURE_STREETS} {SPOKEN_DIGITS}
"""


def redact(text: str, keep: Iterable[Span] = ()) -> str:
    """The text with a placeholder, such as <name>, for each private detail outside `keep`."""
    for start, end, placeholder in reversed(private_spans(text, keep)):
        text = text[:start] + placeholder + text[end:]
    return text


def redact_all(texts: Iterable[str]) -> list[str]:
    return list(map(redact, texts))


def private_spans(text: str, keep: Iterable[Span] = ()) -> list[tuple[int, int, str]]:
    """Start, end and placeholder of each private detail, from left to right and apart."""
    if _is_plain(text):
        return []
    keep = list(keep)
    spans = [
        (start, end, placeholder)
        for whole, placeholder in _details(text)
        for start, end in _outside(whole, keep, text)
    ]
    merged: list[tuple[int, int, str]] = []
    for start, end, placeholder in sorted(spans, key=lambda span: (span[0], -span[1])):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), merged[-1][2]
        else:
            merged.append((start, end, placeholder))
    return merged


def shown(texts: Sequence[str], count: int) -> list[str]:
    """Up to `count` of the texts for a report, redacted. Those known to be harmless come first."""
    harmless: list[str] = []
    others: list[str] = []
    for text in texts:
        (harmless if is_harmless(text) else others).append(text)
        if len(harmless) == count:
            break
    return list(dict.fromkeys([*harmless, *map(redact, others[: 2 * count])]))[:count]


def is_harmless(text: str) -> bool:
    """Whether a text has only words of the dictionary, numbers under 100 and no private detail."""
    words = re.findall(r"\d{3,}|[^\W\d\u2e80-\uffff]+", re.sub("['’]s?", "", fold(text)))
    known = all(word in ordinary_words() or word in listed_roles() for word in words)
    return known and not private_spans(text)


@lru_cache(2**15)  # training asks about each example several times
def _details(text: str) -> tuple[tuple[Span, str], ...]:
    folded = fold(text)
    names = [*find_chinese_names(folded), *find_names(text, folded)]
    found: dict[str, Iterable[Span]] = {
        "<link>": find_link_tokens(folded),
        "<email>": find_emails(folded),
        "<address>": find_addresses(folded),
        "<number>": [*find_numbers(folded), *_after(names, folded)],
        "<name>": names,
    }
    return tuple((span, placeholder) for placeholder, spans in found.items() for span in spans)


def _after(names: list[Span], folded: str) -> list[Span]:
    """The numbers that follow a name, as an id does."""
    return [number.span(1) for _, end in names if (number := _ID.match(folded, end))]


def _outside(span: Span, keep: list[Span], text: str) -> list[Span]:
    """The parts of a span that are not to be kept, without spaces at their ends."""
    parts = [span]
    for first, last in keep:
        cut = [part for a, b in parts for part in ((a, min(b, first)), (max(a, last), b))]
        parts = [(a, b) for a, b in cut if any(map(str.isalnum, text[a:b]))]
    return [(a + text[a:b].startswith(" "), b - text[a:b].endswith(" ")) for a, b in parts]


def _is_plain(text: str) -> bool:
    """A quick way to rule out most texts: all their words are ones that no detail is made of."""
    lower = text.lower()
    if not text.isascii() or "will's" in lower:  # a name that is otherwise an everyday word
        return False
    plain = _plain_words(bool(_SURNAME_SIGN.search(text)))
    return plain.issuperset(lower.encode().translate(_NO_WORD).split())


@cache
def _plain_words(surnames: bool) -> frozenset[bytes]:
    names = given_names() | family_names() if surnames else given_names()
    words = (ordinary_words() - names) | listed_roles().keys()
    words |= {"t", "m", "d", "ll", "ve", "re", "don", "didn", "doesn", "isn", "hasn"}
    return frozenset(map(str.encode, words - set(_CUE_WORDS.split())))
