"""Transcripts of speech: each turn cut down to the sentences that ask for something.

A caller tells a story around a request. In typed text the story is usually the request itself
("My card was declined. What can I do?"), so only a log of speech is cut.
"""

import polars as pl

from intentory.progress import log
from intentory.text.kinds.word_roles import words_with_roles

_FILLER = r"(?:ok|okay|oh|yes|yeah|yep|no|well|so|and|but|um|uh|hmm|mm|all right|alright)\b"
_OPENING = rf"^(?:(?:{_FILLER}|(?:hi|hello|hey|great|sure|actually|now|thanks|thank you)\b)[ ,.]*)+"
_SPOKEN = 0.25  # of the requests open with a filler and have several sentences
_FEWEST = 50  # requests, to judge a log by


def is_speech(texts: pl.Series) -> bool:
    """From the texts of a log's requests, as they were written."""
    spoken = texts.str.contains(rf"(?i)^{_FILLER}.*[.?!] +\w")
    return len(texts) >= _FEWEST and spoken.sum() >= _SPOKEN * len(texts)


def with_speech_cut(queries: pl.DataFrame) -> pl.DataFrame:
    """The queries, with the requests' `prepared` texts cut if they are speech."""
    is_request = queries["by_rule"].is_null()
    if not is_speech(queries["text"].filter(is_request)):
        return queries
    log.info("This log reads like speech, so turns are grouped by the sentences that ask.")
    cut = asking_sentences(queries["prepared"])
    return queries.with_columns(prepared=cut.zip_with(is_request, queries["prepared"]))


def asking_sentences(texts: pl.Series) -> pl.Series:
    """Of each prepared text, the sentences that ask about something, else those about something."""
    sentence = pl.col("text").str.extract_all(r"(?:[^.?!]|[.?!]+[^ ])+[.?!]*")
    sentences = (
        texts.to_frame("text")
        .select(sentence=sentence)
        .with_row_index("row")
        .explode("sentence")
        .with_columns(pl.col("sentence").str.strip_chars().str.replace(_OPENING, ""))
        .drop_nulls()
        .with_row_index("query")
    )
    role = pl.col("role")
    signs = (
        words_with_roles(sentences["sentence"])
        .group_by("query")
        .agg(
            subject=(role.is_in(["content", "action", "field"]) & (pl.col("word") != "name")).any(),
            asks=role.is_in(["wish", "question", "action"]).any(),
        )
    )
    asks = pl.col("asks") | pl.col("sentence").str.contains(r"\?$|\b(?:calling|wondering)\b")
    kept = (
        sentences.join(signs, on="query", maintain_order="left")
        .filter("subject")
        .filter(asks | ~asks.any().over("row"))
        .group_by("row")
        .agg(pl.col("sentence").str.join(" ").str.strip_chars_end(".?!"))
    )
    return texts.clone().scatter(kept["row"], kept["sentence"])
