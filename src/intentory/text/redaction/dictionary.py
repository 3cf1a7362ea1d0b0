"""Which words of a language are ordinary, by dictionaries, frequency lists and lists of names.

A dictionary leaves out most names, and a frequency list does not. So a frequency list vouches only
for the most frequent words, such as brands and cities.
"""

from collections.abc import Mapping
from enum import IntEnum
from functools import cache, lru_cache

from intentory.languages import INSTALLED
from intentory.text.redaction.cues import listed
from intentory.text.redaction.frequencies import (
    ENGLISH,
    EVERYDAY,
    FREQUENT,
    frequency,
    with_accents,
)
from intentory.text.wordlists import (
    family_names,
    given_names,
    ordinary_words,
    place_words,
    plain,
    world_names,
)

_FREQUENT_IN_ENGLISH = 3.5  # on the Zipf scale, like those below
_ABOVE_GIVEN_NAMES, _ABOVE_SURNAMES = 5.3, 4.9  # "Peter" and "Müller" are just below, in German
_ORDINARY_LISTS = "ordinary", "stop", "password", "pin", "title"
_FREQUENT_CHARACTER = 3.3  # standing alone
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
    if language == ENGLISH:
        return _class_of_english(word)
    key, frequent = plain(word), frequency(word, language)
    given, family = (key in names for names in world_names())
    entries = _dictionary(language) if with_dictionary else {}
    spellings = {word, with_accents(key, language) or word}
    common = any(_is_common(each, entries) for each in spellings)
    noun = has_trait(language, "capitalises_nouns") and any(
        each.capitalize() in entries for each in spellings
    )
    if not (given or family):
        known = common or noun or frequent >= FREQUENT
        if entries and not known:
            known = _has_clitic(word, language) or _is_compound(word, language)
        return WordClass.ORDINARY if known else WordClass.UNKNOWN
    too_frequent = frequent >= (_ABOVE_GIVEN_NAMES if given else _ABOVE_SURNAMES)
    if noun and key not in given_names() and key not in family_names():  # a name only abroad
        too_frequent = frequent >= (EVERYDAY if given else FREQUENT)
    if (word.islower() or not given) and (common or too_frequent):
        return WordClass.AMBIGUOUS
    return WordClass.NAME if given and not (common or noun) else WordClass.LIKELY_NAME


def _class_of_english(word: str) -> WordClass:
    key = plain(word)
    given, family = (key in names for names in world_names())
    known = key in ordinary_words() or any({key, word} & listed(each) for each in _ORDINARY_LISTS)
    if key in listed("people") or (given and not known):
        return WordClass.NAME
    if given or family:
        return WordClass.AMBIGUOUS if known else WordClass.LIKELY_NAME
    is_ordinary = (
        known
        or key in place_words()
        or (len(key) == 1 and key.isascii())
        or frequency(word, ENGLISH) >= _FREQUENT_IN_ENGLISH
        or _is_common(key, _dictionary(ENGLISH))
    )
    return WordClass.ORDINARY if is_ordinary else WordClass.UNKNOWN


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
    tagged_as_name = any(tag.startswith("nr") for _, tag in rjieba.tag(word, not in_dictionary))
    surname = not listed("surname").isdisjoint((word[:1], word[:2]))
    frequent = frequency(word, "zh")
    if surname and (not in_dictionary or word in listed("surname")):
        return WordClass.NAME
    if len(word) == 1 and frequent < _FREQUENT_CHARACTER:
        return WordClass.UNKNOWN
    if len(word) == 1:
        return WordClass.AMBIGUOUS if word in listed("surname_or_word") else WordClass.ORDINARY
    if not in_dictionary:  # the segmenter joins characters that stand alone, as in 查下
        may_be_name = word[0] in listed("surname_or_word") and word[1:] not in listed("stop")
        if tagged_as_name or may_be_name:
            return WordClass.LIKELY_NAME
        alone = min(frequency(character, "zh") for character in word) >= FREQUENT
        return WordClass.ORDINARY if alone else WordClass.UNKNOWN
    if not tagged_as_name or frequent >= FREQUENT:
        return WordClass.ORDINARY
    if surname or word[0] in listed("surname_or_word"):
        return WordClass.LIKELY_NAME
    return WordClass.AMBIGUOUS if frequent or len(word) > 2 else WordClass.LIKELY_NAME


def has_trait(language: str, trait: str) -> bool:
    return bool(INSTALLED.tables("privacy").get(language, {}).get(trait))


@cache
def _dictionary(language: str) -> Mapping[str, str]:
    """Each form of a word, and its lemma."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory, dictionary_factory

    code = {"fil": "tl", "sh": "hbs"}.get(language, language)
    known = code in dictionary_factory.SUPPORTED_LANGUAGES
    return StreamDictionaryFactory().get_dictionary(code) if known else {}
