"""Which rows of a log went wrong: those that the user names, or else the unmistakable ones."""

import re
from dataclasses import dataclass

import polars as pl

from intentory.formats.bots.rasa_names import FALLBACK
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import plain
from intentory.formats.tables.selecting import column_of, holds
from intentory.formats.tables.table import Table

# What Rasa, Dialogflow, Lex and Watson answer when no intent applies.
FALLBACKS = (
    *(FALLBACK, "Default Fallback Intent", "Default Negative Intent", "sys.no-match-default"),
    *("FallbackIntent", "AMAZON.FallbackIntent", "Irrelevant"),
)
_YES, _NO = r"(?i)true|yes|y|1(\.0)?|是", r"false|no|n|0(\.0)?|否"
_DOWN = r"(thumbs?.?)?down(vote)?|disliked?|negative|bad|(not.?|un)helpful|👎.?|点?踩|不满意|差评"
_UP = r"(thumbs?.?)?up(vote)?|liked?|positive|good|helpful|👍.?|点?赞|满意|好评"
_ESCALATED = "escalated|escalation|hand(ed)?.?(off|over)|转人工"
_FALLBACK = "|".join([*map(re.escape, FALLBACKS[:-1]), "(default.?)?fallback|no.?match|兜底"])
# A column's name (as `plain` gives it), the values that failed, and those that did not. Where any
# other value did not, the column counts only if it has one that did.
_UNMISTAKABLE = (
    (".*(feedback|thumbs?|rating|vote|reaction|satisfaction|评价|反馈)(type|value|score)?",
     rf"{_DOWN}|-1(\.0)?", _UP),
    (f"(is|was|是否)?(human|agent)?({_ESCALATED}|fallback|nomatch|missedutterance|thumbs?down"
     "|disliked|(no|zero)results?|兜底)(to(human|agent))?(flag|triggered)?"
     "|transferredto(human|agent)", _YES, _NO),
    ("(is|was)?helpful", _NO, _YES),
    ("(session|conversation)?(outcome|status|resolution|result)", f"({_ESCALATED}).*|{_FALLBACK}",
     None),
    (".*intent(name|displayname)?|意图|matchtype", _FALLBACK, None),
    ("(n|nb|num|numberof|total|search)?results?(count|found|returned)?|(nb|num)hits|numfound"
     "|(搜索)?结果数量?", r"0(\.0)?", r"[\d,.]+"),
)  # fmt: skip


@dataclass(frozen=True)
class Outcomes:
    failed: pl.Expr  # null where a row has no outcome
    note: str  # the conditions, in words

    @property
    def columns(self) -> list[str]:
        return self.failed.meta.root_names()


def find_outcomes(table: Table, options: ReadOptions, taken: set[str]) -> Outcomes | None:
    """`taken` are the columns that play another part."""
    found: dict[str, pl.Expr] = {}
    for name, value in (options.failed or {}).items():
        column = column_of(table, name, "--failed")
        has_one = table.text(column).is_not_null()
        found[f"{name}={value}"] = pl.when(has_one).then(holds(table, column, name, value))
    if table.product and options.failed is None and "failed" in table.schema:
        return Outcomes(table.text("failed").str.contains(f"^({_YES})$"), "its own outcomes")
    for column in table.schema if options.failed is None else ():
        if column not in taken and not table.schema[column].is_nested():
            found |= _recognised(table, column)
    if not found:
        return None
    failed = pl.max_horizontal(*found.values()).cast(pl.Boolean)
    return Outcomes(failed, " or ".join(f"`{condition}`" for condition in found))


def _recognised(table: Table, column: str) -> dict[str, pl.Expr]:
    for name, bad, good in _UNMISTAKABLE:
        if not any(re.fullmatch(name, plain(each)) for each in (column, column.split(".")[-1])):
            continue
        cell, seen = table.text(column), _first_values(table, column)
        bad, good = f"(?i)^({bad})$", good and f"(?i)^({good})$"
        failures = seen.filter(seen.str.contains(bad))
        # Beside a 4, a -1 is a score of some other kind.
        is_scale = "-1" in bad and (seen.cast(pl.Float64, strict=False).abs() > 1).any()
        if not is_scale and (len(failures) or (good and seen.str.contains(good).any())):
            condition = f"{column}={'|'.join(failures[:3])}" if len(failures) else column
            return {condition: cell.str.contains(bad)}
    return {}


def _first_values(table: Table, column: str) -> pl.Series:
    """Few rows are rated, so the head of a log may have none."""
    seen = pl.Series(dtype=pl.String)
    for batch in table.numbered([column]):
        if len(seen := batch.select(table.text(column).drop_nulls().unique().sort()).to_series()):
            break
    return seen
