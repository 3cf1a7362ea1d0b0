"""Finding people's names in Latin letters, by the words around them and by lists of names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from intentory.text.lookup.names import name_key
from intentory.text.redaction.patterns import Span
from intentory.text.wordlists import (
    common_words,
    family_names,
    given_names,
    ordinary_words,
    proper_nouns,
)
from intentory.text.wordlists.chat import listed_roles
from intentory.text.wordlists.stopwords import STOPWORDS

_WORD = re.compile(
    r"(?<![<\w])[^\W\d_\u2e80-\uffff]+(?:['’-](?!s\b)[^\W\d_\u2e80-\uffff]+)*(?![\w>])"
)
# What may stand before a name, from the surest sign to the least sure.
_NAMING = re.compile(
    r"(?:(?:^|[,.] |\b(?:my|his|her|the|and|yes|hi|ok|full|first|last|maiden|holder|customer) |'s )"
    r"(?:sur)?name(?: is| was| to| of|'?s)?|\bname ?[:=]|\bmy self|\bunder the name|\bcall me"
    r"|\bme llamo|\bmera naam|\bm'appelle|\b(?:mr|mrs|mister|prof)\.?|\b(?:ms|dr)\.)[ :=-]*$"
)
_INTRODUCING = re.compile(
    r"\b(?:i am|i'?m|this is|it'?s|myself|hi|hello|hey|dear|thanks|thank you|bye|regards|sincerely"
    r"|wife|husband|son|daughter|mother|father|mom|mum|dad|brother|sister|friend|partner|colleague"
    r"|agent|ms|miss|dr|name|named|tell|text|call|pay|ask|email"
    r"|contact|message|remind|attn|(?:is|was|it's|booked|booking|reservation) under)[ ,:\n]+$"
)
_PREPOSITION = re.compile(r"\b(?:to|for|with|from) $")
_RECIPIENT = re.compile(
    r"\b(?:(?:sen[dt]|transfer|pay|paid)\b.{0,30} to|(?:speak|talk)\b.{0,30} (?:to|with)) $"
)
# What may follow a name.
_OF_A_PERSON = re.compile(
    r"['’]s (?:account|appointment|booking|reservation|card|order|ticket|prescription"
    r"|membership|policy|passport|phone|number|address|e-?mail|name|birthday|results|seat)"
    r"| (?:promised|told|assured) (?:me|us)\b"
)
_DETERMINER = re.compile(r"\b(?:an?|the|my|your|our|his|her|their) $")
_SPEAKING = re.compile(r" (?:here|speaking)\b")
# Places and brands that are named after a person, and what else only looks like one.
_NO_PERSON = re.compile(
    r"\b(?:(?:to|in|from|or|and|near) (?:san|s[aã]o|santa|saint) \w+"
    r"|do you (?:sell|stock) \w+(?: \w+)?|ralph lauren|tommy hilfiger|calvin klein|hugo boss"
    r"|michael kors|louis vuitton|kate spade|marc jacobs|ted baker|john deere|jack daniel"
    r"|charles schwab|morgan stanley|ben (?:and|&) jerry'?s)|(?<=call me )(?:back|soon|right|early)"
)
_SUFFIX = re.compile(r"(?:ed|ing|ous|ly|ble|ful|ive|tion|ment)$")
_SURNAME = re.compile(r"..(?:sk[iya]|[oe]va?|enko|vi[ct]h?|czyk|sson|qvist|poulos|oglu|escu)$")
_PLAIN_SURNAMES = ("smith", "brown", "king", "hill", "young")
_ACTS = re.compile(r"\w+ed|speaking|calling|said|says|told|sent|lives|gave|took|owes|paid|asks")
_TITLES = ("mr", "mrs", "ms", "dr", "prof")
_LONGEST = 3  # words
_REACH = 48  # characters, more than `_RECIPIENT` can match


class _Word(NamedTuple):
    start: int
    end: int
    key: str  # as the word lists have it
    capital: bool  # within a sentence, in a text that also has lower-case words
    functional: bool  # a stop word, a word of chats or a title
    unknown: bool  # no ordinary word
    strange: bool  # in no dictionary, even as a place or a brand, and no misspelled word
    given: bool  # a given name
    family: bool  # a family name


def find_names(text: str, folded: str) -> Iterator[Span]:
    """The places of people's names. `folded` is `fold(text)`."""
    words, at = _words(text, folded), 0
    foreign = sum(word.unknown and not (word.given or word.family) for word in words)
    english = 2 * foreign <= len(words)
    for other in _NO_PERSON.finditer(folded):
        words = [word for word in words if not other.start() <= word.start < other.end()]
    for row, word in enumerate(words):
        may_start = word.unknown or word.given or word.family or word.capital
        if row >= at and (may_start or word.key in given_names()):
            size = _name_size(words[row : row + _LONGEST + 1], folded, english)
            if size:
                yield word.start, words[row + size - 1].end
            at = row + size


