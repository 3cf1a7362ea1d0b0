"""The examples that a workspace's decisions amount to."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from intentory.errors import IntentoryError
from intentory.knowledge.extension import missing_labels
from intentory.labels import NONE, SEPARATOR, Origin, intents_in, join_labels, split_labels
from intentory.review.inferred import inferred_queries
from intentory.review.stances import opposed
from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary
from intentory.text.tokens import words
from intentory.traffic.reading import query_keys
from intentory.workspace.decisions import DISCARD
from intentory.workspace.state import State

PER_INTENT = 300  # inferred examples
_CHOICE = 2  # the surest queries to choose varied ones from, as a multiple of those wanted
_SURVEY = 20_000  # queries that cue phrases are learnt from


def examples_of(state: State, per_intent: int | None = None) -> pl.DataFrame:
    """text, label, origin and entities: the known examples, then what decisions add.

    Entities are null where nobody marked them, as in all of a source that has no markup.
    """
    per_intent = PER_INTENT if per_intent is None else per_intent
    if per_intent < 0:
        raise IntentoryError(f"--per-intent takes a number from 0 up, not {per_intent}.")
    lexicon = state.snapshot.lexicon
    queries = state.queries.rename({"intent": "label"})
    confirmed = _confirmed(state)
    given = state.known.with_columns(
        key=query_keys(state.known["text"]),
        origin=pl.lit(Origin.GIVEN.value),
        entities=pl.when(pl.col("entities").list.len().sum().over("source") > 0).then("entities"),
    )
    # A person's word on a query outranks a file's, and a file's outranks a cluster's.
    given = given.join(confirmed, on="key", how="anti", maintain_order="left")
    combine = bool(given["label"].str.contains(SEPARATOR, literal=True).any())
    old = [*intents_in(given["label"]), NONE]
    # Where intents combine, a query in a new cluster can have a known intent as well.
    sure = inferred_queries(state, combined=~pl.col("intent").is_in(old) & combine)
    is_new = ~pl.col("label").is_in(old) & combine
    members = sure.filter(is_new | ~pl.col("key").is_in(given["key"].implode()))
    members = members.with_columns(origin=pl.lit(Origin.INFERRED.value))
    inferred = _representatives(members, per_intent, lexicon)
    if not combine:
        certain = pl.concat([given["text", "label"], confirmed["text", "label"]])
        inferred = inferred.filter(~opposed(inferred, certain, lexicon))
    elif len(inferred):
        given, inferred = _completed(given, inferred, queries, lexicon)
    columns = ["text", "label", "origin"]
    parts = [given.select(*columns, "entities"), confirmed[columns], inferred[columns]]
    return pl.concat(parts, how="diagonal")


def _confirmed(state: State) -> pl.DataFrame:
    """What a person labelled one by one: queries of the log, and texts that no log has."""
    logged = state.queries.filter(origin=Origin.CONFIRMED).select("key", "text", label="intent")
    others = state.answers.drop_nulls("text").select("key", "text", label="intent")
    rows = pl.concat([logged, others]).unique("key", keep="first", maintain_order=True)
    rows = rows.filter(pl.col("label") != DISCARD, ~pl.col("key").is_in(list(state.removed)))
    return rows.with_columns(origin=pl.lit(Origin.CONFIRMED.value))


def _representatives(members: pl.DataFrame, most: int, lexicon: Lexicon) -> pl.DataFrame:
    """For each intent, the most varied of its surest queries. Each cluster gets its share."""
    ranked = members.sort("score", "count", "key", descending=[True, True, False])
    place = pl.int_range(pl.len()).over("cluster") / pl.len().over("cluster")
    chosen = [members.clear()]
    for _, rows in ranked.sort("label", place, maintain_order=True).group_by(
        "label", maintain_order=True
    ):
        rows = rows.head(10 * _CHOICE * most)  # many may differ only in their entities
        prepared = pl.Series(lexicon.prepare(rows["text"]), dtype=pl.String)
        distinct = prepared.arg_unique().head(_CHOICE * most)
        chosen.append(rows[distinct][_varied(prepared[distinct].to_list(), most)])
    return pl.concat(chosen)


def _varied(texts: list[str], most: int) -> list[int]:
    """From the first text on, always the one that shares the fewest words with any chosen."""
    if len(texts) <= most:
        return list(range(len(texts)))
    terms = [set(words(text)) for text in texts]
    present = Vocabulary.of(terms).counts(terms)
    lengths = np.sqrt([max(len(each), 1) for each in terms])
    chosen, nearest = [], np.zeros(len(texts))
    for _ in range(most):
        chosen.append(row := int(nearest.argmin()))
        shared = present @ present[[row]].toarray()[0]
        nearest = np.maximum(nearest, shared / (lengths * lengths[row]))
        nearest[row] = np.inf
    return sorted(chosen)


def _completed(
    given: pl.DataFrame, inferred: pl.DataFrame, queries: pl.DataFrame, lexicon: Lexicon
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both tables, with the other intents that their texts invoke."""
    others = queries.join(
        pl.concat([given["key"], inferred["key"]]).to_frame(), on="key", how="anti"
    )
    others = others.filter(pl.col("label").is_not_null() | pl.col("covered_by").is_null())
    others = others.gather_every(len(others) // _SURVEY + 1)
    others = others.with_columns(pl.col("label").replace(DISCARD, NONE).fill_null(NONE))

    def pairs(rows: pl.DataFrame) -> list[tuple[str, tuple[str, ...]]]:
        labels = map(split_labels, rows["label"])
        return list(zip(lexicon.prepare(rows["text"]), labels, strict=True))

    def extended(rows: pl.DataFrame, added: Iterable[tuple[str, ...]]) -> pl.DataFrame:
        """A label that grows is then partly inferred. An example of `none` stays one."""
        grown = [
            join_labels(tuple(dict.fromkeys(own + more))) if own and {*more} - {*own} else None
            for own, more in zip(map(split_labels, rows["label"]), added, strict=False)
        ]
        label = pl.Series(grown, dtype=pl.String)
        origin = pl.when(label.is_null()).then("origin").otherwise(pl.lit(Origin.INFERRED.value))
        return rows.with_columns(label=pl.coalesce(label, "label"), origin=origin)

    to_given, to_clustered = missing_labels(pairs(given), pairs(inferred) + pairs(others))
    named = dict(inferred.select("key", "label").iter_rows())
    given = extended(given, (split_labels(named.get(key, NONE)) for key in given["key"]))
    inferred = extended(inferred, to_clustered)
    return extended(given, to_given), inferred.join(
        given, on="key", how="anti", maintain_order="left"
    )
