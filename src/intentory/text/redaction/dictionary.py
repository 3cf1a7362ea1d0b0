"""Which words of a language are ordinary, by dictionaries, frequency lists and lists of names.

A dictionary leaves out most names, and a frequency list does not. So a frequency list vouches only
for the most frequent words, such as brands and cities.
Frequencies are on the Zipf scale: 3 is once in a million words, and 4 ten times as often.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache, lru_cache

from intentory.languages import INSTALLED
from intentory.text.redaction.cues import listed
from intentory.text.wordlists import (
    family_names,
    given_names,
    ordinary_words,
    place_words,
    plain,
    world_names,
)

ENGLISH = "en"  # every log has some
_EVERYDAY = 4.5  # a word this frequent is far more often itself than a name
_FREQUENT, _FREQUENT_IN_ENGLISH = 4.0, 3.5
_ABOVE_GIVEN_NAMES, _ABOVE_SURNAMES = 5.3, 4.9  # "Peter" and "Müller" are just below, in German
_ORDINARY_LISTS = "ordinary", "stop", "password", "pin", "title"
_FREQUENT_CHARACTER = 3.3  # standing alone
_EVIDENCE = 6  # bytes of foreign words; any two or three letters are a word somewhere
_SHORTEST_PART, _LONGEST = 4, 40  # letters of a compound


class WordClass(IntEnum):
    UNKNOWN = 0
    NAME = 1  # a given name, and in no dictionary
    LIKELY_NAME = 2  # unless the log shows otherwise: a surname may be a brand, or a German noun
    AMBIGUOUS = 3  # an ordinary word and a name: "mark"
    ORDINARY = 4


@lru_cache(2**17)
def class_of(word: str, language: str, with_dictionary: bool = True) -> WordClass:
    """`word` is in lower case, and not Chinese. A dictionary takes a second or more to load."""
    key, frequent = plain(word), frequency(word, language)
    given, family = (key in names for names in world_names())
    name = WordClass.NAME if given else WordClass.LIKELY_NAME
    if language == ENGLISH:
        known = key in ordinary_words() or any(
            {key, word} & listed(each) for each in _ORDINARY_LISTS
        )
        if key in listed("people"):
            return WordClass.NAME
        if given or family:
            return WordClass.AMBIGUOUS if known else name
        known = known or key in place_words() or frequent >= _FREQUENT_IN_ENGLISH
        known = known or (len(key) == 1 and key.isascii())
        return (
            WordClass.ORDINARY
            if known or _is_common(key, _dictionary(ENGLISH))
            else WordClass.UNKNOWN
        )

    entries = _dictionary(language) if with_dictionary else {}
    spellings = {word, _accented(language).get(key, word)}
    common = any(_is_common(each, entries) for each in spellings)
    noun = has_trait(language, "capitalises_nouns") and any(
        each.capitalize() in entries for each in spellings
    )
    if not (given or family):
        known = common or noun or frequent >= _FREQUENT
        if entries and not known:
            known = _has_clitic(word, language) or _is_compound(word, language)
        return WordClass.ORDINARY if known else WordClass.UNKNOWN
    too_frequent = frequent >= (_ABOVE_GIVEN_NAMES if given else _ABOVE_SURNAMES)
    if noun and key not in given_names() and key not in family_names():  # a name only abroad
        too_frequent = frequent >= (_EVERYDAY if given else _FREQUENT)
    if (word.islower() or not given) and (common or too_frequent):
        return WordClass.AMBIGUOUS
    return WordClass.LIKELY_NAME if common or noun else name


def _is_common(word: str, entries: Mapping[str, str]) -> bool:
    """Whether the dictionary has it, and not as a proper name."""
    return not entries.get(word, "A")[0].isupper()


def _has_clitic(word: str, language: str) -> bool:
    """As in "cancelarlo", which dictionaries leave out."""
    endings = INSTALLED.words("privacy", "clitics", language)
    stems = (plain(word.removesuffix(each)) for each in endings if word.endswith(each))
    return any(
        len(stem) > _SHORTEST_PART and _is_common(stem, _dictionary(language)) for stem in stems
    )


def _is_compound(word: str, language: str) -> bool:
    """Ordinary words, of which all but the last may have gained or lost an ending. Surnames are
    often compounds too, but their last part is then a name itself."""
    if not has_trait(language, "writes_compounds") or len(word) > _LONGEST:
        return False

    def starts_compound(part: str) -> bool:
        forms = (each for each in (part, part[:-1], part + "n") if len(each) >= _SHORTEST_PART)
        entries = _dictionary(language)
        known = any(each in entries or each.capitalize() in entries for each in forms)
        return known and plain(part) not in world_names()[0]

    return any(
        frequency(word[at:], language)
        and class_of(word[at:], language) is WordClass.ORDINARY
        and (starts_compound(word[:at]) or _is_compound(word[:at], language))
        for at in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    )


@lru_cache(2**17)
def class_of_chinese(word: str) -> WordClass:
    """The segmenter's dictionary has names too, and marks them, along with some other words."""
    import rjieba

    in_dictionary = rjieba.has_word(word)
    marked = any(tag.startswith("nr") for _, tag in rjieba.tag(word, not in_dictionary))
    surname = not listed("surname").isdisjoint((word[:1], word[:2]))
    frequent = frequency(word, "zh")
    if surname and (not in_dictionary or word in listed("surname")):
        return WordClass.NAME
    if len(word) == 1 and frequent < _FREQUENT_CHARACTER:
        return WordClass.UNKNOWN
    if len(word) == 1:
        return WordClass.AMBIGUOUS if word in listed("surname_or_word") else WordClass.ORDINARY
    if not in_dictionary:  # the segmenter joins characters that stand alone, as in 查下
        if marked or (word[0] in listed("surname_or_word") and word[1:] not in listed("stop")):
            return WordClass.LIKELY_NAME
        alone = min(frequency(character, "zh") for character in word) >= _FREQUENT
        return WordClass.ORDINARY if alone else WordClass.UNKNOWN
    surname = surname or word[0] in listed("surname_or_word")
    if not marked or frequent >= _FREQUENT:
        return WordClass.ORDINARY
    return (
        WordClass.AMBIGUOUS
        if not surname and (frequent or len(word) > 2)
        else WordClass.LIKELY_NAME
    )