def _words(text: str, folded: str) -> list[_Word]:
    spans = [match.span() for match in _WORD.finditer(folded)]
    cased = any(text[start].islower() for start, _ in spans)
    words = []
    for start, end in spans:
        capital = (
            cased
            and text[start].isupper()
            and text[end - 1].islower()
            and text[max(0, start - 3) : start].rstrip()[-1:] not in ".!?"
        )
        words.append(_Word(start, end, *_looked_up(folded[start:end], capital)))
    return words


@lru_cache(2**15)
def _looked_up(folded: str, capital: bool) -> tuple[str, bool, bool, bool, bool, bool, bool]:
    """The fields of a `_Word` after its place."""
    key = name_key(folded.replace("'", "").replace("’", ""))
    functional = key in STOPWORDS or key in listed_roles() or key in _TITLES
    unknown = not functional and not ordinary_words().issuperset(key.split())
    strange = unknown and key not in proper_nouns() and not _SUFFIX.search(key)
    may_name = capital or not functional
    given = may_name and key.partition(" ")[0] in given_names()
    return key, capital, functional, unknown, strange, given, may_name and key in family_names()


def _name_size(words: list[_Word], folded: str, english: bool) -> int:
    """How many of these words make a name that starts with the first."""
    first = words[0]
    given = first.key in given_names()  # even "will"
    before = folded[max(0, first.start - 24) : first.start].replace("’", "'")
    named = bool(_NAMING.search(before))
    size = 1
    while size < min(len(words), _LONGEST) and _continues(
        words[size - 1], words[size], folded, named
    ):
        size += 1
    last = words[size - 1]
    if named and (first.given or not given):
        return size
    owns = (first.unknown or given) and _OF_A_PERSON.match(folded, last.end)
    if owns and not _DETERMINER.search(before):
        return size
    speaks = not before and _SPEAKING.match(folded, last.end) and (last.capital or last.unknown)
    if size > 1 and (speaks or (first.unknown and last.strange and _SURNAME.search(last.key))):
        return size
    second = words[1] if size > 1 else _Word(0, 0, *_looked_up("", False))
    readable = english or first.capital
    listed = _is_listed(first, second, readable)
    modifies = size < len(words) and _modifies(last, words[size], folded)
    if _INTRODUCING.search(before):
        capital = first.capital and (first.given or first.family or first.strange)
        unlisted = first.strange and english and (size > 1 or not modifies)
        return size if listed or capital or unlisted or _is_full_name(first, second) else 0
    pair = second.strange and _PREPOSITION.search(before)
    receives = _RECIPIENT.search(folded, max(0, first.start - _REACH), first.start)
    unlisted = first.strange and readable and bool(pair or receives)
    return size if (listed or unlisted) and not modifies else 0


def _is_listed(first: _Word, second: _Word, readable: bool) -> bool:
    """Whether the lists of names are evidence enough, whatever stands before the words."""
    if readable and first.given and first.unknown:
        return True
    if readable and first.strange and second.unknown and (second.family or second.given):
        return True
    return _is_full_name(first, second) and (
        (first.capital and second.capital) or second.unknown or first.key not in common_words()
    )


def _is_full_name(first: _Word, second: _Word) -> bool:
    return (first.given and second.family) and (
        (first.capital and second.capital)
        or second.key not in common_words()
        or second.key in _PLAIN_SURNAMES
    )


def _continues(last: _Word, word: _Word, folded: str, named: bool) -> bool:
    if folded[last.end : word.start] not in (" ", ". " if len(last.key) == 1 else " "):
        return False
    if word.capital or (len(word.key) == 1 and not word.functional):
        return named or word.unknown or word.family or word.given or len(word.key) == 1
    return word.unknown or word.family or (word.given and (named or word.key not in common_words()))


def _modifies(last: _Word, word: _Word, folded: str) -> bool:
    """Whether a name is a brand's, as in "calvin klein jeans"."""
    adjacent = folded[last.end : word.start] == " "
    return adjacent and not word.functional and not _ACTS.fullmatch(word.key)
