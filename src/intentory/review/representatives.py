"""Choosing a few varied examples of each intent from many sure queries."""

import numpy as np
import polars as pl

from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary
from intentory.text.tokens import words

_CHOICE = 2  # the surest queries to choose varied ones from, as a multiple of those wanted


def representatives(members: pl.DataFrame, most: int, lexicon: Lexicon) -> pl.DataFrame:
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
