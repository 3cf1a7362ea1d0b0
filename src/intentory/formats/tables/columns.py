"""The usual names of columns, and finding the row that holds them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from intentory.languages import INSTALLED

# The entries of `languages/*/tables.toml`, where the English file explains each.
words = partial(INSTALLED.words, "tables")
pattern = partial(INSTALLED.pattern, "tables")

TEXT, LABEL, URL = map(words, ("text", "label", "url"))
TITLE, SUBJECT, DESCRIPTION, BODY = map(words, ("title", "subject", "description", "body"))
COUNT, IMPRESSIONS, CLICKS = map(words, ("count", "impressions", "clicks"))
DATE, TIME = map(words, ("date", "time"))
SPEAKER, PERSON = map(words, ("speaker", "person"))
CONVERSATION, SESSION, TURN = map(words, ("conversation", "session", "turn"))
_USUAL = (*TEXT, *LABEL, *URL, *COUNT, *IMPRESSIONS, *CLICKS, *DATE, *SPEAKER)
HEADER_ROWS = 50  # the header is looked for in this many


class Header(NamedTuple):
    known: int  # 0 without any of the names looked for, else how many usual names it has
    width: int
    row: int


@lru_cache(4096)
def plain(name: str) -> str:
    return re.sub(r"[\s_.\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def spaced(name: str) -> str:
    """In lower case, with a space between the words of `camelCase`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def words_in(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", spaced(name))


def matching(columns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that have one of these names, in the names' order; an exact spelling first."""
    alike = defaultdict(list)
    for column in columns:
        alike[plain(column)].append(column)
    return [column for name in names for column in sorted(alike[plain(name)], key=name.__ne__)]


def is_named_for(column: str, entry: str) -> bool:
    """Whether a column's name has one of the words of this entry inside it."""
    return bool(re.search(pattern(entry), plain(column)))


def unambiguous(names: Iterable[str]) -> list[str]:
    """Without descriptions and labels, which tables of other things have too."""
    return [name for name in names if name not in (*DESCRIPTION, *LABEL)]


def subjects_of(body: str, columns: Iterable[str]) -> list[str]:
    """The columns that may hold this one's subject. An issue tracker calls it a summary."""
    tracker = ["summary", "short description"] if matching([body], DESCRIPTION) else []
    titles = () if matching([body], ["message", "content"]) else TITLE  # a chat has one too
    return matching(columns, (*SUBJECT, *titles, *tracker)) if matching([body], BODY) else []


def find_header(rows: Sequence[Sequence[str | None]], names: Collection[str]) -> Header | None:
    """The first full row, or a row with one of `names` that has only titles above it.

    A title is a single cell, is narrower than the header, or has an empty row somewhere below.
    """
    wanted = set(map(plain, names))
    filled = [[cell for cell in row if cell and cell.strip()] for row in rows]
    if not (widths := Counter(len(row) for row in reversed(filled) if row)):
        return None
    full = min(widths.most_common(1)[0][0], 2)
    found: list[Header] = []
    widest_above = 0
    for index, row in enumerate(filled):
        if row and (widest_above < max(len(row), 2) or not found):
            known = any(len(cell) < 200 and plain(cell) in wanted for cell in row)
            usual = max(len(matching(row, _USUAL)), 1) if known else 0
            found.append(Header(usual, len(row), index))
        widest_above = max(widest_above, len(row)) if row else 0
    return max(found, key=lambda each: (each.known > 0, each.width >= full, each.known))


def unnamed(width: int) -> list[str]:
    """The columns of a table with no header."""
    return ["text"] if width == 1 else column_names([None] * width)


def column_names(cells: Iterable[str | None]) -> list[str]:
    """A header's cells as names: trimmed, none blank and no two the same."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = (cell or "").strip() or f"column_{number}"
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            name = f"column_{name}"  # Polars would take it for a pattern
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
