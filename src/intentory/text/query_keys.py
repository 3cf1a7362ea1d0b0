"""`query_key` for a column of texts. It is apart because prediction must not import Polars."""

from hashlib import sha256

import numpy as np
import polars as pl

from intentory.text.key import query_key


def query_keys(texts: pl.Series) -> pl.Series:
    """`query_key` of each. Printable ASCII with single spaces needs only lower case."""
    unusual = texts.filter(texts.str.contains(r"[^ -~]|  |^ | $")).unique()
    keys = pl.Series(list(map(query_key, unusual.to_list())), dtype=pl.String)
    return texts.replace_strict(unusual, keys, default=texts.str.to_lowercase())


def query_ids(keys: pl.Series) -> pl.Series:
    """The first 64 bits of each key's SHA-256. Frozen: workspaces and their journals store ids.

    Among ten million queries, two share one in about one log of 400,000.
    """
    digests = b"".join([sha256(key).digest() for key in keys.cast(pl.Binary).to_list()])
    return pl.Series("id", np.frombuffer(digests, ">i8")[::4].astype(np.int64))
