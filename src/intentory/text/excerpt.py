"""A text as it is shown in a table or a list."""

import re

_BREAK_AFTER_WORD = re.compile(r"(?<=[\w>])[^\S\n]*\n\s*\n")


def excerpt(text: str, length: int) -> str:
    """On one line, and cut to `length` characters. A dash sets off a ticket's subject, and any
    other paragraph that ends without punctuation."""
    line = " ".join(_BREAK_AFTER_WORD.sub(" — ", text.strip()).split())
    return line if len(line) <= length else f"{line[: length - 1]}…"
