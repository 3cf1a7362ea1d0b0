"""What a log repeats whatever the request is: its own footers and headers.

A repeat is a whole sentence, or a long run of words at the start or end of one. It may hold a name,
so only its size and checksum are kept, as one number.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from intentory.text.characters import fold
from intentory.text.requests.footers import sentences
from intentory.text.spans import blank
from intentory.text.terms import Vocabulary, document_frequencies, idf, tf_idf
from intentory.text.tokens import TOKEN

Run: TypeAlias = tuple[str, ...]

_DIGITS = re.compile(r"\d+")
_FEWEST, _LEAST_SHARE = 10, 0.005  # of the distinct texts
_FEWEST_TOKENS = 3  # of a sentence
_FEWEST_BYTES = 30  # of a part of one: about six words, or ten Chinese characters
_SAME_RUN = 0.9  # if this share of a run's uses go on alike, the longer run is the repeat
_SHORTEST_REQUEST = 4  # tokens on average; shorter texts beside a repeat are a template's values
_MOST_ALIKE = 1.5  # times the mean cosine of all messages; those of one intent have 3 or more


class Repeats:
    def __init__(self, codes: Iterable[int]) -> None:
        self._codes = frozenset(codes)
        self._sizes = sorted({code >> 32 for code in self._codes}, reverse=True)

    def blanked(self, text: str) -> str:
        """With spaces for the repeats."""
        folded, spans = fold(text), []
        for sentence in sentences(folded):
            start, end = sentence.span()
            first, last, found = self.own_words(_run(sentence[0]))
            if first == last:
                spans.append((start, end))
            elif found:
                tokens = list(TOKEN.finditer(folded, start, end))
                until = tokens[last - 1].end() if last < len(tokens) else end
                spans += [(start, tokens[first].start()), (until, end)]
        return blank(text, spans)

    def own_words(self, run: Run) -> tuple[int, int, list[int]]:
        """Where a sentence's own words start and end, and the repeats before and after them."""
        first, last, found = 0, len(run), list[int]()
        for size in self._sizes:
            if size <= last - first and (code := _code(run[last - size : last])) in self._codes:
                last, found = last - size, [*found, code]
            if size <= last - first and (code := _code(run[first : first + size])) in self._codes:
                first, found = first + size, [*found, code]
        return first, last, found


def find_repeats(texts: Sequence[str]) -> list[int]:
    """The codes of the runs that many texts share, where the rest of those texts is varied.

    A common request is repeated too, but what is written beside it is all about one thing.
    """
    messages = sorted({tuple(_run(s[0]) for s in sentences(fold(text))) for text in texts})
    least = max(_FEWEST, _LEAST_SHARE * len(messages))
    if not (common := _common_runs(messages, least)):
        return []
    repeats, bodies, rows_with = Repeats(map(_code, common)), dict[Run, int](), defaultdict(set)
    for message in messages:
        parts = [(run, *repeats.own_words(run)) for run in message]
        if body := tuple(word for run, first, last, _ in parts for word in run[first:last]):
            row = bodies.setdefault(body, len(bodies))
            for code in (code for *_, codes in parts for code in codes):
                rows_with[code].add(row)
    counts = Vocabulary.of(bodies).counts(list(bodies))
    vectors = tf_idf(counts, idf(document_frequencies(counts), len(bodies) + 1))
    sizes = counts.sum(axis=1)

    def mean_cosine(rows: Collection[int]) -> float:
        """Of all pairs."""
        total = vectors[np.array(sorted(rows), int)].sum(axis=0)
        return float(total @ total - len(rows)) / max(len(rows) * (len(rows) - 1), 1)

    limit = _MOST_ALIKE * mean_cosine(range(len(bodies)))
    return sorted(
        code
        for code, rows in rows_with.items()
        if len(rows) >= least
        and sizes[list(rows)].mean() >= _SHORTEST_REQUEST
        and mean_cosine(rows) <= limit
    )


def _common_runs(messages: list[tuple[Run, ...]], least: float) -> set[Run]:
    whole = Counter(run for message in messages if len(message) > 1 for run in set(message))
    runs = [run for message in messages for run in message]
    ends = [run[::-1] for run in _common_starts([run[::-1] for run in runs], least)]
    often = [run for run, count in whole.items() if count >= least and len(run) >= _FEWEST_TOKENS]
    return {*often, *_common_starts(runs, least), *ends}


def _common_starts(runs: list[Run], least: float) -> list[Run]:
    """The long starts that many runs share, each up to where they first end or differ."""
    by_start = defaultdict(list)
    for run in runs:
        by_start[" ".join(run).encode()[:_FEWEST_BYTES]].append(run)
    found, waiting = [], [(0, alike) for alike in by_start.values() if len(alike) >= least]
    while waiting:
        size, alike = waiting.pop()
        by_next = defaultdict(list)
        for run in alike:
            if len(run) > size:
                by_next[run[size]].append(run)
        start = alike[0][:size]
        diverge = max(map(len, by_next.values()), default=0) < _SAME_RUN * len(alike)
        if diverge and len(" ".join(start).encode()) >= _FEWEST_BYTES:
            found.append(start)
        else:
            waiting += [(size + 1, group) for group in by_next.values() if len(group) >= least]
    return found


def _run(sentence: str) -> Run:
    """Its words, with all numbers alike."""
    return tuple(TOKEN.findall(_DIGITS.sub("0", sentence)))


def _code(run: Run) -> int:
    return len(run) << 32 | zlib.crc32(" ".join(run).encode(errors="surrogatepass"))
