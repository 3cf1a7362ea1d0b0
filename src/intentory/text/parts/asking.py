"""What a message asks, going by its wording alone: for where no classifier can tell."""

import re
from functools import cache
from itertools import groupby

from intentory.languages import Languages, rules_for
from intentory.text.characters import fold
from intentory.text.parts import Break, Mood, divide, grouped, joined
from intentory.text.spans import spaces_for
from intentory.text.tokens import is_stopword, words

_CODE = re.compile(r"```.*?(?:```|$)|<!--.*?-->", re.DOTALL)
_WORD = re.compile(r"(?<!\S)\W?[^\W\d_]+(?:['’]\w+)?\W{0,2}(?!\S)")
_IN_WORDS = 0.6  # the share of a line's pieces that are words, if it is prose
_SPOKEN = r"{spoken}(?![a-z]).*(?:[.?!] |。)\w"
_FILLERS = r"(?:{filler}(?:[ ,.]+|(?<=[^ -~])))*"


def prose(text: str) -> str:
    """With spaces for code and logs: fenced blocks, and runs of lines that are not mostly words.
    A text that has nothing else stays as it is."""
    if "\n" not in text and "`" not in text:
        return text
    lines = _CODE.sub(lambda code: spaces_for(code[0]), text).splitlines(keepends=True)
    runs = ((is_prose, list(run)) for is_prose, run in groupby(lines, _is_prose))
    kept = "".join(
        line if is_prose or len(run) == 1 else spaces_for(line)
        for is_prose, run in runs
        for line in run
    )
    return kept if kept.strip() else text


def sentences(text: str, languages: Languages) -> list[tuple[str, Mood]]:
    """The sentences of the prose, without the fillers that open them."""
    fillers, found = rules_for(languages, "parts")[_FILLERS], []
    for each in map(joined, grouped(divide(prose(text), languages), Break.SENTENCE)):
        sentence = text[each.start : each.end]
        opening = fillers.match(fold(sentence))
        found.append((sentence[opening.end() if opening else 0 :] or sentence, each.mood))
    return found


def is_spoken(text: str, languages: Languages) -> bool:
    """Whether it reads as a turn in a call: several sentences, after a "yeah" or a "well"."""
    return bool(rules_for(languages, "parts")[_SPOKEN].match(fold(text)))


def has_substance(prepared: str, languages: Languages) -> bool:
    """Whether it says more than "can you help me with a question"."""
    vague = _vague(languages)
    return any(not (w in vague or is_stopword(w) or w.isdigit()) for w in words(prepared))


@cache
def _vague(languages: Languages) -> frozenset[str]:
    return frozenset(languages.words("parts", "vague") + languages.words("parts", "spoken"))


def _is_prose(line: str) -> bool:
    return not line.isascii() or len(_WORD.findall(line)) >= _IN_WORDS * len(line.split())
