"""Small talk in a language that has no word lists, found through a multilingual encoder."""

import polars as pl

from intentory.arrays import unit_rows
from intentory.encoder import Encoder, encode
from intentory.text.kinds.word_roles import ROLE, SMALL_TALK, listed_roles
from intentory.text.wordlists import common_words

_SAME_MEANING = 0.83  # cosine
_LONGEST = 25  # characters
_OTHERS = "action", "field", "negation", "question"  # "retour" is near "goodbye", but nearer these


def with_translated_talk(texts: pl.Series, words: pl.DataFrame, encoder: Encoder) -> pl.DataFrame:
    """The texts' words, in which a short text that means "thanks" or the like has that role."""
    unlisted = (pl.col("role") == "unknown") | pl.col("word").str.contains(r"[^\p{Latin}\p{Han}\d]")
    rows = words.filter(unlisted)["query"].unique().sort()
    rows = rows.filter(texts.gather(rows).str.len_chars() <= _LONGEST)
    if rows.is_empty():
        return words
    # Slang and rare words have vectors that are near everything.
    listed = {
        phrase: role
        for phrase, role in listed_roles().items()
        if role in SMALL_TALK + _OTHERS and common_words().issuperset(phrase.split())
    }
    asked, known = (unit_rows(encode(encoder, list(x))) for x in (texts.gather(rows), listed))
    cosines = asked @ known.T
    nearest = pl.Series(listed.values(), dtype=ROLE).gather(cosines.argmax(axis=1))
    talk = nearest.is_in(SMALL_TALK) & pl.Series(cosines.max(axis=1) >= _SAME_MEANING)
    return words.update(pl.DataFrame({"query": rows, "role": nearest}).filter(talk), on="query")
