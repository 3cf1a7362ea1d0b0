"""The examples that a workspace's decisions amount to."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import DISCARD, NONE, SEPARATOR, Origin, intents_in
from intentory.review.caching import keep_latest
from intentory.review.inferred import inferred_queries
from intentory.review.multi_label import with_other_intents
from intentory.review.representatives import representatives
from intentory.review.stances import opposed
from intentory.text.query_keys import query_keys
from intentory.workspace.state import State

PER_INTENT = 300  # inferred examples


@keep_latest
def examples_of(state: State, per_intent: int | None = None) -> pl.DataFrame:
    """text, label, origin and entities: the known examples, then what decisions add.

    Entities are null where nobody marked them, as in all of a source that has no markup.
    """
    per_intent = PER_INTENT if per_intent is None else per_intent
    if per_intent < 0:
        raise IntentoryError(f"--per-intent takes a number from 0 up, not {per_intent}.")
    lexicon = state.snapshot.lexicon
    queries = state.sample.rename({"intent": "label"})
    confirmed = _confirmed(state)
    given = state.known.with_columns(
        key=query_keys(state.known["text"]),
        origin=pl.lit(Origin.GIVEN.value),
        entities=pl.when(pl.col("entities").list.len().sum().over("source") > 0).then("entities"),
    )
    # A person's label outranks a file's, which outranks an LLM's or a cluster's.
    is_given = pl.col("key").is_in(given["key"].implode())
    confirmed = confirmed.filter(~is_given | (pl.col("origin") != Origin.MODEL.value))
    given = given.join(confirmed, on="key", how="anti", maintain_order="left")
    combine = bool(given["label"].str.contains(SEPARATOR, literal=True).any())
    old = [*intents_in(given["label"]), NONE]
    # Where intents combine, a query in a new cluster can have a known intent as well.
    sure = inferred_queries(state, combined=~pl.col("intent").is_in(old) & combine)
    is_new = ~pl.col("label").is_in(old) & combine
    members = sure.filter(is_new | ~pl.col("key").is_in(given["key"].implode()))
    members = members.with_columns(origin=pl.lit(Origin.INFERRED.value))
    inferred = representatives(members, per_intent, lexicon)
    if not combine:
        certain = pl.concat([given["text", "label"], confirmed["text", "label"]])
        inferred = inferred.filter(~opposed(inferred, certain, lexicon))
    elif len(inferred):
        given, inferred = with_other_intents(given, inferred, queries, lexicon)
    columns = ["text", "label", "origin"]
    parts = [given.select(*columns, "entities"), confirmed[columns], inferred[columns]]
    return pl.concat(parts, how="diagonal")


def _confirmed(state: State) -> pl.DataFrame:
    """What was labelled one by one: queries of the log, and texts that no log has now."""
    rows = state.answers.filter(pl.col("intent") != DISCARD, ~pl.col("removed"))
    rows = rows.join(state.sample.select("id", "text", "order"), on="id", how="left")
    kept = pl.col("id").replace_strict(state.texts, default=None, return_dtype=pl.String)
    rows = rows.with_columns(text=pl.coalesce("text", kept)).drop_nulls("text")
    rows = rows.sort("order", "text", nulls_last=True)
    return rows.select("text", "origin", key=query_keys(rows["text"]), label="intent")
