"""What a log shows to be ordinary: its languages, and the words that unrelated queries share."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, Self

from intentory.storage.parts import schema
from intentory.text.redaction.analysis import (
    ASCII_WORD,
    LONGEST_PIECE,
    UNCERTAIN,
    UNSPACED_RUN,
    analyse,
    english_class,
    has_plain_words,
    language_of_text,
)
from intentory.text.redaction.cues import SURE_KINDS
from intentory.text.redaction.dictionary import WordClass
from intentory.text.redaction.frequencies import main_languages

_SAMPLE, _LONGEST = 20_000, 500  # texts, and characters of each
_FOR_LANGUAGES = 1_000  # texts
_UNRELATED = 5  # queries
_MOST_CUED = 0.1  # of a word's uses, since a cue can be wrong
_MOST_DIGITS = 4  # as in a product's name; an id has more


@dataclass(frozen=True)
class Corpus:
    SCHEMA = schema("words", "languages")

    words: tuple[str, ...] = ()  # that no dictionary vouches for
    languages: tuple[str, ...] = ()  # beside English

    def __post_init__(self) -> None:
        for name in self.SCHEMA:  # JSON gives lists
            object.__setattr__(self, name, tuple(getattr(self, name)))

    def __hash__(self) -> int:
        return hash(self.word_set)

    def __or__(self, other: Self) -> Self:
        words, languages = {*self.words, *other.words}, {*self.languages, *other.languages}
        return type(self)(tuple(sorted(words)), tuple(sorted(languages)))

    @cached_property
    def word_set(self) -> frozenset[str]:
        return frozenset(self.words)

    @classmethod
    def of(cls, texts: Iterable[str], labels: Iterable[str] = ()) -> Self:
        """`labels` are shown anyway, as the names of intents are, so their words count too.

        Queries are unrelated if a word has different neighbours in them, on both sides. So a full
        name or a signature counts once, however often a person repeats it.
        """
        distinct = sorted({text[:_LONGEST] for text in texts})
        sample = distinct[:: len(distinct) // (_SAMPLE + 1) + 1]
        few = sample[:: len(sample) // (_FOR_LANGUAGES + 1) + 1]
        found = (language_of_text(text) for text in few if not has_plain_words(text))
        languages = tuple(main_languages(found, len(few)))
        uses, cued = Counter[str](), Counter[str]()
        neighbours = defaultdict[str, list[tuple[str, str]]](list)
        for text in _with_candidates(sample):
            for word, (before, after, is_cued) in _uses(text, languages).items():
                uses[word] += 1
                cued[word] += is_cued
                seen = neighbours[word]
                # Many requests start with the same word, but a signature ends them.
                related = any(before == b != "" or after == a for b, a in seen)
                if len(seen) < _UNRELATED and not related:
                    seen.append((before, after))
        shared = (word for word in uses if len(neighbours[word]) >= _UNRELATED)
        words = {word for word in shared if cued[word] <= _MOST_CUED * uses[word]}
        for label in set(labels):
            words.update(word for word, use in _uses(label, languages).items() if not use.is_cued)
        return cls(tuple(sorted(words)), languages)


def _with_candidates(texts: list[str]) -> list[str]:
    """Analysing is slow, and most texts have no word that both recurs and needs vouching for."""
    words = [set(ASCII_WORD.findall(text.lower())) for text in texts]
    counts = Counter(chain.from_iterable(words))
    recurring = (word for word, count in counts.items() if count >= _UNRELATED)
    candidates = {word for word in recurring if english_class(word) < WordClass.AMBIGUOUS}
    pairs = zip(texts, words, strict=True)
    return [text for text, own in pairs if own & candidates or not text.isascii()]


class _Use(NamedTuple):
    before: str
    after: str
    is_cued: bool


@lru_cache(2**15)  # training makes a corpus of the same examples several times
def _uses(text: str, languages: tuple[str, ...]) -> dict[str, _Use]:
    """The last use of each word that is shown only if the log vouches for it."""
    analysis, uses = analyse(text, languages), {}
    keys, text = ["", *(word.key for word in analysis.words), ""], analysis.text
    for at, word in enumerate(analysis.words):
        start, _, key, word_class = word
        if word_class not in UNCERTAIN or sum(map(str.isdigit, key)) > _MOST_DIGITS:
            continue
        is_cued = analysis.is_cued(word, *SURE_KINDS)
        is_cued |= at > 0 and analysis.words[at - 1].word_class is WordClass.NAME
        uses[key] = _Use(keys[at], keys[at + 2], is_cued)
        # In a script with no spaces and no segmenter, any piece that starts here may be a word.
        if len(key) == 1 and (run := UNSPACED_RUN.match(text, start, start + LONGEST_PIECE)):
            for stop in range(start + 2, run.end() + 1):
                uses[text[start:stop]] = _Use(text[:start][-2:], text[stop : stop + 2], is_cued)
    return uses
