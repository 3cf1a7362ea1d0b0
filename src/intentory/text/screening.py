"""Finding the few texts of a batch in which a slow regular expression could match.

Each expression is reduced to literals, one of which every match must hold, as RE2's prefilter does.
One Aho-Corasick pass over the batch then looks for the literals of all of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from re import _parser  # type: ignore[attr-defined]  # `re` has no public parser
from string import ascii_letters
from typing import Any, Generic, TypeVar

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

# Bytes from which a literal is not continued through an optional part, and not at all.
_UNCOMMON, _RARE = 7, 18
_FEW_CHARACTERS = 20
_UNKNOWN = [(None, None)]  # stands for a part of an expression that could be any text
_BOUNDARY = "\0"
_STANDS_FOR = {
    **dict.fromkeys(["AT_BOUNDARY", "AT_BEGINNING", "AT_END"], _BOUNDARY),
    **{"AT_BEGINNING_STRING": "\n ", "AT_END_STRING": " \n"},
    **{"CATEGORY_DIGIT": "0", "CATEGORY_SPACE": " "},
}
_AT_A_WORD = re.compile(rf"^{_BOUNDARY}+(?=\w)|(?<=\w){_BOUNDARY}+$")
_SIGN = re.compile(r"[^\w\s]")
_PLAIN = f"{ascii_letters}0 \n".encode()
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
Name = TypeVar("Name")


class Screen(Generic[Name]):
    def __init__(self, patterns: Mapping[Name, str]) -> None:
        """Regular expressions by name."""
        pairs = [(name, each) for name, pattern in patterns.items() for each in triggers(pattern)]
        self._names = [name for name, _ in pairs]
        literals = [literal for _, literal in pairs]
        self._automaton = BytesAhoCorasick(literals, implementation=Implementation.DFA)

    def candidates(self, texts: Sequence[str]) -> defaultdict[int, list[Name]]:
        """By row, an expression's name for each place in a normalised text where it could match."""
        names = defaultdict[int, list[Name]](list)
        joined = _spaced(" \n ".join(["", *texts, ""]))
        if texts and (found := self._automaton.find_matches_as_indexes(joined, overlapping=True)):
            breaks = np.flatnonzero(np.frombuffer(joined, np.uint8)[:-2] == ord("\n"))
            literals, starts, _ = zip(*found, strict=True)
            rows = breaks[1:].searchsorted(starts, "right")
            for literal, row in zip(literals, rows.tolist(), strict=True):
                names[row].append(self._names[literal])
        return names


def triggers(pattern: str) -> list[bytes]:
    """The literals to look for. An expression that needs none gets a space, as every text has."""
    found = set(_literals(list(_parser.parse(pattern))))
    literals = {_AT_A_WORD.sub(" ", each).replace(_BOUNDARY, "") or " " for each in found}
    shortest: list[bytes] = []
    for literal in sorted(map(_spaced, literals)):
        if not shortest or not literal.startswith(shortest[-1]):
            shortest.append(literal)
    return shortest


def _spaced(text: str) -> bytes:
    """With spaces around each sign, so that a word's boundary is a space, and 0 for each digit."""
    spaced = text.encode(errors="replace").translate(_ZEROS)
    for sign in filter(_SIGN.match, set(spaced.translate(None, _PLAIN).decode())):
        spaced = spaced.replace(sign.encode(), f" {sign} ".encode())
    return spaced


def _literals(parts: list[Any], run: str = "", longest: str = "") -> Iterator[str]:
    """For each way through a parsed expression, its longest run of known characters."""
    for at, (operation, value) in enumerate(parts):
        if _size(run) >= _RARE:
            break
        match str(operation), value:
            case "LITERAL", _:
                run += chr(value)
            case "CATEGORY" | "AT", _ if value.name in _STANDS_FOR:
                run += _STANDS_FOR[value.name]
            case "ASSERT", (-1, behind) if not _size(run):
                yield from _literals([*behind, *parts[at + 1 :]], "", longest)
                return
            case "ASSERT" | "ASSERT_NOT", _:
                pass
            case "MAX_REPEAT", (0, *_) if _size(run) >= _UNCOMMON:
                break
            case name, _ if choices := _choices(name, value):
                for choice in choices:
                    yield from _literals([*choice, *parts[at + 1 :]], run, longest)
                return
            case _:
                run, longest = "", max(longest, run, key=_size)
                if _size(longest) >= _UNCOMMON:
                    break
    yield max(longest, run, key=_size)


def _choices(operation: str, value: Any) -> list[Any]:
    """The ways through a group, a set of characters or a repetition."""
    match operation, value:
        case "SUBPATTERN", (*_, parts):
            return [parts]
        case "BRANCH", (_, branches):
            return list(branches)
        case "IN", members if str(members[0][0]) != "NEGATE":
            return [[member] for member in members]
        case "RANGE", (first, last) if last - first < _FEW_CHARACTERS:
            return [[("LITERAL", code)] for code in range(first, last + 1)]
        case "MAX_REPEAT" | "MIN_REPEAT", (least, most, parts):
            times = min(max(least, 1), _RARE)
            return [[*parts] * times + _UNKNOWN * (most > times), *[[]] * (least == 0)]
    return []


def _size(literal: str) -> int:
    return len(literal.replace(_BOUNDARY, "").encode())
