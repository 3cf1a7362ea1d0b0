"""The form of each query, as counts of its words by role, and what the forms mean."""

import numpy as np
import polars as pl

from intentory.text.junk import junk_keys
from intentory.text.word_roles import COURTESIES, ROLE, SMALL_TALK, SURNAMES
from intentory.text.wordlists import family_names, given_names

_EMAIL = r"\w ?@ ?\w|\w at \w+ dot \w"
_YEAR = r"(?:^|\D)(?:19|20)\d\d(?:$|\D)"
_CHINESE_NAME = rf"^(?:我是)?[{SURNAMES}]\p{{Han}}{{1,2}}$"


def count(*roles: str) -> pl.Expr:
    return pl.sum_horizontal(roles)


def has(*roles: str) -> pl.Expr:
    return count(*roles) > 0


def forms_of(texts: pl.Series, words: pl.DataFrame) -> pl.DataFrame:
    """A row for each text: `query` (its place), a count for each role, and a few other signs."""
    roles, query = ROLE.categories.to_list(), words["query"].to_numpy()
    counts = np.zeros((len(texts), len(roles)), np.float32)
    weights = np.where(words["word"].str.contains(r"^\p{Han}$"), 0.5, 1)  # about half a word
    np.add.at(counts, (query, words["role"].to_physical().to_numpy()), weights.astype(np.float32))

    def first(*skipped: str) -> pl.Series:
        """The role of each text's first word but these."""
        rest = words.filter(~pl.col("role").is_in(["polite", *skipped]))
        rest = rest.filter(pl.col("query").ne_missing(pl.col("query").shift()))
        return pl.repeat("function", len(texts), dtype=ROLE, eager=True).scatter(
            rest["query"], rest["role"]
        )

    replies = first("function", "greeting").is_in(COURTESIES)
    listed = pl.col("word").is_in(list(given_names() | family_names()))
    namelike = words.filter(pl.col("role") == "content", listed)["query"].to_numpy()
    return (
        pl.DataFrame(counts, roles, orient="row")
        .with_row_index("query")
        .with_columns(
            namelike=np.bincount(
                namelike, minlength=len(texts)
            ),  # content that is a name too: "rose"
            replies=replies,
            # "Yes, send it" asks for something, and "Yes, I will send it" does not.
            commands=(first(*COURTESIES) == "action")
            | ((first("function", "greeting") == "action") & ~replies),
            digits=texts.str.contains(r"\d"),
            long_number=texts.str.replace_all(_YEAR, "").str.contains(r"\d{3}"),
            email=texts.str.contains(_EMAIL),
            chinese_name=texts.str.contains(_CHINESE_NAME),
            junk=junk_keys(texts),
        )
    )


_SUBJECT = has("content", "action", "question", "field", "street", "introduction")
_STATED = ~has("wish", "question", "action", "negation")

# What these forms mean does not depend on the log.
ASKS = (
    pl.col("commands")
    | (
        has("wish", "question")
        & (has("content", "action", "unknown") | (has("field") & ~pl.col("digits")))
    )
    | (has("question") & has("field"))
)
PLAIN_TALK = has(*SMALL_TALK) & ~_SUBJECT & ~has("number", "name", "unknown", "wish")
LABELLED_VALUE = _STATED & (
    ((has("introduction") | pl.col("email")) & (count("content") <= 2))
    | (has("field") & pl.col("long_number") & ~has("content", "unknown"))
)

# These could be searches, were the log no chat.
CHAT_TALK = (
    (has(*SMALL_TALK) | (has("approval") & ~has("wish")))
    & ~_SUBJECT
    & (count("name", "unknown") <= 1)
    & ~pl.col("digits")
)
BARE_VALUE = _STATED & has("number", "name") & ~has("content", "unknown")
