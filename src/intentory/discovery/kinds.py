"""Telling requests from small talk, answers and junk, by a query's words and the log around it.

The same words can be either: "Paris" is a search, or the answer to "Where to?". So the forms that
leave no doubt come first, and their shares tell whether the log is a chat in which values are asked
for. Only there is a doubtful query anything but a request.
"""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.text.junk import junk_keys
from intentory.text.kinds import Kind, Prompt
from intentory.text.word_roles import COURTESIES, ROLE, SMALL_TALK, words_with_roles

ANSWERS, JUNK = "answers", "junk"  # the names of groups, beside those of SMALL_TALK
_CHAT = 0.03  # of the traffic is plainly small talk or a labelled value
_ASKS_VALUES = 0.1  # of a chat's other traffic is plainly a value
_TAUGHT = 20_000  # queries, from which the words of a log's requests are learned
_EMAIL = r"\w ?@ ?\w|\w at \w+ dot \w"
_FORM = ["wish", "question", "function"]  # the roles that make a text look like a request


def _count(*roles: str) -> pl.Expr:
    return pl.sum_horizontal(roles)


def _has(*roles: str) -> pl.Expr:
    return _count(*roles) > 0


_SUBJECT = _has("content", "action", "question", "field", "street", "introduction")
_PLAIN_TALK = _has(*SMALL_TALK) & ~_SUBJECT & ~_has("number", "name", "unknown", "wish")
_CHAT_TALK = (
    (_has(*SMALL_TALK) | _has("approval") & ~_has("wish"))
    & ~_SUBJECT
    & (_count("name", "unknown") <= 1)
    & ~pl.col("digits")
)
_STATED = ~_has("wish", "question", "action", "negation")
_LABELLED_VALUE = _STATED & (
    (_has("introduction") | pl.col("email")) & (_count("content") <= 2)
    | _has("field") & _has("number") & ~_has("content", "unknown")
)
_BARE_VALUE = _STATED & _has("number", "name") & ~_has("content", "unknown")
_ASKS = _has("wish", "question") & _has("content", "action", "field") | (
    pl.col("lead") == "action"
) & (_count("action") > 0)


def with_kinds(queries: pl.DataFrame, turns: pl.DataFrame, corrected: pl.DataFrame) -> pl.DataFrame:
    """The queries with `kind`, and `by_rule`: the name of their group, or null for a request.

    `queries` has row, key, prepared and count; `turns` has row, conversation, position and prompt;
    `corrected` has key and kind.
    """
    words = words_with_roles(queries["prepared"])
    forms = _forms(queries, words)
    chat = _share(forms, _PLAIN_TALK | _LABELLED_VALUE) >= _CHAT or (turns["prompt"] > 0).any()
    forms = forms.with_columns(
        talk=_CHAT_TALK if chat else _PLAIN_TALK,
        value=_LABELLED_VALUE | _BARE_VALUE if chat else _LABELLED_VALUE,
    )
    forms = _with_places(forms, turns)
    if chat and _share(forms.filter(~pl.col("talk")), pl.col("value")) >= _ASKS_VALUES:
        forms = _with_doubtful(forms.with_columns(typical=_like_requests(forms, words)))
    asked = (pl.col("asked").fill_null(0) > 0.5) & ~_ASKS & ~_has("negation")
    kind = (
        pl.when("talk")
        .then(pl.lit(Kind.SMALL_TALK.value))
        .when(pl.col("value") | asked)
        .then(pl.lit(Kind.ANSWER.value))
        .when("junk")
        .then(pl.lit(Kind.JUNK.value))
        .otherwise(pl.lit(Kind.REQUEST.value))
    )
    kind = pl.col("key").replace_strict(
        corrected["key"], corrected["kind"], default=kind, return_dtype=pl.String
    )
    return queries.with_columns(forms.with_columns(kind=kind).select("kind", by_rule=_group()))


def with_main_kind(clusters: pl.DataFrame, queries: pl.DataFrame) -> pl.DataFrame:
    """The clusters, each with the `kind` of most of its traffic."""
    traffic = queries.group_by(pl.col("cluster").cast(pl.Int64), "kind").agg(pl.sum("count"))
    main = traffic.sort("count", "kind").unique("cluster", keep="last").drop("count")
    clusters = clusters.drop("kind", strict=False).join(
        main, on="cluster", how="left", maintain_order="left"
    )
    return clusters.with_columns(pl.col("kind").fill_null(Kind.REQUEST.value))


