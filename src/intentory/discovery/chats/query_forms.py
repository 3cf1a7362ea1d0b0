"""The form of each query, as counts of its words by role, and what the forms mean."""

import numpy as np
import polars as pl

from intentory.text.kinds.junk import junk_keys
from intentory.text.kinds.word_roles import COURTESIES, ROLE, SMALL_TALK
from intentory.text.wordlists import SURNAMES, common_words, family_names, given_names

_SIGNS = {
    "digits": r"\d",
    "long_number": r"\d{5}|(?:^|\D)(?:\d{3}(?:\D|$)|(?:[03-9]\d|1[0-8]|2[1-9])\d\d)",  # no year
    "email": r"\w ?@ ?\w|\w at \w+ dot \w",
    "chinese": r"\p{Han}",
    "chinese_name": rf"^(?:我是)?[{SURNAMES}]\p{{Han}}{{1,2}}$",
    "mine": r"(?:^| )my |我的",
    "will": r"(?:^| )(?:i will|i'll|ill send|i(?: have|'?ve)? attached)(?: |$)",
    # A question. With two words, "will turner" is a name.
    "inverted": r"^(?:is|are|am|was|will \S+|would|can|could|do|does|did|has|should) ",
}
_VERB_AND_OBJECT = r"^(?:please )?[a-z]+ (?:an?|the|my|me|this) "  # "rate this book"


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
    commands |= (first() == "content") & texts.str.contains(_VERB_AND_OBJECT)
    listed = pl.col("word").is_in(list(given_names() | family_names()))
    namelike = words.filter(pl.col("role") == "content", listed)["query"].to_numpy()
    forms = pl.DataFrame(counts, roles, orient="row").with_row_index("query")
    return forms.with_columns(
        **{name: texts.str.contains(sign) for name, sign in _SIGNS.items()},
        namelike=np.bincount(namelike, minlength=len(texts)),  # content that is a name too: "rose"
        common=texts.is_in(list(common_words())),  # the whole text is one everyday word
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

# These could be requests, were they not late in their conversations.
_NO_QUESTION = ~has("question", "negation") & ~pl.col("inverted")
GIVES_NUMBER = pl.col("digits") & _NO_QUESTION & ~has("action") & ~pl.col("commands")
PROMISES = pl.col("will") & _NO_QUESTION & ~has("wish")
