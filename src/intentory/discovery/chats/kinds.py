"""Telling requests from small talk, answers and junk, by a query's words and the log around it.

The same words can be either: "Paris" is a search, or the answer to "Where to?". So the forms that
leave no doubt come first, and their shares tell whether the log is a chat in which values are asked
for. Only there is a doubtful query anything but a request.
"""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.discovery.chats.query_forms import (
    ASKS,
    BARE_VALUE,
    CHAT_TALK,
    GIVES_NUMBER,
    LABELLED_VALUE,
    PLAIN_TALK,
    PROMISES,
    count,
    forms_of,
    has,
)
from intentory.encoder import Encoder
from intentory.text.kinds import Kind, Prompt
from intentory.text.kinds.word_roles import COURTESIES, SMALL_TALK, words_with_roles

ANSWERS, JUNK = "answers", "junk"  # the names of groups, beside those of SMALL_TALK
_CHAT = 0.03  # of the traffic is plainly small talk or a labelled value
_ASKS_VALUES = 0.1  # of a chat's other traffic is plainly a value
_MOST_EXAMPLES = 20_000  # queries, from which the words of a log's requests are learned
_TYPICAL, _VERY_TYPICAL = 0.3, 0.6  # probabilities of being one of the log's requests
_USUAL = 0.2  # of the turns that open conversations have a form, if it is a way to ask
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
    words = words_with_roles(queries["prepared"])
    forms = forms_of(queries["prepared"], words).hstack(queries.select("row", "key", "count"))
    chat = _share(forms, PLAIN_TALK | LABELLED_VALUE) >= _CHAT or (turns["prompt"] > 0).any()
    forms = forms.with_columns(
        talk=CHAT_TALK if chat else PLAIN_TALK,
        value=LABELLED_VALUE | BARE_VALUE if chat else LABELLED_VALUE,
    )
    forms = _with_places(forms, turns)
    if chat and _share(forms.filter(~_TALK), _VALUE) >= _ASKS_VALUES:
        forms = _with_follow_ups(_with_doubtful(forms, _like_requests(forms, words)))
    asked_for = (pl.col("asked") > 0.5) & ~ASKS & ~has("negation", "action")
    found = pl.coalesce(
        pl.when(_TALK).then(pl.lit(Kind.SMALL_TALK.value)),
        pl.when(_VALUE | asked_for).then(pl.lit(Kind.ANSWER.value)),
        pl.when("junk").then(pl.lit(Kind.JUNK.value)),
        pl.lit(Kind.REQUEST.value),
    )
    kind = pl.col("key").replace_strict(
        corrected["key"], corrected["kind"], default=found, return_dtype=pl.String
    )
    return queries.with_columns(forms.with_columns(kind=kind).select("kind", by_rule=_group()))


def _share(forms: pl.DataFrame, condition: pl.Expr) -> float:
    return float(forms.filter(condition)["count"].sum()) / max(float(forms["count"].sum()), 1)


def _with_places(forms: pl.DataFrame, turns: pl.DataFrame) -> pl.DataFrame:
    """The share of each query's turns that `opens` its conversation, or was `asked` for."""
    said = turns.cast({"row": forms["row"].dtype}).join(
        forms.filter(~_TALK, ~_VALUE), on="row", how="semi"
    )
    first = pl.col("position") == pl.col("position").min().over("conversation")
    asked = pl.col("prompt") == Prompt.VALUE
    opens = (first | (pl.col("prompt") == Prompt.REQUEST)) & ~asked
    places = (
        said.with_columns(opens=opens, asked=asked)
        .group_by("row")
        .agg(pl.col("opens", "asked").mean())
    )
    return forms.join(places, on="row", how="left", maintain_order="left")


