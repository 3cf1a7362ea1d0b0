"""Finding the queries that have the words of a small group, without preparing any of them."""

from collections import Counter

import polars as pl

from intentory.text.tokens import UNSPACED, words

_USES, _TIMES = 3, 10  # a group's word is in this many of its queries, and this much commoner


def word_weights(members: pl.DataFrame, usual: pl.Series) -> pl.DataFrame:
    """group, word and weight: the log of how much commoner it is in the keys of the group's
    `members` than in the `usual` ones."""
    rows = [
        (group, word, uses / len(keys))
        for group, keys in members.group_by("group").agg("key").rows()
        for word, uses in Counter(word for key in keys for word in set(words(key))).items()
        if uses >= _USES
    ]
    schema = {"group": pl.Int64, "word": pl.String, "share": pl.Float64}
    # Where words have spaces, the start of one matches too: `star` finds `stars`.
    unspaced = pl.col("word").str.contains(f"[{UNSPACED}]")
    own = pl.DataFrame(rows, schema, orient="row").with_columns(
        pl.when(unspaced).then("word").otherwise(" " + pl.col("word"))
    )
    uses = _matches(usual, own["word"]).group_by("word").len()
    times = pl.col("share") * len(usual) / (pl.col("len").fill_null(0) + 1)
    weights = own.join(uses, on="word", how="left").filter(times >= _TIMES)
    # Whole numbers, so that a sum does not depend on how threads share it.
    return weights.select("group", "word", weight=(100 * times.log()).cast(pl.Int64))


def matching(queries: pl.DataFrame, weights: pl.DataFrame) -> pl.DataFrame:
    """For each group of `weights`, the queries whose words weigh most, up to its `most`. A query
    is there once for each such group, with its `weight`."""
    matches = _matches(queries["key"], weights["word"]).join(weights, on="word")
    sums = matches.group_by("index", "group", "most").agg(pl.sum("weight"))
    top = heaviest(sums.with_columns(queries["id"].gather(sums["index"])))
    return queries[top["index"]].hstack(top.select("group", "most", "weight"))


def heaviest(matched: pl.DataFrame) -> pl.DataFrame:
    """The same of several such results."""
    ranked = matched.sort("weight", "id", descending=True)
    return ranked.filter(pl.int_range(pl.len()).over("group") < pl.col("most"))


def _matches(keys: pl.Series, wanted: pl.Series) -> pl.DataFrame:
    """index and word, once for each word that a key has."""
    found = (" " + pl.lit(keys)).str.extract_many(
        pl.lit(wanted.unique()).implode(), overlapping=True
    )
    return pl.select(word=found).with_row_index().explode("word").drop_nulls().unique()
