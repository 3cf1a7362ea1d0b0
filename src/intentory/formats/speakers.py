"""Who speaks in a log, and which of its turns are the users'."""

import re
from dataclasses import replace

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables import columns as usual
from intentory.formats.tables.columns import matching, plain, words_in
from intentory.formats.tables.table import Table

_USERS, _BOTS = set(usual.words("users")), set(usual.words("bots"))
# Only where the column's name says that it is about speakers.
_ALSO_USERS = {"human", "inbound", "incoming", "in", "received", "prompter"}
_ALSO_BOTS = {"outbound", "outgoing", "out", "sent"}
_LEAST_SHARE = 0.05  # a bot says much, unlike a user who is called `admin`
SILENT = ("developer", "tool", "function", "note", "action", "slot")  # said to no user


def find_speakers(table: Table, text: str) -> list[str]:
    """The columns that tell who speaks, by their names or by their values."""
    if table.product:
        return matching(table.schema, ["role"])
    named, labels = (matching(table.schema, each) for each in (usual.SPEAKER, usual.LABEL))
    named += [column for column in table.schema if column.endswith(".role") and column not in named]
    others = (
        column
        for column, kind in table.schema.items()
        if column not in (text, *named, *labels) and kind in (pl.String, pl.Categorical, pl.Enum)
    )
    found = [*named, *(column for column in others if _holds_speakers(table, column))]
    return found or (matching(table.schema, usual.PERSON)[:1] if table.nested else [])


def _holds_speakers(table: Table, column: str) -> bool:
    cells = table.head[column].cast(pl.String)
    values = cells.drop_nulls().unique()
    if matching([column], usual.PERSON):  # people's names, and `Bot`
        by_bots = cells.is_in(list(filter(_is_bot, values))).sum()
        return _LEAST_SHARE * len(cells) < by_bots < cells.count()
    words = set(map(plain, values)) if len(values) <= 30 else set()
    is_side = bool(matching([column], usual.words("side")))
    if table.nested and is_side and words & (_USERS | _BOTS):
        return True
    users = _USERS | _ALSO_USERS if is_side else _USERS
    return bool(words & users and words & (_BOTS - {"admin"}))


def users_only(table: Table, speakers: list[str], text: str, options: ReadOptions) -> Table:
    """Keep the users' turns of nested conversations. A flat table needs --where for that."""
    if table.product and speakers:
        table = replace(table, users=table.text("role").ne_missing("note"))
    filters = [name.removesuffix("!") for name in options.where]
    if table.nested and table.choices and not (speakers or table.product or options.text_column):
        raise table.ask_for_text("holds lists of texts, and does not say who wrote them")
    if not speakers or matching(speakers, filters):
        return table
    sides = {column: _sides(table, column, text) for column in speakers}
    # The best column has only known sides, and users among them.
    column = max(sides, key=lambda c: (None not in sides[c].values(), any(sides[c].values())))
    values = sides[column]
    users = [value for value, is_user in values.items() if is_user]
    if table.nested and None not in values.values():
        return replace(table, users=table.text(column).is_in(users).fill_null(False))
    by_id = table.product and matching(filters, ["author id", "sender", "from id", "from name"])
    if len(users) == len(values) or by_id or (len(values) == 1 and options.where):
        return table
    bots = [value for value, is_user in values.items() if is_user is False]
    keep = column + (f"={users[0]}" if users else f"!={bots[0]}" if bots else "=VALUE")
    keep = f"'{keep}'" if re.search(r"[^\w=.-]", keep) else keep  # for the shell
    raise IntentoryError(
        f"{table.name} says who speaks in its column `{column}` "
        f"({', '.join(value[:20] for value in list(values)[:6])}), and a bot's own turns would "
        f"top the ranking. Keep the users' turns with --where {keep}, or every row with "
        f"--where '{column}=*'."
    )


def is_user(column: str, value: str) -> bool | None:
    """None where neither the value nor the column's name tells."""
    word = plain(value)
    if word in ("true", "1", "yes", "false", "0", "no"):
        if not (asks := re.fullmatch(r"(?:is|from|by)+(.+)|(inbound|incoming)", plain(column))):
            return None
        side = is_user(column, asks[1] or asks[2])  # `from_role` asks about neither
        return None if side is None else side == (word in ("true", "1", "yes"))
    if word in _USERS | _ALSO_USERS:
        return True
    return False if _is_bot(value) or word in (*_ALSO_BOTS, *SILENT) else None


def _is_bot(value: str) -> bool:
    """`Bot`, `ShopBot`, `AUTOMATED_AGENT` or `Acme Support`, but not `Talbot` or `Ai Tanaka`."""
    words = words_in(value)
    named = _BOTS.intersection(words) - ({"ai", "model"} if words[1:] else set())
    return bool(named) or any(word in value for word in _BOTS if not word.isascii())


def _sides(table: Table, column: str, text: str) -> dict[str, bool | None]:
    """Whether each value of a column is a user, among the rows that have a text."""
    values: dict[str, None] = {}
    for batch in table.numbered([column, text]):
        spoken = batch.filter(table.where, table.users, table.text(text).is_not_null())
        cells = spoken.select(table.text(column).drop_nulls().unique(maintain_order=True))
        values |= dict.fromkeys(cells.to_series().head(1000))
        if len(values) >= 1000:
            break
    return {value: is_user(column, value) for value in values}
