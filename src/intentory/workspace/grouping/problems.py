"""Tables of queries, clicks and known examples to the arrays that a discovery method needs."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.arrays import Ints, Sparse
from intentory.labels import split_labels
from intentory.text.characters import HAN
from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary
from intentory.text.tokens import is_stopword, words

_EXAMPLES = 60  # of each known intent, beside those that are in the log
_FRILLS = re.compile(
    r"[.,!?;:。、]|\b(?:hi|hello|hey|please|pls|thanks|thank you)\b|你好|请问|谢谢"
)
_SURE = 0.97  # the confidence from which `cim` clamps; with less, unseen intents are clamped too


def wording(text: str) -> str:
    """A prepared text without punctuation and courtesies, unless it has nothing else."""
    return " ".join(_FRILLS.sub(" ", text).split()) or text


def count_words(texts: Sequence[str]) -> Sparse:
    """Counts of every word of prepared texts, shape (texts, terms)."""
    return _counts([words(text) for text in texts])


def count_content(texts: Sequence[str]) -> Sparse:
    """The same without stop words, but with Han characters, since Chinese words share them."""
    return _counts(
        [
            [term for term in (*words(text), *_characters(text)) if not is_stopword(term)]
            for text in texts
        ]
    )


def count_tags(texts: Sequence[str], lexicon: Lexicon) -> Sparse:
    if lexicon.tags is None:
        return csr_array((len(texts), 0), dtype=np.float32)
    return lexicon.tags.counts(texts)


def count_clicks(clicks: pl.DataFrame, keys: pl.Series, row_of: Ints, rows: int) -> Sparse:
    """Shape (rows, sites). `row_of` gives the row of each key."""
    placed = clicks.join(pl.DataFrame({"key": keys, "row": row_of}), on="key").sort("row", "site")
    sites = placed["site"].rank("dense").cast(pl.Int64).to_numpy() - 1
    where = placed["row"].to_numpy(), sites
    counts = placed["clicks"].to_numpy().astype(np.float32)
    return csr_array((counts, where), shape=(rows, sites.max(initial=-1) + 1))


def anchors(known: pl.DataFrame, lexicon: Lexicon, logged: Sequence[str]) -> dict[str, str]:
    """Prepared known examples, each with the one intent that it stands for.

    An example with several labels is used only for an intent that has none of its own. Of many
    examples some are taken, so that they do not outweigh the log.
    """
    labels: dict[str, set[str]] = defaultdict(set)
    spelled = {wording(text): text for text in logged}
    for text, label in sorted(zip(lexicon.prepare(known["text"]), known["label"], strict=True)):
        labels[spelled.setdefault(wording(text), text)].update(split_labels(label))
    alone = {intent for intents in labels.values() if len(intents) == 1 for intent in intents}
    in_log, taken, chosen = set(logged), Counter[str](), {}
    for text in sorted(labels, key=lambda text: (zlib.crc32(text.encode()), text)):
        intents = labels[text] if len(labels[text]) == 1 or text in in_log else labels[text] - alone
        intent = min(intents, key=lambda name: (taken[name], name), default=None)
        if intent is not None and (text in in_log or taken[intent] < _EXAMPLES):
            chosen[text] = intent
            taken[intent] += text not in in_log
    return chosen


def confident_guesses(
    known: pl.DataFrame, lexicon: Lexicon, texts: list[str], seed: int
) -> list[str | None]:
    """The known intent of each query that a classifier is sure about: the paper's delta."""
    from intentory.classifier.training import Recipe, fit_model

    known = known.sort("text", "label")
    recipe = Recipe("fast", None, lexicon, seed=seed)
    model = fit_model(known["text"].to_list(), known["label"].to_list(), recipe, quiet=True)
    return [
        guess.best_guess if guess.intents and guess.confidence >= _SURE else None
        for guess in model.predict(texts)
    ]


def _characters(text: str) -> list[str]:
    return [] if text.isascii() else HAN.findall(text)


def _counts(documents: Sequence[Sequence[str]]) -> Sparse:
    return Vocabulary.of(documents).counts(documents)