def _forms(queries: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """The queries, with their number of words in each role, and the role that they `lead` with."""
    roles = ROLE.categories.to_list()
    counts = np.zeros((len(queries), len(roles)), np.int32)
    np.add.at(counts, (words["query"].to_numpy(), words["role"].to_physical().to_numpy()), 1)
    leads = words.filter(~pl.col("role").is_in(["function", "polite", "greeting"])).unique(
        "query", keep="first"
    )
    text = pl.col("prepared")
    return (
        queries.select("row", "key", "prepared", "count")
        .with_row_index("query")
        .join(leads.select("query", lead="role"), on="query", how="left", maintain_order="left")
        .with_columns(
            *pl.DataFrame(counts, roles, orient="row"),
            pl.col("lead").fill_null("function"),
            digits=text.str.contains(r"\d"),
            email=text.str.contains(_EMAIL),
            junk=junk_keys(queries["prepared"]),
        )
    )


def _share(forms: pl.DataFrame, condition: pl.Expr) -> float:
    return float(forms.filter(condition)["count"].sum()) / max(float(forms["count"].sum()), 1)


def _with_places(forms: pl.DataFrame, turns: pl.DataFrame) -> pl.DataFrame:
    """The share of each query's turns that `opens` its conversation, or was `asked` for."""
    said = turns.cast({"row": forms["row"].dtype}).join(
        forms.filter(~pl.col("talk"), ~pl.col("value")), on="row", how="semi"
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

    The teacher is the place in a conversation, or else the form. The learner sees neither.
    """
    from sklearn.linear_model import LogisticRegression

    opens = pl.col("opens").fill_null(_ASKS.cast(pl.Float64)) >= 0.5
    lessons = forms.select(
        "query", "key", "count", label=opens & ~pl.col("talk") & ~pl.col("value")
    )
    lessons = lessons.sort("key").gather_every(len(forms) // _TAUGHT + 1)
    if lessons["label"].n_unique() < 2:
        return pl.repeat(0.0, len(forms), eager=True)
    role = pl.col("role").cast(pl.String)
    term = pl.when(role.is_in(["number", "name"])).then(role).otherwise("word")
    terms = words.filter(~role.is_in(_FORM)).select("query", term=term.rank("dense")).unique()
    places = terms["query"].to_numpy(), terms["term"].to_numpy()
    features = csr_array((np.ones(len(terms)), places), (len(forms), places[1].max(initial=0) + 1))
    learner = LogisticRegression(max_iter=300)
    learner.fit(
        features[lessons["query"].to_numpy()],
        lessons["label"].to_numpy(),
        np.log2(1 + lessons["count"].to_numpy()),
    )
    return pl.Series(learner.predict_proba(features)[:, 1])


def _with_doubtful(forms: pl.DataFrame) -> pl.DataFrame:
    """In a chat that asks for values, more is an answer or a reply, unless it is like a request."""
    late, early = pl.col("opens").fill_null(1) < 0.5, pl.col("opens").fill_null(0) >= 0.5
    untypical = pl.col("typical") < 0.3
    valued = _has("number", "name", "introduction", "street")
    wordless = ~_has("content", "action", "negation")
    sentence = _has("function", "negation") & _has("content", "action")
    replies = pl.col("lead").is_in(COURTESIES)
    free = ~_ASKS & untypical & ~(early & sentence)
    return forms.with_columns(
        talk=pl.col("talk")
        | free & replies & ~valued & ~pl.col("value") & (late | ~_has("action")),
        value=pl.col("value")
        | free
        & ~pl.col("junk")
        & (
            wordless
            | valued
            & (
                late
                | ~_has("action", "negation") & (_has("street", "name") | (_count("content") <= 2))
            )
            | late & ~_has("action", "negation")
        ),
    )


def _group() -> pl.Expr:
    talk = pl.coalesce(
        *(pl.when(pl.col(name) > 0).then(pl.lit(name)) for name in SMALL_TALK), pl.lit("yes")
    )
    names = {Kind.ANSWER.value: ANSWERS, Kind.JUNK.value: JUNK}
    other = pl.col("kind").replace_strict(names, default=None, return_dtype=pl.String)
    return pl.when(pl.col("kind") == Kind.SMALL_TALK.value).then(talk).otherwise(other)
