"""What the patterns for private details are built of.

The large patterns stay strings, which `re` compiles when a text first needs them.
"""

from typing import TypeAlias

Span: TypeAlias = tuple[int, int]

LETTER = r"[^\W\u2e80-\uffff]"  # of a script that puts spaces between words
START, END = rf"(?<!{LETTER})", rf"(?!{LETTER})"


def any_of(words: str) -> str:
    return f"(?:{'|'.join(sorted(words.split(), key=len, reverse=True))})"
