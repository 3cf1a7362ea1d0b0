"""Where intents combine, an example may have more of them than its file or its cluster says."""

from collections.abc import Iterable

import polars as pl

from intentory.knowledge.extension import missing_labels
from intentory.labels import DISCARD, NONE, Origin, join_labels, split_labels
from intentory.text.lexicon import Lexicon

_SURVEY = 20_000  # queries that cue phrases are learnt from


def with_other_intents(
    given: pl.DataFrame, inferred: pl.DataFrame, queries: pl.DataFrame, lexicon: Lexicon
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both tables, with the other intents that their texts invoke."""
    others = queries.join(given, on="key", how="anti").join(inferred, on="key", how="anti")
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
    inferred = inferred.join(given, on="key", how="anti", maintain_order="left")
    return extended(given, to_given), inferred
