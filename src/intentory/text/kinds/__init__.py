"""The kinds of query, and what an agent's turn asks for."""

from enum import IntEnum, StrEnum

import polars as pl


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
    Prompt.REQUEST: r"""
        \b(?:how|what)\b.{0,20}\b(?:can|may|could|might)\b.{0,12}\b(?:help|assist|do\ for|service)
        | \b(?:can|may)\ (?:i|we)\ (?:help|assist) | \b(?:any|some)thing\ (?:else|more)
        | \bwhat\ else | \bwhat\ brings | \bany\ (?:other|more|further)\ (?:quest|quer|help|issue)
        | \bwhat\ (?:do|would)\ you\ (?:need|want|like)(?:\ to\ (?:do|know)|\ help|\ today|\W*$)
        | \b(?:what|describe|tell|explain)\b.{0,30}
          \b(?:problem|issue|question|query|matter|happened|wrong|looking\ for)\b
        | \bask\ me
        | [什甚][么麼].{0,6}(?:[帮幫]|[问問][题題]|需要|效[劳勞])
        | [还還]有.{0,2}(?:其[他它]|[别別]的)
        """,
    Prompt.VALUE: r"""
        \b(?:what|which|when|where|who|whose|how\ (?:many|much|long|old))\b[^.!?]*(?:\?|$)
        | \b(?:provide|enter|type|share|give\ me|send\ me|tell\ me|confirm|verify|specify|spell
          |choose|select|need|(?:may|can|could)\ i\ (?:have|get|know|take))\ (?:me\ |us\ |with\ )*
          (?:your|the|an?)\b
        | \byour\b[^.!?]*\b(?:name|number|address|e-?mail|code|id|pin|birth)\b(?:\W*please|\W*\?)
        | \bor\b[^.!?]*\?
        | [请請烦煩].{0,4}(?:提供|[输輸]入|告[诉訴知]|[选選][择擇]|留下|填[写寫]|[报報]一?下)
        | 多少 | 哪 | [几幾][位个個点點号號] | [什甚][么麼] | [贵貴]姓 | [称稱]呼 | [还還]是
        """,
    Prompt.YES_OR_NO: r"\?|[吗嗎]|是否",
}


def prompt_codes(prompts: pl.Series) -> pl.Series:
    """The `Prompt` of each of an agent's turns, as UInt8. Null stands for no turn."""
    text = pl.col("prompt").str.to_lowercase().str.replace_all("？", "?").str.strip_chars()
    # Of several questions, the user answers the last.
    question = text.str.extract(r"([^.!?。！]*\?)[^?]*$").fill_null(text)
    codes = [
        pl.when(question.str.contains(f"(?x){cue}")).then(code.value) for code, cue in _CUES.items()
    ]
    code = pl.coalesce(*codes, pl.when(text != "").then(Prompt.NOTHING.value), Prompt.NONE.value)
    table = prompts.cast(pl.String).to_frame("prompt")
    return table.select(code.cast(pl.UInt8).alias("prompt")).to_series()
