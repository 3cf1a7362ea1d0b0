"""`query_key` for a column of texts. It is apart because prediction must not import Polars."""

import polars as pl

from intentory.text.key import query_key


def query_keys(texts: pl.Series) -> pl.Series:
    """`query_key` of each. Printable ASCII with single spaces needs only lower case."""
    unusual = texts.filter(texts.str.contains(r"[^ -~]|  |^ | $")).unique()
    keys = pl.Series(list(map(query_key, unusual.to_list())), dtype=pl.String)
    return texts.replace_strict(unusual, keys, default=texts.str.to_lowercase())
