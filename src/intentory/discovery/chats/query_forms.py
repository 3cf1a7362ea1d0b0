"""The form of each query, as counts of its words by role, and what the forms mean."""

import numpy as np
import polars as pl

from intentory.languages import INSTALLED, rules_for
from intentory.text.kinds.junk import junk_keys
from intentory.text.kinds.word_roles import COURTESIES, ROLE, SMALL_TALK
from intentory.text.wordlists import family_names, given_names

_SIGNS = {
    "digits": r"\d",
    "long_number": r"\d{5}|(?:^|\D)(?:\d{3}(?:\D|$)|(?:[03-9]\d|1[0-8]|2[1-9])\d\d)",  # no year
    "email": r"\w ?@ ?\w|{spoken_email}",
    "bare_name": "{bare_name}",
    "bare_address": "^{bare_address}$",
    "complaint": "{complaint}",
    "inverted": "{inverted}",  # a question
    "asking": "{asking}",
}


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
    # "Yes, send it" asks for something, and "Yes, I will send it" does not.
    commands = first(*COURTESIES) == "action"
    commands |= (first("function", "greeting") == "action") & ~replies
    rules = rules_for(INSTALLED, "kinds")
    commands |= (first() == "content") & texts.str.contains(rules.source("{verb_and_object}"))
    listed = pl.col("word").is_in(list(given_names() | family_names()))
    namelike = words.filter(pl.col("role") == "content", listed)["query"].to_numpy()
    forms = pl.DataFrame(counts, roles, orient="row").with_row_index("query")
    return forms.with_columns(
        **{name: texts.str.contains(rules.source(sign)) for name, sign in _SIGNS.items()},
        namelike=np.bincount(namelike, minlength=len(texts)),  # content that is a name too: "rose"
        replies=replies,
        commands=commands,
        junk=junk_keys(texts),
    )


_SUBJECT = has("content", "action", "question", "field", "street", "introduction")
_WISHES = has("wish", "question") | pl.col("inverted")
_STATED = ~_WISHES & ~has("action", "negation")

# What these forms mean does not depend on the log.
ASKS = (
    pl.col("commands")
    | (_WISHES & has("content", "action", "unknown"))
    | (_WISHES & has("field") & (has("question") | ~pl.col("digits")))
)
PLAIN_TALK = has(*SMALL_TALK) & ~_SUBJECT & ~has("number", "name", "unknown", "wish")
LABELLED_VALUE = _STATED & (
    ((has("introduction") | pl.col("email")) & (count("content") - pl.col("namelike") <= 1))
    | (has("field") & pl.col("long_number") & ~has("content", "unknown"))
)

# These could be searches, were the log no chat.
CHAT_TALK = (
    (has(*SMALL_TALK) | (has("approval") & ~has("wish")))
    & ~_SUBJECT
    & (count("name", "unknown") <= 1)
    & ~pl.col("digits")
)
BARE_VALUE = _STATED & (
    pl.col("bare_address") | (has("number", "name") & ~has("content", "unknown"))
)

# Only its place in conversations tells whether "I want the large one" asks or answers. These ask.
_PHRASED = pl.any_horizontal("inverted", "commands", pl.col("asking") & ~pl.col("digits"))
_COMPLAINS = pl.col("complaint") | (
    has("negation") & has("content", "action", "field") & ~pl.col("replies")
)
SURELY_ASKS = has("question") | (ASKS & (has("action") | _PHRASED)) | _COMPLAINS
NO_SUBJECT = count("content", "action") == pl.col("namelike")
_VALUED = has("name", "introduction") | pl.col("digits") | pl.col("bare_name")
_WORDLESS = NO_SUBJECT & (~has("field") | has("unknown", "number", "function"))
COULD_REPLY = pl.col("replies") | has("street") | ((count("content") <= 2) & (_VALUED | _WORDLESS))
