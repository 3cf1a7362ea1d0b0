"""A text as redaction sees it: its language, its cues, and the class of each word."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from intentory.text.characters import HAN, fold
from intentory.text.redaction.cues import PLACEHOLDER, Cue, find_cues, listed
from intentory.text.redaction.dictionary import WordClass, class_of, class_of_chinese
from intentory.text.redaction.frequencies import ENGLISH, frequency, is_rare, language_of
from intentory.text.tokens import MARKS
from intentory.text.wordlists import world_names

LONGEST_PIECE = 8  # characters, in a script that has no spaces
_KANA, _HANGUL = "\u3040-\u30ff", "\uac00-\ud7af"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
_UNSPACED = f"{_KANA}\u3400-\u9fff{_HANGUL}{_SOUTHEAST_ASIAN}"
_SPACED = rf"[^\W_{_UNSPACED}](?:[^\W_{_UNSPACED}]|[{MARKS}])*"
_RUN = re.compile(rf"([{_UNSPACED}]+)|{_SPACED}")
UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_JAPANESE, _KOREAN = re.compile(f"[{_KANA}]"), re.compile(f"[{_HANGUL}]")
ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_SHORT_NUMBER = 3  # digits
_HIRAGANA = re.compile("[\u3040-\u309f]")
_WORD_ALONE, _SYLLABLE_ALONE = 5, 5.5  # frequencies; rarer hiragana by themselves spell a name
UNCERTAIN = WordClass.UNKNOWN, WordClass.LIKELY_NAME  # hidden unless the log vouches for them

# Each language of a text, and whether its dictionary is worth the time that it takes to load.
_Languages: TypeAlias = tuple[tuple[str, bool], ...]


class Word(NamedTuple):
    start: int
    end: int
    key: str  # in lower case
    word_class: WordClass


class Analysis(NamedTuple):
    text: str
    languages: list[str]
    words: list[Word]
    cues: tuple[Cue, ...]
    cued: dict[str, set[int]]  # the characters that the cues of each kind cover

    def is_cued(self, word: Word, *kinds: str) -> bool:
        return any(not self.cued[kind].isdisjoint(range(word.start, word.end)) for kind in kinds)


@lru_cache(2**15)  # training asks about each example several times
def has_plain_words(text: str) -> bool:
    """A quick way to rule out most texts: only a cue could make their English words private."""
    if not text.isascii():
        return False
    first, _, rest = text.partition(" ")
    if first.lower() in listed("stop"):  # its capital says nothing
        text = f"{first.lower()} {rest}"
    words = ASCII_WORD.findall(text)
    return all(
        _is_plain_word(word) or _is_no_name_before(word, following)
        for word, following in pairwise([*words, "a"])
    )


@lru_cache(2**16)
def _is_plain_word(written: str) -> bool:
    """Whether it is ordinary, or else cannot start a name."""
    word = written.lower()
    found = english_class(word)
    starts_no_name = written == word and (word in listed("stop") or word not in world_names()[0])
    return found is WordClass.ORDINARY or (found is WordClass.AMBIGUOUS and starts_no_name)


def _is_no_name_before(word: str, following: str) -> bool:
    """An everyday word in lower case, such as "cash", is a given name only before a surname."""
    if not word.islower() or is_rare(word, [ENGLISH]) or following.lower() in listed("particle"):
        return False
    if english_class(word) is not WordClass.AMBIGUOUS:
        return False
    return following in listed("stop") or english_class(following.lower()) is WordClass.ORDINARY


def english_class(word: str) -> WordClass:
    return _class_of_spaced(word, ((ENGLISH, True),))


@lru_cache(2**15)
def language_of_text(text: str) -> str | None:
    return language_of(run[0] for run in _RUN.finditer(text.lower()) if not run[1])


def analyse(text: str, main: Sequence[str] | None, shared: Collection[str] = ()) -> Analysis:
    """The `main` languages and the `shared` words are those of the text's log, if it has one."""
    text = PLACEHOLDER.sub(lambda found: "\0" * len(found[0]), text)
    cues, cued = find_cues(text), defaultdict[str, set[int]](set)
    for start, end, kind in cues:
        cued[kind].update(range(start, end))
    languages = dict.fromkeys([ENGLISH, *(main or ())], True)
    if own := language_of_text(text):
        languages.setdefault(own, main is None)  # no dictionary for a log's few stray texts
    words = []
    for word in _words(text, tuple(languages.items()), shared):
        if word.start in cued["perhaps_private"] and is_rare(word.key, languages):
            word = word._replace(word_class=WordClass.UNKNOWN)
        vouched = word.key in shared and word.word_class in UNCERTAIN
        if vouched or cued["harmless"].issuperset(range(word.start, word.end)):
            word = word._replace(word_class=WordClass.ORDINARY)
        words.append(word)
    return Analysis(text, list(languages), words, cues, cued)


def _words(text: str, languages: _Languages, shared: Collection[str]) -> Iterator[Word]:
    folded, japanese = fold(text), bool(_JAPANESE.search(text))
    for run in _RUN.finditer(folded):
        start, end = run.span()
        if not run[1]:
            key = unicodedata.normalize("NFC", run[0])
            yield Word(start, end, key, _class_of_spaced(key, languages))
        elif not japanese and all(map(HAN.match, run[0])):
            import rjieba  # its dictionary takes a moment to load, which English need not wait for

            for key in rjieba.cut(run[0]):
                yield Word(start, start := start + len(key), key, class_of_chinese(key))
        else:
            language = "ko" if _KOREAN.search(run[0]) else "ja"
            yield from _pieces(text, start, end, language, shared)


@lru_cache(2**17)
def _class_of_spaced(key: str, languages: _Languages) -> WordClass:
    if key.isdigit():
        return WordClass.ORDINARY if len(key) <= _SHORT_NUMBER else WordClass.UNKNOWN
    if any(map(str.isdigit, key)):
        return WordClass.UNKNOWN
    return max(class_of(key, *language) for language in languages)


def _pieces(
    text: str, start: int, end: int, language: str, shared: Collection[str]
) -> Iterator[Word]:
    """Without a segmenter: the longest known piece each time, or else one unknown character."""
    follows_word = False
    while start < end:
        for stop in range(min(end, start + LONGEST_PIECE), start, -1):
            piece = text[start:stop]
            found = class_of(piece, language) if stop > start + 1 else WordClass.UNKNOWN
            if found or piece in shared:
                break
        else:  # a character alone is a word's ending, a particle, or part of a name
            is_syllable = bool(_HIRAGANA.match(piece))
            least = _SYLLABLE_ALONE if is_syllable else _WORD_ALONE
            ordinary = (is_syllable and follows_word) or frequency(piece, language) >= least
            found = WordClass.ORDINARY if ordinary else WordClass.UNKNOWN
        yield Word(start, stop, piece, found)
        start, follows_word = stop, len(piece) > 1 or bool(HAN.match(piece))
