"""The sentences that a log repeats whatever the request is: its own footers and headers."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from intentory.text.characters import fold
from intentory.text.footers import sentences
from intentory.text.terms import Vocabulary, document_frequencies, idf, tf_idf
from intentory.text.tokens import TOKEN

_DIGITS = re.compile(r"\d+")
_FEWEST, _LEAST_SHARE = 10, 0.005  # of the distinct texts
_FEWEST_TOKENS = 3
_MOST_ALIKE = 1.5  # times the likeness of any two messages; those of one intent have 3 or more


def find_repeats(texts: Sequence[str]) -> list[int]:
    """Checksums of such sentences, which may hold a name and so are not kept themselves.

    A request is repeated too, but what is written beside it is then about one thing.
    """
    messages = sorted({tuple(_key(s[0]) for s in sentences(fold(text))) for text in texts})
    counts = Counter(key for message in messages if len(message) > 1 for key in set(message))
    least = max(_FEWEST, _LEAST_SHARE * len(messages))
    common = {k for k, n in counts.items() if n >= least and len(k.split()) >= _FEWEST_TOKENS}
    if not common:
        return []
    bodies: dict[str, int] = {}
    carriers = defaultdict(set)
    for message in messages:
        if body := " ".join(key for key in message if key not in common):
            row = bodies.setdefault(body, len(bodies))
            for key in common.intersection(message):
                carriers[key].add(row)
    words = [body.split() for body in bodies]
    occurrences = Vocabulary.of(words).counts(words)
    vectors = tf_idf(occurrences, idf(document_frequencies(occurrences), len(words) + 1))

    def likeness(rows: Collection[int]) -> float:
        """The mean cosine of all pairs."""
        total = vectors[np.array(sorted(rows), int)].sum(axis=0)
        return float(total @ total - len(rows)) / max(len(rows) * (len(rows) - 1), 1)

    limit = _MOST_ALIKE * likeness(range(len(words)))
    found = (
        key for key, rows in carriers.items() if len(rows) >= least and likeness(rows) <= limit
    )
    return sorted(map(_checksum, found))


def without_repeats(text: str, repeats: Collection[int]) -> str:
    for sentence in reversed(sentences(fold(text))):
        if _checksum(_key(sentence[0])) in repeats:
            text = text[: sentence.start()] + text[sentence.end() :]
    return text


def _key(sentence: str) -> str:
    """Its words, with all numbers alike."""
    return " ".join(TOKEN.findall(_DIGITS.sub("0", sentence)))


def _checksum(key: str) -> int:
    return zlib.crc32(key.encode(errors="surrogatepass"))
