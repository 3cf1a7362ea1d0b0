"""Finding queries by their words, or by what they mean."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, unit_rows
from intentory.encoder import Encoder, encode, open_encoder
from intentory.errors import IntentoryError
from intentory.review.caching import keep_latest
from intentory.review.conditions import IS_ANSWERED
from intentory.review.questions.pool import pool_of
from intentory.text.characters import either_script
from intentory.text.key import query_key
from intentory.workspace.snapshot import OWN_ENCODER, Snapshot
from intentory.workspace.state import State
from intentory.workspace.vectors import stored_vectors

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
    index = _index(state.snapshot)
    (vector,) = encode(encoder or index.encoder, state.snapshot.lexicon.prepare([text]))
    if len(vector) != index.vectors.shape[1]:
        raise IntentoryError("That is not the encoder that this workspace was made with.")
    similarity = index.vectors @ vector
    best = np.argsort(-similarity, kind="stable")[:limit]
    return state.sample[index.rows[best]].with_columns(similarity=similarity[best]), len(index.rows)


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


def prepare(snapshot: Snapshot) -> Encoder:
    """Load what a search by meaning needs, so that the first one is as quick as the next."""
    return _index(snapshot).encoder


def vectors_of(snapshot: Snapshot, ids: pl.Series) -> tuple[Ints, Floats | None]:
    """The places in `ids` of the queries that have a vector, and those vectors."""
    if not snapshot.sample["vector"].count():
        return np.arange(0), None
    index = _index(snapshot)
    encoded = snapshot.sample["id"].to_numpy()[index.rows]
    _, places, at = np.intersect1d(ids.to_numpy(), encoded, assume_unique=True, return_indices=True)
    return places, index.vectors[at]


@dataclass(frozen=True)
class _Index:
    rows: Ints
    vectors: Floats
    name: str

    @cached_property
    def encoder(self) -> Encoder:
        if self.name == OWN_ENCODER:
            raise IntentoryError(
                "This workspace was made with an encoder object, so a search by meaning needs it "
                'again, in Python: work.search(text, by="meaning", encoder=...).'
            )
        return open_encoder(self.name)


@keep_latest
def _index(snapshot: Snapshot) -> _Index:
    stored = stored_vectors(snapshot)
    if stored is None or snapshot.settings.encoder is None:
        raise IntentoryError(
            f"The method {snapshot.settings.method} makes no sentence vectors, so this workspace "
            "cannot be searched by meaning. Search by word, or run discover with --method joint."
        )
    rows, vectors = stored
    return _Index(rows, unit_rows(vectors), snapshot.settings.encoder)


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
