"""How frequent a word is in each language, by wordfreq's lists, and so which language a text is in.

Frequencies are on the Zipf scale: 3 is once in a million words, and 4 ten times as often.
"""

import gzip
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path

import msgpack

from intentory.text.redaction.cues import listed
from intentory.text.wordlists import ordinary_words, plain, world_names

ENGLISH = "en"  # every log has some
FREQUENT = 4.0
EVERYDAY = 4.5  # a word this frequent is far more often itself than a name
_RARE = 3.0
_EVIDENCE = 6  # bytes of foreign words; any two or three letters are a word somewhere


def frequency(word: str, language: str) -> float:
    """0 if it is under 3."""
    found = _frequencies(language, _RARE)
    return found.get(word.casefold()) or found.get(with_accents(word, language), 0)


def with_accents(word: str, language: str) -> str:
    """The most frequent spelling of a word that may have been typed without its accents, or ""."""
    return _accented(language).get(word, "")


def is_rare(word: str, languages: Iterable[str]) -> bool:
    languages = ["zh", "ja", "ko"] if word >= "\u2e80" else languages
    return all(frequency(word, language) < EVERYDAY for language in languages)


def language_of(words: Iterable[str]) -> str | None:
    """The language in which some lower-case words are most frequent, if that is clearly not
    English. Names are no evidence, nor is one word in plain Latin letters."""
    words = {word.casefold() for word in words}
    foreign = {
        word
        for word in words - ordinary_words() - listed("ordinary")
        if len(word) > 1 and not word.isdigit()
        if not any(plain(word) in names for names in world_names())
    }
    if not _is_evidence(foreign):  # so most English logs never load the other languages
        return None
    if not _is_evidence(set(filter(_frequent_in, foreign))):  # typos, codes and products
        return None
    scores = defaultdict[str, float](float)
    for word in sorted(words):
        for language, frequent in _frequent_in(word).items():
            scores[language] += frequent - 2
    best = max(scores, key=scores.__getitem__)
    known = {word for word in words if best in _frequent_in(word)}
    enough = _is_evidence(known & foreign) and 3 * len(known) >= len(words)
    return best if enough and scores[best] >= scores[ENGLISH] + 2 else None


def main_languages(found: Iterable[str | None], texts: int) -> list[str]:
    """Of the languages of a log's texts, those that are too common to be mistakes."""
    counts = Counter(filter(None, found))
    least = max(2, texts / 50, max(counts.values(), default=0) / 10)
    return sorted(language for language, count in counts.items() if count >= least)


def _is_evidence(words: set[str]) -> bool:
    letters = "".join(words)
    return len(letters.encode()) >= _EVIDENCE and (len(words) > 1 or not letters.isascii())


@cache
def _accented(language: str) -> dict[str, str]:
    words = [word for word in _frequencies(language, _RARE) if not word.isascii()]
    return {plain(word): unicodedata.normalize("NFC", word) for word in reversed(words)}


@lru_cache(2**16)
def _frequent_in(word: str) -> dict[str, float]:
    return {language: each[word] for language, each in _frequent_words().items() if word in each}


@cache
def _frequent_words() -> dict[str, dict[str, float]]:
    """By language. One that has another script loses the English words that it borrows."""
    found = {}
    for language in _files():
        words = _frequencies(language, FREQUENT)
        if sum(plain(word).isascii() for word in islice(words, 50)) <= 25:
            words = {word: each for word, each in words.items() if not word.isascii()}
        found[language] = words
    return found


@cache
def _frequencies(language: str, least: float) -> dict[str, float]:
    """A file is an array: a header, then the words at each step of 0.01 down from 9. Reading only
    its start is many times faster than importing wordfreq, which unpacks all."""
    with gzip.open(_files()[language]) as file:
        entries = msgpack.Unpacker(file)
        entries.read_array_header()
        steps = islice(entries, 1, int(902 - 100 * least))
        return {word: 9 - at / 100 for at, words in enumerate(steps) for word in words}


@cache
def _files() -> dict[str, Path]:
    folder = Path(str(distribution("wordfreq").locate_file("wordfreq/data")))
    return {
        file.name.removeprefix("small_").partition(".")[0]: file
        for file in sorted(folder.glob("small_*.msgpack.gz"))
    }
