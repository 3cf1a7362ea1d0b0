"""Parting values that stand side by side with nothing between them, as in "ham olives"."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from intentory.entities.examples import Example
from intentory.text.characters import fold
from intentory.text.tokens import TOKEN

_REPEATED = 0.5  # the share of a type's spans with a value that recurs, if its values are few
_MOST_TOKENS = 24


def separable_values(examples: Sequence[Example]) -> dict[str, list[int]]:
    """Hashes of the values of each type that comes in lists or has few values, unless some value
    of it is made of others, as a playlist "chill rock" is. No value with a digit is kept."""
    values, listed = defaultdict[str, list[str]](list), set[str]()
    for text, _, spans in examples:
        times = Counter((span.type, span.role) for span in spans)
        listed.update(kind for (kind, _), count in times.items() if count > 1)
        for span in spans:
            values[span.type].append(text[span.start : span.end])
    found = {}
    for kind, each in sorted(values.items()):
        words = (value for value in each if not any(map(str.isdigit, value)))
        counts = Counter(_hashed(TOKEN.findall(fold(value))) for value in words)
        few = sum(count for count in counts.values() if count > 1) >= _REPEATED * len(each)
        if (few or kind in listed) and not any(_divided(value, counts) for value in set(each)):
            found[kind] = sorted(counts)
    return found


def values_in(written: str, known: Container[int]) -> list[tuple[int, int]]:
    """The spans of the known values that make up a text, or else the whole of it."""
    is_known = _hashed(TOKEN.findall(fold(written))) in known
    return (not is_known and _divided(written, known)) or [(0, len(written))]


def _divided(written: str, known: Container[int]) -> list[tuple[int, int]]:
    """The fewest known values, but two or more, that make up a text."""
    tokens = list(TOKEN.finditer(fold(written)))
    if len(tokens) > _MOST_TOKENS:
        return []
    ways: dict[int, list[tuple[int, int]]] = {0: []}  # by the number of tokens that they cover
    for last in range(1, len(tokens) + 1):
        options = [
            [*way, (tokens[first].start(), tokens[last - 1].end())]
            for first, way in ways.items()
            if last - first < len(tokens) and _hashed([t[0] for t in tokens[first:last]]) in known
        ]
        if options:
            ways[last] = min(options, key=len)
    return ways.get(len(tokens), [])


def _hashed(words: list[str]) -> int:
    return zlib.crc32(" ".join(words).encode(errors="surrogatepass"))
