"""Finding queries by their words, by what they mean, and in their conversations."""

import re

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, unit_rows
from intentory.encoder import Encoder, encode, open_encoder
from intentory.errors import IntentoryError
from intentory.review.caching import keep_latest
from intentory.review.conditions import IS_ANSWERED
from intentory.review.labelling import ids_of
from intentory.review.questions.pool import pool_of
from intentory.text.characters import either_script
from intentory.text.key import query_key
from intentory.workspace.snapshot import OWN_ENCODER, Snapshot
from intentory.workspace.state import State
from intentory.workspace.vectors import stored_vectors

_TURNS_AROUND = 10
_APOSTROPHES = "'’‘ʼ`"
# What ends a sentence or quotes it is no part of a word; the signs in `C#` and `3.5` are.
_BETWEEN_WORDS = re.compile(r'[\s,;!?"“”()。、「」《》¿¡]|[.:]+(?!\S)')


def search(
    state: State, text: str, by: str, limit: int, encoder: Encoder | None = None
) -> tuple[pl.DataFrame, int]:
    """The first queries, and how many match (by words) or were compared (by meaning)."""
    if by == "words":
        key = query_key(text)
        words = {*filter(None, _BETWEEN_WORDS.split(key))} or {*key.split()}
        return _by_words(state, list(map(_pattern, words)), limit)
    if by != "meaning":
        raise IntentoryError(f"There is no search by `{by}`. Choose words or meaning.")
    snapshot = state.snapshot
    rows, vectors = _index(snapshot)
    (vector,) = encode(encoder or _encoder(snapshot), snapshot.lexicon.prepare([text]))
    if len(vector) != vectors.shape[1]:
        raise IntentoryError("That is not the encoder that this workspace was made with.")
    similarity = vectors @ vector
    best = np.argsort(-similarity, kind="stable")[:limit]
    return state.sample[rows[best]].with_columns(similarity=similarity[best]), len(rows)


def nearest_answered(state: State, text: str, count: int) -> pl.DataFrame:
    """text and intent of the answered queries that are most like this one, the nearest first."""
    pool = pool_of(state.snapshot)
    queries = state.sample[pool.rows].with_row_index("place")
    own = pl.col("key") == query_key(text)
    asked, answered = queries.filter(own), queries.filter(IS_ANSWERED & ~own).drop_nulls("intent")
    if asked.is_empty():
        return answered.clear().select("text", "intent")
    points = pool.spaces[0].points
    similarity = points[answered["place"].to_numpy()] @ points[asked["place"][0]]
    return answered[np.argsort(-similarity, kind="stable")[:count]].select("text", "intent")


def vectors_of(snapshot: Snapshot, ids: pl.Series) -> tuple[Ints, Floats | None]:
    """The places in `ids` of the queries that have a vector, and those vectors."""
    if not snapshot.sample["vector"].count():
        return np.arange(0), None
    rows, vectors = _index(snapshot)
    encoded = snapshot.sample["id"].to_numpy()[rows]
    _, places, at = np.intersect1d(ids.to_numpy(), encoded, assume_unique=True, return_indices=True)
    return places, vectors[at]


@keep_latest
def _index(snapshot: Snapshot) -> tuple[Ints, Floats]:
    """The rows of the sample that have a vector, and their unit vectors."""
    stored = stored_vectors(snapshot)
    if stored is None or snapshot.settings.encoder is None:
        raise IntentoryError(
            f"The method {snapshot.settings.method} makes no sentence vectors, so this workspace "
            "cannot be searched by meaning. Search by word, or run discover with --method joint."
        )
    rows, vectors = stored
    return rows, unit_rows(vectors)


@keep_latest
def _encoder(snapshot: Snapshot) -> Encoder:
    if snapshot.settings.encoder == OWN_ENCODER:
        raise IntentoryError(
            "This workspace was made with an encoder object, so a search by meaning needs it "
            'again, in Python: work.search(text, by="meaning", encoder=...).'
        )
    return open_encoder(str(snapshot.settings.encoder))


def _by_words(state: State, patterns: list[str], limit: int) -> tuple[pl.DataFrame, int]:
    has_all = pl.all_horizontal(pl.lit(True), *map(pl.col("key").str.contains, patterns))
    matching = state.snapshot.table.whole().filter(has_all).select("id", "count", "order")
    found = matching.collect(engine="streaming")
    first = found.top_k(limit, by=["count", "order"], reverse=[False, True])
    return state.rows(first["id"]).sort("count", "order", descending=[True, False]), len(found)


def _pattern(word: str) -> str:
    """A Latin word must begin a word: `pin` does not find `shipping`."""
    start = r"(?-u:\b)" if word[0].isascii() and word[0].isalnum() else ""
    forms = (_APOSTROPHES if c in _APOSTROPHES else either_script(c) for c in word)
    return start + "".join(f"[{each}]" if each[1:] else pl.escape_regex(each) for each in forms)


def conversations_with(state: State, text: str, count: int = 3) -> pl.DataFrame:
    """conversation, position, text and kind of the turns around a query, in its first `count`
    conversations. `asked` marks the query itself."""
    turns, asked = state.snapshot.turns, pl.col("id") == ids_of([text])[0]
    found = turns.filter(asked).unique("conversation", keep="first", maintain_order=True)
    found = found.head(count).select("conversation", at="position")
    around = turns.join(found, on="conversation", maintain_order="left").filter(
        (pl.col("position").cast(pl.Int64) - pl.col("at")).abs() <= _TURNS_AROUND
    )
    texts = state.rows(around["id"].unique()).select("id", "text", "kind")
    return around.join(texts, on="id", maintain_order="left").select(
        "conversation", "position", "text", "kind", asked=asked
    )
