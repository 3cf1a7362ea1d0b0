"""Details that are known by their shape or by the words beside them: `languages/*/privacy.toml`.

The files are read as one, since people mix languages. `mul/privacy.toml` explains their keys.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from intentory.languages import INSTALLED, REFERENCE
from intentory.text.characters import fold
from intentory.text.privacy import EMAIL, long_numbers
from intentory.text.tokens import listed_words
from intentory.text.wordlists import plain

PLACEHOLDER = re.compile("<(?:link|email|address|number|name|word)>")
SURE_KINDS = "link", "email", "address", "number", "name"
_KINDS = *SURE_KINDS, "perhaps_name", "perhaps_private", "harmless"
_LETTER = r"[a-z\xdf-\u0dff]"  # of a script that puts spaces between words
_TRIGGER = re.compile(rf"{_LETTER}+|\S")
_DIGIT, _SPACE = re.compile(r"\d"), re.compile(r"[^\S\n ]")
_ACCENTED = {code: bare for code in range(0xC0, 0x1F00) if len(bare := plain(chr(code))) == 1}
_YEARS = re.compile(r"(?:19|20)\d\d(?:[/,] ?(?:19|20)\d\d)+")
_LIST = re.compile(r"[1-9]\d{0,2}(?:[ ,/]+[1-9]\d{0,2}){2,}")


class Cue(NamedTuple):
    start: int
    end: int
    kind: str


@lru_cache(2**15)  # a text is read for its log's corpus, and again to be redacted
def find_cues(text: str, kinds: tuple[str, ...] = _KINDS) -> tuple[Cue, ...]:
    """What the patterns match, by kind: their last group, or all if they have none."""
    folded, found = _folded(text), list[Cue]()
    has_digit, rules = bool(_DIGIT.search(folded)), _rules_by_trigger()
    # Compiling and trying every pattern is slow, so only those whose words are in the text run.
    triggers = rules.keys() & [*_TRIGGER.findall(folded), "0" * has_digit]
    for kind, pattern in {rule for trigger in triggers for rule in rules[trigger]}:
        if kind in kinds and (has_digit or r"\d" not in pattern):
            matches = _compiled(pattern).finditer(folded)
            found += (Cue(*m.span(group), kind) for m in matches if m[group := m.lastindex or 0])
    if "@" in folded or "%40" in folded:
        found += (Cue(*match.span(), "email") for match in EMAIL.finditer(folded))
    if has_digit or not folded.isascii():
        for match in long_numbers(folded):
            is_harmless = folded.endswith("0x", 0, match.start()) or _is_list(match[0])
            found.append(Cue(*match.span(), "harmless" if is_harmless else "number"))
    return tuple(sorted(found, key=lambda cue: _KINDS.index(cue.kind)))


@cache
def listed(key: str) -> frozenset[str]:
    """A list's words in every language. `stop` has the stop words of `words.toml` too."""
    shared = listed_words("stop") | listed_words("ambiguous_stop") if key == "stop" else ()
    return frozenset(map(_folded, [*shared, *INSTALLED.words("privacy", key)]))


@cache
def _rules_by_trigger() -> dict[str, list[tuple[str, str]]]:
    """Kinds and patterns, by the words that a text needs for them to match. 0 is any digit."""
    rules = defaultdict(list)
    for kind in _KINDS:
        for pattern in _patterns(kind):
            for trigger in _triggers(pattern):
                rules[trigger].append((kind, pattern))
    return dict(rules)


def _triggers(pattern: str) -> set[str]:
    """Those of the first list that a pattern refers to, or of a digit if `\\d` comes before it."""
    first = re.search(rf"\\d|{REFERENCE.pattern}", pattern)
    if first is None or first[1] is None:
        return {"0"}
    longest = {max(_TRIGGER.findall(entry), key=len) for entry in listed(first[1])}
    return longest.union(*map(_triggers, _patterns(first[1])))


def _patterns(key: str) -> list[str]:
    entries = [table.get(key) for table in INSTALLED.tables("privacy").values()]
    return [pattern for entry in entries if isinstance(entry, list) for pattern in entry]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(_expanded(pattern))


def _expanded(pattern: str) -> str:
    pattern = re.sub(r"\(\?#.*?\)", "", pattern)
    bare = re.sub(r"[^\0-\x7f]+", lambda letters: _folded(letters[0]), pattern)
    return REFERENCE.sub(lambda name: _any_of(name[1]), bare)


@cache
def _any_of(key: str) -> str:
    """Words match only whole, in the scripts that have spaces."""
    words = sorted(listed(key), key=lambda word: (-len(word), word))
    spaced = [re.escape(word) for word in words if re.match(_LETTER, word)]
    others = [re.escape(word) for word in words if not re.match(_LETTER, word)]
    whole = [rf"(?<!{_LETTER})(?:{'|'.join(spaced)})(?!{_LETTER})"] if spaced else []
    return f"(?:{'|'.join([*whole, *others, *map(_expanded, _patterns(key))]) or '(?!)'})"


def _folded(text: str) -> str:
    """Without case or accents, and with plain apostrophes and spaces. Offsets hold."""
    folded = fold(text) if text.isascii() else fold(text).translate(_ACCENTED).replace("’", "'")
    return _SPACE.sub(" ", folded)


def _is_list(digits: str) -> bool:
    """Whether these are years, or sizes that rise in small or round steps: 10 12 14 16."""
    if _YEARS.fullmatch(digits):
        return True
    if not _LIST.fullmatch(digits):
        return False
    steps = [b - a for a, b in pairwise(map(int, re.findall(r"\d+", digits)))]
    return all(0 < step <= 10 or (step > 0 and (step % 10 == 0 or step % 8 == 0)) for step in steps)