def frequency(word: str, language: str) -> float:
    """On the Zipf scale, or 0 if it is under 3."""
    found = _frequencies(language)
    return found.get(word.casefold()) or found.get(_accented(language).get(word, ""), 0)


def is_rare(word: str, languages: Iterable[str]) -> bool:
    languages = ["zh", "ja", "ko"] if word >= "\u2e80" else languages
    return all(frequency(word, language) < _EVERYDAY for language in languages)


def language_of(words: Iterable[str]) -> str | None:
    """The language in which some lower-case words are most frequent, if that is clearly not
    English. Names are no evidence, nor is one word in plain Latin letters."""
    words = {word.casefold() for word in words}
    foreign = {
        word
        for word in words - ordinary_words() - listed("ordinary")
        if len(word) > 1 and not word.isdigit()
    }
    if len(foreign) < 2 and all(map(str.isascii, words)):
        return None
    scores: dict[str, float] = defaultdict(float)
    for word in sorted(words):
        for language, frequent in _frequent_words().get(word, ()):
            scores[language] += frequent - 2
    best = max(scores, key=scores.__getitem__, default=ENGLISH)
    known = {word for word in words if best in dict(_frequent_words().get(word, ()))}
    evidence = [w for w in known & foreign if not any(plain(w) in names for names in world_names())]
    letters = "".join(evidence)
    enough = len(letters.encode()) >= _EVIDENCE and (len(evidence) > 1 or not letters.isascii())
    enough = enough and 3 * len(known) >= len(words)
    return best if enough and scores[best] >= scores[ENGLISH] + 2 else None


def main_languages(found: Iterable[str | None], texts: int) -> list[str]:
    """Of the languages of a log's texts, those that are too common to be mistakes."""
    counts = Counter(filter(None, found))
    least = max(2, texts / 50, max(counts.values(), default=0) / 10)
    return sorted(language for language, count in counts.items() if count >= least)


def has_trait(language: str, trait: str) -> bool:
    return bool(INSTALLED.tables("privacy").get(language, {}).get(trait))


@cache
def _frequencies(language: str) -> dict[str, float]:
    return dict(_frequency_list(language, 3))


@cache
def _accented(language: str) -> dict[str, str]:
    """The most frequent spelling of each word that people may type without its accents."""
    words = reversed([word for word in _frequencies(language) if not word.isascii()])
    return {plain(word): unicodedata.normalize("NFC", word) for word in words}


@cache
def _frequent_words() -> dict[str, list[tuple[str, float]]]:
    import wordfreq

    found = defaultdict(list)
    for language in sorted(wordfreq.available_languages("small")):
        entries = _frequency_list(language, _FREQUENT)
        latin = sum(plain(word).isascii() for word, _ in entries[:50]) > 25
        for word, frequent in entries:
            if latin or not word.isascii():
                found[word].append((language, frequent))
    return dict(found)


def _frequency_list(language: str, least: float) -> list[tuple[str, float]]:
    import wordfreq  # its own look-ups would keep every language's list, and need MeCab for some

    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[language])
    return [
        (w, 9 - at / 100) for at, band in enumerate(bands[: int(901 - 100 * least)]) for w in band
    ]


@cache
def _dictionary(language: str) -> Mapping[str, str]:
    """Each form of a word, and its lemma."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory, dictionary_factory

    code = {"fil": "tl", "sh": "hbs"}.get(language, language)
    known = code in dictionary_factory.SUPPORTED_LANGUAGES
    return StreamDictionaryFactory().get_dictionary(code) if known else {}
