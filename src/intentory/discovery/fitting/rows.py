"""The rows that a method fits: the texts of queries and known examples, some with an intent."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from intentory.arrays import Bools, Ints
from intentory.discovery.fitting.templates import templates
from intentory.discovery.task import RELEASED, Task
from intentory.labels import intents_in, split_labels
from intentory.text.lexicon import Lexicon

_EXAMPLES = 60  # of each known intent, beside those that are in the log
_PADDING = r"[.,!?;:。、]|\b(?:hi|hello|hey|please|pls|thanks|thank you)\b|你好|请问|谢谢"
_SURE = 0.97  # the confidence from which `cim` clamps; with less, unseen intents are clamped too


@dataclass(frozen=True)
class Rows:
    texts: list[str]  # prepared: those of the queries, then known examples that the log lacks
    intents: list[str | None]  # the known intent that each text is clamped to
    of_query: Ints  # (queries,) the row that stands for each query


def rows_with_guesses(task: Task, queries: pl.DataFrame, new: int | None) -> Rows:
    """A row for each query, clamped where a classifier of the known examples is sure."""
    guesses: list[str | None] = [None] * len(queries)
    if intents_in(task.known["label"]):
        guesses = _confident_guesses(task.known, task.lexicon, queries["text"].to_list(), task.seed)
    return Rows(queries["prepared"].to_list(), guesses, np.arange(len(queries)))


def rows_with_examples(task: Task, queries: pl.DataFrame, new: int | None) -> Rows:
    """A row for each wording or template, and one for each known example."""
    texts, earlier = queries["prepared"].to_list(), queries["cluster"].fill_null(-1).to_numpy()
    released = queries.select(RELEASED).to_series().to_numpy()
    of_query = _shared_rows(templates(_wordings(texts)), earlier, released, new)
    shortest = dict(sorted(zip(of_query, texts, strict=True), key=lambda pair: -len(pair[1])))
    rows = [shortest[row] for row in range(len(shortest))]
    examples, logged = _examples_to_clamp(task.known, task.lexicon, rows), set(rows)
    rows += [text for text in examples if text not in logged]
    return Rows(rows, [examples.get(text) for text in rows], of_query)


def _wordings(texts: Sequence[str]) -> list[str]:
    """Prepared texts without punctuation and courtesies, unless they have nothing else."""
    bare = pl.Series(texts, dtype=pl.String).str.replace_all(rf"(?:{_PADDING}|\s)+", " ")
    return [each or text for each, text in zip(bare.str.strip_chars(), texts, strict=True)]


def _examples_to_clamp(
    known: pl.DataFrame, lexicon: Lexicon, logged: Sequence[str]
) -> dict[str, str]:
    """Prepared known examples, each with the one intent that it stands for.

    An example with several labels is used only for an intent that has none of its own. Of many
    examples some are taken, so that they do not outweigh the log.
    """
    labels: dict[str, set[str]] = defaultdict(set)
    texts = lexicon.prepare(known["text"])
    spelled = dict(zip(_wordings(logged), logged, strict=True))
    for text, label, wording in sorted(zip(texts, known["label"], _wordings(texts), strict=True)):
        labels[spelled.setdefault(wording, text)].update(split_labels(label))
    alone = {intent for intents in labels.values() if len(intents) == 1 for intent in intents}
    in_log, taken, chosen = set(logged), Counter[str](), {}
    for text in sorted(labels, key=lambda text: (zlib.crc32(text.encode()), text)):
        intents = labels[text] if len(labels[text]) == 1 or text in in_log else labels[text] - alone
        intent = min(intents, key=lambda name: (taken[name], name), default=None)
        if intent is not None and (text in in_log or taken[intent] < _EXAMPLES):
            chosen[text] = intent
            taken[intent] += text not in in_log
    return chosen


def _confident_guesses(
    known: pl.DataFrame, lexicon: Lexicon, texts: list[str], seed: int
) -> list[str | None]:
    """The known intent of each query that a classifier is sure about: the paper's delta."""
    from intentory.classifier.recipe import Recipe
    from intentory.classifier.training.fit import fit_model

    known = known.sort("text", "label")
    recipe = Recipe("fast", None, lexicon, seed=seed)
    model = fit_model(
        known["text"].to_list(), known["label"].to_list(), recipe, quiet=True, closed=True
    )
    return [
        guess.best_guess if guess.intents and guess.confidence >= _SURE else None
        for guess in model.predict(texts)
    ]


def _shared_rows(texts: list[str], earlier: Ints, released: Bools, new: int | None) -> Ints:
    """A row for each query. Those with the same wording would be each other's only neighbours, so
    they share one, unless that leaves fewer rows than the `new` clusters that are asked for."""
    placed = {text: cluster for text, cluster in zip(texts, earlier, strict=True) if cluster >= 0}
    pairs = [
        (text, cluster if cluster >= 0 or barred else placed.get(text, -1))
        for text, cluster, barred in zip(texts, earlier, released, strict=True)
    ]
    rows = {pair: row for row, pair in enumerate(dict.fromkeys(pairs))}
    if sum(cluster < 0 for _, cluster in rows) < (new or 0):
        return np.arange(len(texts))
    return np.array([rows[pair] for pair in pairs])
