"""Entities marked in a text: `[Paris](city)`, `[NYC](city:New York)` and `[Rome]{"entity": ...}`.

Rasa takes any such brackets for markup. In a table the rule is narrower, so that links and code
stay text, and a backslash before the `[` keeps anything else.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from intentory.formats.tables.table import PADDING


class Span(NamedTuple):
    start: int  # in the text without markup
    end: int
    type: str
    value: str | None = None  # the canonical value, where it is not what is written
    role: str | None = None
    group: str | None = None


ENTITIES = pl.List(
    pl.Struct({name: pl.Int64 if name in ("start", "end") else pl.String for name in Span._fields})
)
_TYPE = r"(?!(?:https?|ftp|file|mailto|tel|sms|data|javascript):)[^\W\d][\w-]*+"
# The bounds keep a line of brackets quick.
RASA = re.compile(
    r"(?P<escape>)\[(?P<text>[^\]]{1,999}+)\](?:\((?P<type>[^:)]{1,999}+)(?::(?P<value>[^)]{1,999}+))?\)"
    r"|(?P<json>\{[^}]{1,999}+\}|\[[^\]\n]{0,999}+\]))"
)
TABLE = re.compile(
    rf"(?P<escape>\\?)\[(?P<text>[^\[\]]{{1,999}}+)\](?:\((?P<type>{_TYPE})(?::(?!//)(?P<value>[^)]{{1,999}}+))?\)"
    r'|(?P<json>\{\s*"(?:entity|value|role|group)"[^}]{0,999}+\}?|\[\s*\{\s*"[^\]]{1,999}+\]))'
)
_LINKS = ("url", "link", "here", "href")  # what stands in a Markdown link that has no address
_BROKEN = re.compile(
    rf"\[\s*\]\({_TYPE}\)|(?<!\w)\[[^\[\]]{{1,99}}\]\(\)"  # no value, or no type
    rf"|\[[^\[\]]{{1,99}}\]\({_TYPE}(?![^()\[]*\))"  # not closed
    rf"|(?:^|\]\({_TYPE}\))[^\[\]]*\]\({_TYPE}\)"  # not opened, or one inside another
    rf"|\[[^\[\]()]{{1,99}}\({_TYPE}\)[^\]]*(?:\[|$)"  # no `]`
)


def parse(marked: str, syntax: re.Pattern[str] = TABLE) -> tuple[str, list[Span]]:
    """The plain text and its entities. Raises ValueError for attributes that cannot be read."""
    text, spans, done = "", [], 0
    for found in syntax.finditer(marked):
        text, done = text + marked[done : found.start()], found.end()
        if found["escape"] or (syntax is TABLE and _is_code(found)):
            text += found[0].removeprefix("\\")
            continue
        start, text = len(text), text + found["text"]
        for entity in _attributes(found):
            given = (entity.get(name) for name in ("value", "role", "group"))
            rest = (None if each is None else str(each) for each in given)
            spans.append(Span(start, len(text), entity["entity"], *rest))
    return tidy(text + marked[done:], spans)


def is_marked_up(texts: Sequence[str]) -> bool:
    """Whether a table's brackets are markup. `[Save](greyed)` in a ticket or two is only text.

    They are if one has the JSON form, if a type recurs, or if many short texts have some.
    """
    # By type: its distinct values, and the rows of one line that have it.
    values, short = defaultdict(set), defaultdict[str, set[int]](set)
    for row, text in enumerate(texts):
        for found in TABLE.finditer(text) if "[" in text else ():
            kind = found["type"]
            if found["escape"] or _is_code(found):
                continue
            if not kind and '"entity"' in found["json"]:
                return True
            if kind and (kind.lower() not in _LINKS or "." in found["text"]):
                values[kind].add(found["text"])
                short[kind] |= set() if "\n" in text else {row}
    recurs = max(2, sum("\n" in text for text in texts) / 50)
    return 10 * len(set().union(*short.values())) > len(texts) or any(
        len(values[kind]) >= recurs or len(short[kind]) >= 3 for kind in values
    )


def unescape(text: str) -> str:
    """A text of a table that is not marked up."""
    return TABLE.sub(lambda found: found[0].removeprefix("\\"), text)


def broken(marked: str, types: Iterable[str] = ("",)) -> str | None:
    """The part of a short text that looks like markup of these types, with something missing."""
    found = _BROKEN.search(marked) if "(" in marked and "\n" not in marked else None
    if found and (found[0].endswith("]()") or any(f"({each}" in found[0] for each in types)):
        return found[0][-60:]
    return None


def tidy(text: str, spans: Iterable[Span]) -> tuple[str, list[Span]]:
    """Without padding around the text or an entity. Of entities that overlap, the inner stay."""
    shift, kept = len(text) - len(text.lstrip(PADDING)), list[Span]()
    for span in sorted(spans, key=lambda each: each.end - each.start):
        if not 0 <= span.start <= span.end <= len(text):
            raise ValueError(f"its `{span.type}` at {span.start} to {span.end} is outside the text")
        written = text[span.start : span.end]
        words = written.strip(PADDING)
        start = span.start + written.index(words) - shift
        end = start + len(words)
        if words and all(
            (k.start, k.end) == (start, end) or k.end <= start or end <= k.start for k in kept
        ):
            value = None if span.value in (written, words) else span.value
            kept.append(Span(start, end, span.type, value, span.role or None, span.group or None))
    return text.strip(PADDING), sorted(dict.fromkeys(kept), key=lambda each: each.start)


def write(
    text: str, spans: Iterable[Span], syntax: re.Pattern[str] = TABLE, short: bool = True
) -> str:
    """What `parse` reads back. Entities that the syntax cannot hold are left unmarked."""

    def literal(piece: str) -> str:
        return TABLE.sub(lambda found: "\\" + found[0], piece) if syntax is TABLE else piece

    at: dict[tuple[int, int], list[Span]] = {}
    for span in sorted(spans, key=lambda each: each.start):
        at.setdefault((span.start, span.end), []).append(span)
    marked, done = "", 0
    for (start, end), same in at.items():
        if start >= done and not re.search(r"[\[\]]", text[start:end]):
            marked += literal(text[done:start])
            like_code = re.match(r"(?a)\w", marked[-1:])  # as in `handlers[i](event)`
            marked += f"[{text[start:end]}]{_notation(same, short and not like_code)}"
            done = end
    marked += literal(text[done:])
    try:
        return marked if parse(marked, syntax)[0] == text.strip(PADDING) else literal(text)
    except ValueError:
        return literal(text)


def spans_of(cell: Iterable[Mapping[str, Any]] | None) -> list[Span]:
    """Of one row of an ENTITIES column."""
    return [Span(**entity) for entity in cell or ()]


def entities_column(spans: Iterable[Iterable[Span]]) -> pl.Series:
    return pl.Series("entities", [[span._asdict() for span in row] for row in spans], ENTITIES)


def marked(table: pl.DataFrame) -> pl.DataFrame:
    """The table with its `entities` written into its `text`."""
    rows = list(zip(table["text"].to_list(), table["entities"].to_list(), strict=True))
    for short in (True, False):  # a few marks in the short form would be read back as text
        texts = [
            write(t, spans_of(c), TABLE, short) if c or "[" in (t or "") else t for t, c in rows
        ]
        if not any(cell for _, cell in rows) or is_marked_up([text or "" for text in texts]):
            break
    return table.with_columns(text=pl.Series(texts, dtype=pl.String)).drop("entities")


def _is_code(found: re.Match[str]) -> bool:
    """Such as `handlers[i](event)`."""
    before = found.string[: found.start()][-1:]
    return bool(found["type"] and found.string.isascii() and re.match(r"\w", before))


def _attributes(found: re.Match[str]) -> list[dict[str, Any]]:
    if found["type"]:
        return [{"entity": found["type"], "value": found["value"]}]
    if "{" not in found["json"]:
        return []
    try:
        read = json.loads(found["json"])
    except (ValueError, RecursionError):
        raise ValueError(f"`{found['json'][:60]}` is not JSON") from None
    entities = read if isinstance(read, list) else [read]
    if not all(
        isinstance(e, dict) and isinstance(e.get("entity"), str) and e["entity"] for e in entities
    ):
        raise ValueError(f'`{found["json"][:60]}` names no "entity"')
    return entities


def _notation(spans: list[Span], short: bool) -> str:
    first = spans[0]
    plain = len(spans) == 1 and not any(first[3:]) and re.fullmatch(_TYPE, first.type)
    if plain and short:
        return f"({first.type})"
    entities = [
        {"entity": span.type} | {k: v for k, v in list(span._asdict().items())[3:] if v}
        for span in spans
    ]
    return json.dumps(entities if spans[1:] else entities[0], ensure_ascii=False)
