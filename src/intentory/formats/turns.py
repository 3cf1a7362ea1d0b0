"""Each row's conversation, its place there, and what the agent said just before."""

from collections.abc import Mapping

import polars as pl

from intentory.formats.messages import without_html
from intentory.formats.speakers import SILENT, is_user
from intentory.formats.tables.table import Table

_PROMPT_CHARACTERS = 1_000  # from its end, where the question is


def read_turns(
    table: Table, used: Mapping[str, str], speaker: str | None, failed: pl.Expr | None
) -> pl.DataFrame:
    """`conversation`, `turn`, `prompt` and `failed` for every row of the table, wanted or not.

    Conversations may interleave and turns be shuffled, so this takes a pass of its own.
    """
    reply, text, wanted = used.get("reply"), table.text(used["query"]), table.where & table.users
    who = table.text(speaker).str.to_lowercase()
    said = table.text(reply) if reply else without_html(pl.when(~wanted).then(text))
    rows = table.select(
        conversation=table.text(used.get("conversation")),
        turn=table.text(used.get("turn")),
        who=who,
        wanted=wanted,
        spoken=text.is_not_null() & ~who.is_in(SILENT).fill_null(False),
        said=said.str.tail(_PROMPT_CHARACTERS),
        failed=pl.lit(None, pl.Boolean) if failed is None else failed,
    ).with_row_index("row")
    number = pl.col("turn").cast(pl.Float64, strict=False).cast(pl.Int64, strict=False)
    has_numbers = rows.select(2 * number.count() > pl.count("turn")).item()  # and not ids
    # A row without a number comes after the one above it.
    filled = number.forward_fill().over("conversation").fill_null(0)
    rows = rows.with_columns(turn=filled if has_numbers else "row")

    # A user's turn that another filter left out is no prompt, and nor is a model's instruction.
    users = [v for v in rows["who"].drop_nulls().unique() if speaker and is_user(speaker, v)]
    instruction = (pl.col("who") == "system") & pl.col("conversation").is_first_distinct()
    no_prompt = (pl.col("who").is_in([] if reply else users) | instruction).fill_null(False)
    same = pl.col("conversation") == pl.col("conversation").shift()
    prompts = (
        rows.filter("spoken")
        .sort("conversation", "turn", "row")
        .with_columns(said=pl.when(~no_prompt).then("said"))
        .select("row", prompt=pl.when(same, "wanted").then(pl.col("said").shift()))
    )
    turns = rows.join(prompts, on="row", how="left", maintain_order="left")
    if rows["failed"].count():
        asks = pl.col("wanted") | (pl.col("who").is_in(users) if speaker else True)
        # A rating on the bot's reply belongs to the user's turn that it answers.
        exchange = (asks & pl.col("spoken")).fill_null(False).cum_sum()
        turns = turns.sort("conversation", "turn", "row").with_columns(exchange=exchange)
        turns = turns.with_columns(pl.max("failed").over("conversation", "exchange")).sort("row")
    turn = pl.when(pl.col("conversation").is_not_null()).then("turn")
    return turns.select("conversation", turn, "prompt", "failed")
