"""Rows that are skipped as no query: totals, placeholders, buttons' payloads and long texts."""

from collections.abc import Iterable, Mapping

import polars as pl

from intentory import limits
from intentory.formats.tables.columns import pattern

TOO_LONG = f"over {limits.TEXT_CHARACTERS:,} characters"
MAY_BE_TOTAL = rf"(?i)^{pattern('total')}(\s?[:：].*)?$"
PLACEHOLDERS = (
    *("(not set)", "(not provided)", "(other)", "(none)", "(未设置)", "(未提供)", "--"),
    *("Keyword not defined", "Search Keyword not defined"),
)
PAYLOAD = r"(?s)^/[A-Za-z_][\w.+\-]*(\{.*\})?$"
# Outside a chat, `/sil` may be a search. These cannot be.
SURE_PAYLOAD = (
    r"(?s)^/([A-Za-z_][\w.+\-]*\{.*\}|[A-Za-z]*_[\w.+\-]*|affirm|deny|inform|greet|goodbye|bye"
    r"|thanks?|start|restart|back|stop|cancel|help|menu|yes|no)$"
)


def skip_reason(reasons: Mapping[str, pl.Expr]) -> pl.Expr:
    """The first of the reasons that holds for a row; null if none does."""
    return pl.coalesce(pl.when(holds).then(pl.lit(why)) for why, holds in reasons.items())


def total_rows(batches: Iterable[pl.DataFrame], is_report: bool) -> list[int]:
    """Which of the rows (`row`, `text`, `count`) sum up the others.

    "total" may be a real query. It is a total only above or below all the others, and if it is
    written like `Total: Account` or holds their sum (or more, where the table was cut short).
    In a search report, whose queries are in lower case, `Total: Account` may stand anywhere.
    """
    text, candidates, traffic, ends = pl.col("text"), [], 0, []
    for rows in batches:
        suspect = rows["text"].str.contains(MAY_BE_TOTAL)
        queries = rows.filter(~suspect)
        candidates.append(rows.filter(suspect))
        traffic += int(queries["count"].sum())
        ends += [queries["row"][0], queries["row"][-1]] if len(queries) else []
    outside = ~pl.col("row").is_between(ends[0], ends[-1]) if ends else pl.lit(True)
    capital = ~text.str.contains(r"^\p{Ll}")
    titled = capital & text.str.contains(r"(?i)[:：]|^grand")
    holds_sum = (pl.col("count") == traffic) | (capital & (pl.col("count") > traffic) & bool(ends))
    found = pl.concat(candidates).filter((titled & is_report) | (outside & (titled | holds_sum)))
    return found["row"].to_list()
