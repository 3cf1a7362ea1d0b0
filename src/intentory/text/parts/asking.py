"""What a message asks, going by its wording alone: for where no classifier can tell."""

import re

from intentory.languages import Languages
from intentory.text.parts import Break, Mood, divide, grouped, joined

_CODE = re.compile(r"```.*?(?:```|$)|<!--.*?-->", re.DOTALL)
_WORD = re.compile(r"(?<!\S)\W?[^\W\d_]+(?:['’]\w+)?\W{0,2}(?!\S)")


def prose(text: str) -> str:
    """Without code, logs and the like: fenced blocks, and lines that are not mostly words."""
    lines = _CODE.sub("\n", text).splitlines()
    return "\n".join(
        line * (not line.isascii() or len(_WORD.findall(line)) >= 0.6 * len(line.split()))
        for line in lines
    )


def asking(text: str, languages: Languages, least: Mood = Mood.ASKS) -> str:
    sentences = map(joined, grouped(divide(text, languages), Break.SENTENCE))
    return " ".join(text[each.start : each.end] for each in sentences if each.mood >= least)