def _like_requests(forms: pl.DataFrame, words: pl.DataFrame) -> pl.Series:
    """The probability that a query is one of this log's requests, by what it speaks of.

    The labels come from a query's form and its place in conversations. The features are its words.
    """
    from sklearn.linear_model import LogisticRegression

    opens = (pl.col("opens").fill_null(0) >= 0.5) & (
        count("content", "action") > pl.col("namelike")
    )
    examples = forms.select("query", "key", "count", label=(ASKS | opens) & ~_TALK & ~_VALUE)
    examples = examples.sort("key").gather_every(len(forms) // _MOST_EXAMPLES + 1)
    if examples["label"].n_unique() < 2:
        return pl.repeat(0.0, len(forms), eager=True)
    role = pl.col("role").cast(pl.String)
    term = pl.when(role.is_in(["number", "name"])).then(role).otherwise("word")
    subjects = words.filter(~role.is_in(["wish", "question", "function", *COURTESIES]))
    rows, terms = subjects.select("query", term=term.rank("dense")).unique().to_numpy().T
    features = csr_array(
        (np.ones(len(rows)), (rows, terms)), (len(forms), terms.max(initial=0) + 1)
    )
    inputs = features[examples["query"].to_numpy()]
    weights = np.log2(2 + examples["count"].to_numpy())
    learner = LogisticRegression(max_iter=300).fit(inputs, examples["label"].to_numpy(), weights)
    return pl.Series(learner.predict_proba(features)[:, 1])


def _with_doubtful(forms: pl.DataFrame, likeness: pl.Series) -> pl.DataFrame:
    """In a chat that asks for values, more is a reply or an answer, unless it is like a request."""
    late, early = pl.col("opens").fill_null(1) < 0.5, pl.col("opens").fill_null(0) >= 0.5
    complains, phrased = has("action", "negation"), has("function", "negation")
    wordless = ~complains & (count("content") == pl.col("namelike")) & ~pl.col("common")
    needed = pl.when(late & ~phrased & ~complains).then(_VERY_TYPICAL).otherwise(_TYPICAL)
    doubtful = ~ASKS & (pl.lit(likeness) < needed) & ~(early & phrased & ~wordless)

    valued = pl.col("digits") | has("name", "introduction") | pl.col("chinese_name")
    brief = count("content") <= 2
    address = (has("street") & pl.col("digits")) | (count("street") >= 2)
    proper_noun = has("unknown") & ~phrased & ~pl.col("chinese")
    by_form = address | (count("number") >= 3) | (brief & (valued | proper_noun))
    # Where people open with a keyword or two, they ask in that way later too.
    terse = _share(forms.filter(early), ~phrased & ~ASKS) > _USUAL
    fragment = pl.when(phrased).then(brief & ~pl.col("mine")).otherwise(not terse)
    by_place = late & (fragment | (valued & (count("content") <= 3)))
    fits = pl.when(complains).then(late & valued & brief).otherwise(by_form | by_place)
    answer = wordless | (fits & ~has("negation"))

    agrees = pl.col("replies") & (count("content") <= 4) & (late | ~has("action") | has("yes"))
    greets = has("greeting") & wordless & ~has("field")
    talk = _TALK | (doubtful & (agrees | greets) & ~valued & ~_VALUE)
    # In "ok kavinraj" the unknown word is what was asked for.
    gives = talk & wordless & has("unknown") & ~has("greeting", "thanks", "goodbye")
    return forms.with_columns(
        talk=talk & ~gives, value=_VALUE | gives | (doubtful & answer & ~pl.col("junk"))
    )


def _with_follow_ups(forms: pl.DataFrame) -> pl.DataFrame:
    """A form that seldom opens conversations, and is twice as common later, continues a request,
    as "i need 20 of them" or "i will send it" do, however much it speaks of the log's subjects."""
    undecided = forms.filter(~_TALK, ~_VALUE)
    late = pl.col("opens").fill_null(1) < 0.5
    for column, form in ("value", GIVES_NUMBER), ("talk", PROMISES):
        later, opening = (_share(undecided.filter(place), form) for place in (late, ~late))
        if opening < min(later / 2, _USUAL):
            forms = forms.with_columns(pl.col(column) | (late & form & ~_TALK & ~_VALUE))
    return forms


def _group() -> pl.Expr:
    talk = pl.coalesce(
        *(pl.when(pl.col(name) > 0).then(pl.lit(name)) for name in SMALL_TALK), pl.lit("yes")
    )
    names = {Kind.ANSWER.value: ANSWERS, Kind.JUNK.value: JUNK}
    other = pl.col("kind").replace_strict(names, default=None, return_dtype=pl.String)
    return pl.when(pl.col("kind") == Kind.SMALL_TALK.value).then(talk).otherwise(other)
