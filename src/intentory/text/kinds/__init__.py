"""The kinds of query, and what an agent's turn asks for."""

from enum import IntEnum, StrEnum

import polars as pl

from intentory.languages import INSTALLED, rules_for


class Kind(StrEnum):
    REQUEST = "request"
    SMALL_TALK = "small_talk"  # a greeting, thanks, yes, no or goodbye
    ANSWER = "answer"  # a name, number, address or other value given to a question
    JUNK = "junk"


class Prompt(IntEnum):
    """What the agent's turn before a user's asked for. Frozen: workspaces store the numbers."""

    NONE = 0  # there was no such turn
    REQUEST = 1  # "How can I help?"
    VALUE = 2  # "What is your order number?"
    YES_OR_NO = 3  # "Shall I cancel it?"
    NOTHING = 4  # "It is on its way."


_CUES = {
    Prompt.REQUEST: "{asks_for_request}",
    Prompt.VALUE: "{asks_for_value}",
    Prompt.YES_OR_NO: r"\?|{asks_yes_or_no}",
}


def prompt_codes(prompts: pl.Series) -> pl.Series:
    """The `Prompt` of each of an agent's turns, as UInt8. Null stands for no turn."""
    text = pl.col("prompt").str.to_lowercase().str.replace_all("？", "?").str.strip_chars()
    # Of several questions, the user answers the last.
    question = text.str.extract(r"([^.!?。！]*\?)[^?]*$").fill_null(text)
    rules = rules_for(INSTALLED, "kinds")
    codes = [
        pl.when(question.str.contains(rules.source(cue))).then(code.value)
        for code, cue in _CUES.items()
    ]
    code = pl.coalesce(*codes, pl.when(text != "").then(Prompt.NOTHING.value), Prompt.NONE.value)
    table = prompts.cast(pl.String).to_frame("prompt")
    return table.select(code.cast(pl.UInt8).alias("prompt")).to_series()
