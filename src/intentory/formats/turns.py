"""Each row's conversation, its place there, and what the agent said just before."""

from collections.abc import Mapping

import polars as pl

from intentory.formats.speakers import SILENT, is_user
from intentory.formats.tables.table import Table

_PROMPT_CHARACTERS = 1_000  # from its end, where the question is


def read_turns(table: Table, used: Mapping[str, str]) -> pl.DataFrame:
    """`conversation`, `turn` and `prompt` for every row of the table, wanted or not.

    Conversations may interleave and turns be shuffled, so this takes a pass of its own.
    """
    speaker, reply = used.get("speaker"), used.get("reply")
    text, nothing = table.text(used["query"]), pl.lit(None, pl.String)
    who = table.text(speaker).str.to_lowercase() if speaker else nothing
    wanted = table.where & table.users
    rows = pl.concat(
        batch.select(
            conversation=table.text(used["conversation"]),
            turn=table.text(used["turn"]) if "turn" in used else nothing,
            who=who,
            wanted=wanted,
            spoken=text.is_not_null() & ~who.is_in(SILENT).fill_null(False),
            said=(table.text(reply) if reply else pl.when(~wanted).then(text)).str.tail(
                _PROMPT_CHARACTERS
            ),
        )
        for batch in table.numbered(list(used.values()))
    ).with_row_index("row")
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
    known = pl.col("conversation").is_not_null()
    return turns.select("conversation", pl.when(known).then("turn").alias("turn"), "prompt")
