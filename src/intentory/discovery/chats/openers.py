"""Learning what a log's requests are like from the turns that open its conversations."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from intentory.arrays import Floats, Sparse
from intentory.discovery.chats.query_forms import ASKS, NO_SUBJECT, SURELY_ASKS, has
from intentory.text.kinds import Prompt

_FORM = 0.3  # the weight of each sign of a query's form, beside its words, which have length 1
_LATE_REQUEST = 0.5  # how much a later turn that surely asks counts as an opening one
_STRAY = 0.3  # a first turn that is less like the others than this did not open its conversation
_UNDECIDED = pl.col("undecided")


def like_openers(forms: pl.DataFrame, words: pl.DataFrame, turns: pl.DataFrame) -> pl.Series:
    """For each query, a probability that is 0.5 if such turns are as common first as later.

    Without conversations, the queries that have a request's form stand in for the first turns.
    """
    features = _features(forms, words)
    if turns.is_empty():
        asks = (ASKS | SURELY_ASKS) & _UNDECIDED
        return pl.Series(
            _fit(features, forms.with_columns(n="count", first=asks * pl.col("count")))
        )
    likeness: Floats = np.ones(len(forms))
    for _ in range(2):
        could_open = _UNDECIDED & pl.lit(pl.Series(likeness > _STRAY))
        likeness = _fit(features, _with_places(forms.with_columns(could_open=could_open), turns))
    return pl.Series(likeness)


def _with_places(forms: pl.DataFrame, turns: pl.DataFrame) -> pl.DataFrame:
    """With the number of each query's turns, `n`, and of those that come `first`."""
    known = forms.select("row", "could_open", asks=SURELY_ASKS & _UNDECIDED)
    prompt, position = pl.col("prompt"), pl.col("position")
    could = pl.col("could_open").fill_null(True) & (prompt != Prompt.VALUE)  # null: not sampled
    earliest = pl.when(could).then(position).min().over("conversation")
    opens = could & ((position == earliest) | (prompt == Prompt.REQUEST))
    places = (
        turns.join(known, on="row", how="left")
        .with_columns(first=pl.max_horizontal(opens, _LATE_REQUEST * pl.col("asks")))
        .group_by("row")
        .agg(pl.sum("first"), n=pl.len())
    )
    forms = forms.join(places, on="row", how="left", maintain_order="left")
    return forms.with_columns(pl.col("first", "n").fill_null(0))


def _features(forms: pl.DataFrame, words: pl.DataFrame) -> Sparse:
    term = pl.when(pl.col("role") != "number").then("word").otherwise(pl.lit("0")).rank("dense")
    rows, terms = words.select("query", term=term).unique().to_numpy().T
    values = np.bincount(rows)[rows] ** -0.5
    wording = csr_array((values, (rows, terms)), (len(forms), terms.max(initial=0) + 1))
    signs = forms.select(
        "digits",
        "replies",
        asks=ASKS,
        complains=has("action", "negation"),
        subject=~NO_SUBJECT,
        named=has("name", "unknown"),
    )
    return hstack([wording, csr_array(_FORM * signs.to_numpy())], format="csr")


def _fit(features: Sparse, counts: pl.DataFrame) -> Floats:
    """Logistic regression, in which the first turns weigh as much as the undecided later ones."""
    from sklearn.linear_model import LogisticRegression

    first, turns = counts.select("first", "n").to_numpy().astype(float).T
    doubtful = (turns - first) @ counts["undecided"].to_numpy()
    if not first.any() or not doubtful:
        return np.full(len(first), 0.5)
    order = counts["key"].arg_sort().to_numpy()  # so that the order of a log's rows changes nothing
    weights = np.concatenate([first[order], (turns - first)[order] * first.sum() / doubtful])
    rows, labels, used = np.tile(order, 2), np.repeat([1, 0], len(order)), weights > 0
    learner = LogisticRegression(max_iter=300).fit(
        features[rows[used]], labels[used], weights[used]
    )
    return np.asarray(learner.predict_proba(features)[:, 1])
