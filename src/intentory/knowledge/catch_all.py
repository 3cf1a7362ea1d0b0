"""Types that take in names of many other types, as a film's tags hold genres, people and places.

That a name is of such a type says little about it.
"""

import polars as pl

_SOME, _NEARLY_ALL = 0.25, 0.9  # of another type's weight that is in names which this one has too
_MANY = 3  # types


def catch_alls(entities: pl.DataFrame) -> set[str]:
    """`entities` has name, type and weight."""
    return set(_overlaps(entities.with_columns(key=pl.col("name").str.to_lowercase()))["wider"])


def borrowed(names: pl.DataFrame) -> pl.DataFrame:
    """More rows of type, weight and key. Tags hold nearly every genre, so the tag "romantic
    comedy" may be one too; its neighbours in the log will tell."""
    return (
        names.rename({"type": "wider"})
        .join(_overlaps(names).filter(pl.col("share") >= _NEARLY_ALL), on="wider")
        .join(names, on=["key", "type"], how="anti")
        .select("type", "weight", "key")
    )


def _overlaps(names: pl.DataFrame) -> pl.DataFrame:
    """Each type with a catch-all that is `wider`, and the `share` of it which that takes in."""
    return (
        names.with_columns(total=pl.sum("weight").over("type"))
        .join(names.select("key", wider="type").unique(), on="key")
        .filter(pl.col("type") != pl.col("wider"))
        .group_by("type", "wider")
        .agg(share=pl.sum("weight") / pl.first("total"))
        .filter(pl.col("share") >= _SOME)
        .filter(pl.len().over("wider") >= _MANY)
    )
