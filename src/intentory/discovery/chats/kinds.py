"""Telling requests from small talk, answers and junk, by a query's words and the log around it.

The same words can be either: "Paris" is a search, or the answer to "Where to?". So the forms that
leave no doubt come first, and their shares tell whether the log is a chat in which values are asked
for. Only there is a doubtful query anything but a request.
"""

import polars as pl

from intentory.discovery.chats.openers import like_openers
from intentory.discovery.chats.query_forms import (
    ASKS,
    BARE_VALUE,
    CHAT_TALK,
    COULD_REPLY,
    LABELLED_VALUE,
    PLAIN_TALK,
    SURELY_ASKS,
    forms_of,
    has,
)
from intentory.discovery.chats.translated import with_translated_talk
from intentory.encoder import Encoder
from intentory.text.kinds import Kind, Prompt
from intentory.text.kinds.word_roles import ROLE, SMALL_TALK, words_with_roles
from intentory.text.language import foreign_share

ANSWERS, JUNK = "answers", "junk"  # the names of groups, beside those of SMALL_TALK
_CHAT = 0.03  # of the traffic is plainly small talk or a labelled value
# Of a chat's other traffic is plainly a value. Conversations make mistakes rarer, so less will do.
_ASKS_VALUES, _ASKS_VALUES_IN_CONVERSATIONS = 0.1, 0.03
_SOME_FOREIGN, _MUCH_FOREIGN = 0.03, 0.2  # of the queries are not English
# The likeness to opening turns below which a query is a reply: any, and one of a reply's form.
_UNLIKE, _SOMEWHAT_UNLIKE = 0.25, 0.4
_TALK, _VALUE = pl.col("talk"), pl.col("value")


def with_kinds(
    queries: pl.DataFrame,
    turns: pl.DataFrame,
    corrected: pl.DataFrame,
    encoder: Encoder | None = None,
) -> pl.DataFrame:
    """The queries with `kind`, and `by_rule`: the name of their group, or null for a request.

    `queries` has row, key, prepared and count; `turns` and `corrected` are a Task's.
    """
    texts = queries["prepared"]
    foreign = foreign_share(texts.sort().gather_every(len(texts) // 2_000 + 1).to_list())
    words = words_with_roles(texts)
    if encoder is not None and foreign >= _SOME_FOREIGN:
        words = with_translated_talk(texts, words, encoder)
    if foreign >= _MUCH_FOREIGN:  # the dictionary is English, so it says nothing of these words
        after_name = pl.col("role").shift().over("query") == "name"
        role = pl.when(after_name).then(pl.lit("name")).otherwise(pl.lit("content")).cast(ROLE)
        words = words.with_columns(role=pl.when(role="unknown").then(role).otherwise("role"))
    forms = forms_of(texts, words).hstack(queries.select("row", "key", "count"))
    chat = _share(forms, PLAIN_TALK | LABELLED_VALUE) >= _CHAT or (turns["prompt"] > 0).any()
    forms = forms.with_columns(
        talk=CHAT_TALK if chat else PLAIN_TALK,
        value=LABELLED_VALUE | BARE_VALUE if chat else LABELLED_VALUE,
    )
    turns = turns.cast({"row": forms["row"].dtype})
    needed = _ASKS_VALUES_IN_CONVERSATIONS if len(turns) else _ASKS_VALUES
    if chat and _share(forms.filter(~_TALK), _VALUE) >= needed:
        forms = _with_replies(forms, words, turns)
    prompted = turns.group_by("row").agg(asked=(pl.col("prompt") == Prompt.VALUE).mean() > 0.5)
    forms = forms.join(prompted, on="row", how="left", maintain_order="left")
    found = pl.coalesce(
        pl.when(_TALK).then(pl.lit(Kind.SMALL_TALK.value)),
        pl.when(_VALUE | (pl.col("asked") & ~ASKS & ~has("negation", "action"))).then(
            pl.lit(Kind.ANSWER.value)
        ),
        pl.when("junk").then(pl.lit(Kind.JUNK.value)),
        pl.lit(Kind.REQUEST.value),
    )
    kind = pl.col("key").replace_strict(
        corrected["key"], corrected["kind"], default=found, return_dtype=pl.String
    )
    return queries.with_columns(forms.with_columns(kind=kind).select("kind", by_rule=_group()))


def _share(forms: pl.DataFrame, condition: pl.Expr) -> float:
    return float(forms.filter(condition)["count"].sum()) / max(float(forms["count"].sum()), 1)


def _with_replies(forms: pl.DataFrame, words: pl.DataFrame, turns: pl.DataFrame) -> pl.DataFrame:
    """What is unlike the turns that open this log's conversations is a reply to the agent."""
    undecided = ~_TALK & ~_VALUE & ~pl.col("junk")
    likeness = pl.lit(like_openers(forms.with_columns(undecided=undecided), words, turns))
    unlike = COULD_REPLY & ~ASKS & (likeness < _SOMEWHAT_UNLIKE)
    if len(turns):
        unlike |= likeness < _UNLIKE
    replies = undecided & unlike & ~SURELY_ASKS
    agrees = pl.col("replies") & ~pl.col("digits") & ~has("name", "unknown", "introduction")
    return forms.with_columns(talk=_TALK | (replies & agrees), value=_VALUE | replies)


def _group() -> pl.Expr:
    talk = pl.coalesce(
        *(pl.when(pl.col(name) > 0).then(pl.lit(name)) for name in SMALL_TALK), pl.lit("yes")
    )
    names = {Kind.ANSWER.value: ANSWERS, Kind.JUNK.value: JUNK}
    other = pl.col("kind").replace_strict(names, default=None, return_dtype=pl.String)
    return pl.when(pl.col("kind") == Kind.SMALL_TALK.value).then(talk).otherwise(other)
