"""Texts and clicks to the sparse counts that a discovery method fits."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.arrays import Ints, Sparse
from intentory.discovery.fitting.problem import FrameCounts
from intentory.text.characters import HAN
from intentory.text.frames import Frames
from intentory.text.frames.cues import is_cue
from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary
from intentory.text.tokens import is_stopword, words


def count_words(texts: Sequence[str]) -> Sparse:
    """Counts of every word of prepared texts, shape (texts, terms)."""
    return _counts([words(text) for text in texts])


def count_content(texts: Sequence[str]) -> Sparse:
    """The same without stop words, but with Han characters, since Chinese words share them."""
    return _counts(
        [
            [term for term in (*words(text), *_characters(text)) if not is_stopword(term)]
            for text in texts
        ]
    )


def count_frames(texts: Sequence[str], frames: Frames) -> FrameCounts:
    documents = [frames.terms(text) for text in texts]
    vocabulary = Vocabulary.of(documents)
    counts = vocabulary.counts(documents)
    content = np.flatnonzero([not is_stopword(term) for term in vocabulary.terms])
    cues = np.flatnonzero([is_cue(term) for term in vocabulary.terms])
    return FrameCounts(counts, counts[:, content], counts[:, cues])


def count_tags(texts: Sequence[str], lexicon: Lexicon) -> Sparse:
    if lexicon.tags is None:
        return csr_array((len(texts), 0), dtype=np.float32)
    return lexicon.tags.counts(texts)


def count_clicks(clicks: pl.DataFrame, keys: pl.Series, row_of: Ints, rows: int) -> Sparse:
    """Shape (rows, sites). `row_of` gives the row of each key."""
    placed = clicks.join(pl.DataFrame({"key": keys, "row": row_of}), on="key").sort("row", "site")
    sites = placed["site"].rank("dense").cast(pl.Int64).to_numpy() - 1
    where = placed["row"].to_numpy(), sites
    counts = placed["clicks"].to_numpy().astype(np.float32)
    return csr_array((counts, where), shape=(rows, sites.max(initial=-1) + 1))


def _characters(text: str) -> list[str]:
    return [] if text.isascii() else HAN.findall(text)


def _counts(documents: Sequence[Sequence[str]]) -> Sparse:
    return Vocabulary.of(documents).counts(documents)


def clicked_sites(queries: pl.Series, clicks: pl.DataFrame, sites: pl.Series) -> Sparse:
    """Shape (queries, sites): 1 where a query, given by its row or its key, led to the site."""
    pairs = queries.to_frame().with_row_index().join(clicks, on=queries.name)
    pairs = pairs.join(sites.to_frame().with_row_index("column"), on="site")
    places = pairs["index"].to_numpy(), pairs["column"].to_numpy()
    return csr_array((np.ones(len(pairs), np.float32), places), shape=(len(queries), len(sites)))
