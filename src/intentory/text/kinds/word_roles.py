"""The role of each word of a query in a chat: courtesy, label of a value, value or content."""

import re
from functools import cache

import polars as pl

from intentory.languages import INSTALLED
from intentory.text.characters import HAN
from intentory.text.wordlists import given_names, ordinary_words

SMALL_TALK = ("goodbye", "no", "thanks", "greeting", "yes")  # of several, the first names a text
COURTESIES = (*SMALL_TALK, "approval")
_LISTED = (
    *("greeting", "thanks", "yes", "no", "goodbye", "approval", "polite", "function", "wish"),
    *("negation", "action", "question", "introduction", "field", "street", "number"),
)
# Words of no list are a `number` if they have a digit, else `content` if they are in the
# dictionary or in another script, a `name` if they are a given name, and otherwise `unknown`.
ROLE = pl.Enum([*_LISTED, "content", "name", "unknown"])


@cache
def listed_roles() -> dict[str, str]:
    """The role of each word and phrase in `kinds.toml`: the first, of several."""
    return {entry: role for role in reversed(_LISTED) for entry in INSTALLED.words("kinds", role)}


def words_with_roles(texts: pl.Series) -> pl.DataFrame:
    """`query` (a text's place), word and role, for each word or phrase of normalised texts."""
    text = pl.col("text").str.replace_all("['’´`]", "")
    words = (
        texts.to_frame("text")
        .select(word=text.str.extract_all(_token()))
        .with_row_index("query")
        .explode("word")
        .drop_nulls()
    )
    roles = words.select(pl.col("word").unique()).with_columns(role=_role(pl.col("word")))
    return words.join(roles, on="word", maintain_order="left")


def _role(word: pl.Expr) -> pl.Expr:
    def role(name: str, condition: pl.Expr) -> pl.Expr:
        return pl.when(condition).then(pl.lit(name))

    unaccented = word.str.normalize("NFD").str.replace_all(r"\p{M}", "")
    return pl.coalesce(
        word.replace_strict(listed_roles(), default=None, return_dtype=pl.String),
        role("function", word.str.contains("^[a-z]$")),  # an initial, or part of a code
        role("unknown", word.str.contains(r"^[a-z]{2,}\d{1,2}[a-z]*$")),  # ps5, mp3
        role("number", word.str.contains(r"\d")),
        role("content", word.is_in(list(ordinary_words())) | word.str.contains(r"[^\p{Latin}]")),
        role("name", unaccented.is_in(list(given_names()))),
        *(role(name, word.str.contains(_run_together(name))) for name in COURTESIES),
        pl.lit("unknown"),
    ).cast(ROLE)


def _run_together(role: str) -> str:
    """A pattern for a courtesy that is stretched or runs into others: "hiii", "okthanks"."""

    def words(*roles: str) -> str:
        return "|".join(w for w, r in listed_roles().items() if r in roles and w.isascii())

    return rf"^(?:{words(*COURTESIES)})?(?:{words(role)})(?:{words(*COURTESIES)}|you|[eikmsuy])*$"


@cache
def _token() -> str:
    longest_first = sorted(listed_roles(), key=lambda entry: (-len(entry), entry))
    # An ASCII word boundary is far quicker.
    phrases = (re.escape(x) + r"(?-u:\b)" * x[-1].isascii() for x in longest_first if " " in x)
    unspaced = filter(HAN.match, longest_first)
    return "|".join([*phrases, *unspaced, r"\p{Han}|[\w--\p{Han}]+"])
