"""Each row's conversation, its place there, and what the agent said just before."""

from collections.abc import Mapping

import polars as pl

from intentory.formats.messages import without_html
from intentory.formats.speakers import SILENT, is_user
from intentory.formats.tables.table import Table

_PROMPT_CHARACTERS = 1_000  # from its end, where the question is


def read_turns(
    table: Table,
    used: Mapping[str, str],
    speaker: str | None,
    failed: pl.Expr | None,
) -> pl.DataFrame:
    """`conversation`, `turn`, `prompt` and `failed` for every row of the table, wanted or not.

    Conversations may interleave and turns be shuffled, so this takes a pass of its own.
    """
    reply, nothing = used.get("reply"), pl.lit(None, pl.String)
    text = table.text(used["query"])
    who = table.text(speaker).str.to_lowercase() if speaker else nothing
    wanted, failed = (
        table.where & table.users,
        pl.lit(None, pl.Boolean) if failed is None else failed,
    )
    columns = [*used.values(), *pl.struct(who.alias("who"), failed).meta.root_names()]
    said = table.text(reply) if reply else without_html(pl.when(~wanted).then(text))
    batches = [
        batch.select(
            conversation=table.text(used["conversation"]) if "conversation" in used else nothing,
            turn=table.text(used["turn"]) if "turn" in used else nothing,
            who=who,
            wanted=wanted,
            spoken=text.is_not_null() & ~who.is_in(SILENT).fill_null(False),
            said=said.str.tail(_PROMPT_CHARACTERS),
            failed=failed,
        )
        for batch in table.numbered(columns)
    ]
    if not batches:
        return pl.DataFrame()
    rows = pl.concat(batches).with_row_index("row")
    numbers = rows["turn"].cast(pl.Int64, strict=False)
    ordered = numbers.count() and numbers.null_count() == rows["turn"].null_count()
    rows = rows.with_columns(turn=numbers.fill_null(rows["row"]) if ordered else pl.col("row"))

    # A user's turn that another filter left out is no prompt, and nor is a model's instruction.
    others = [v for v in rows["who"].drop_nulls().unique() if speaker and is_user(speaker, v)]
    instruction = (pl.col("who") == "system") & pl.col("conversation").is_first_distinct()
    no_prompt = (pl.col("who").is_in([] if reply else others) | instruction).fill_null(False)
    same = pl.col("conversation") == pl.col("conversation").shift()
    prompts = (
        rows.filter("spoken")
        .sort("conversation", "turn", "row")
        .with_columns(said=pl.when(~no_prompt).then("said"))
        .select("row", prompt=pl.when(same, "wanted").then(pl.col("said").shift()))
    )
    turns = rows.join(prompts, on="row", how="left", maintain_order="left")
    if rows["failed"].count():
        asks = pl.col("wanted") | (pl.col("who").is_in(others) if speaker else True)
        turns = _with_replies_outcomes(turns, asks & pl.col("spoken"))
    known = pl.col("conversation").is_not_null()
    return turns.select(
        "conversation", pl.when(known).then("turn").alias("turn"), "prompt", "failed"
    )


def _with_replies_outcomes(turns: pl.DataFrame, asks: pl.Expr) -> pl.DataFrame:
    """A rating on the bot's reply belongs to the user's turn that it answers."""
    exchange = pl.struct("conversation", asks.fill_null(False).cum_sum().alias("exchange"))
    ordered = turns.sort("conversation", "turn", "row")
    return (
        ordered.with_columns(exchange=exchange)
        .with_columns(pl.col("failed").max().over("exchange"))
        .sort("row")
    )
