"""Telling queries that carry no request from the rest."""

import re

import polars as pl

_LETTER = re.compile(r"[^\W\d_]")
_MASH = re.compile(r"[bcdfghjklmnpqrstvwxz]{7}|asdf|sdfg|qwer|zxcv|hjkl|^(.{1,2})\1{3,}.?$")


def is_junk(key: str) -> bool:
    """Whether a query is only digits, signs or emoji, or one run of mashed keys."""
    if not _LETTER.search(key):
        return True
    return key.isascii() and all(_MASH.search(word) for word in key.split())


def junk_keys(keys: pl.Series) -> pl.Series:
    """`is_junk` of each key."""
    # Mashed keys make no short words, and no Chinese.
    suspects = (~keys.str.contains(r"\p{Han}|(?:^| )[a-z]{1,3}(?: |$)")).arg_true()
    junk = pl.repeat(False, len(keys), eager=True)
    return junk.scatter(suspects, pl.Series(map(is_junk, keys.gather(suspects)), dtype=pl.Boolean))
