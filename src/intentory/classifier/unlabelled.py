"""Learning from texts that have no label: a bot's own log, and a stock of everyday messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from intentory.arrays import Floats, Ints
from intentory.classifier.decision import Decision
from intentory.classifier.rows import Rows
from intentory.text.characters import HAN

LOG_SAMPLE = 2_000  # distinct queries; more take time and add little

_MANY_INTENTS = 50  # from here on, an intent's neighbours bound it as well as the stock would
_MOST_STOCK = 250  # sentences, the nearest
_PROBE = 2_000  # examples that suffice to tell which sentences those are
_IN_SCOPE = 0.6  # the score from which a stock sentence may well belong to an intent
_SURE = 0.6  # the confidence from which a query of the log is learnt from
_LOG_WEIGHT = 0.3  # of a query whose label is certain, beside an example


@dataclass(frozen=True)
class Traffic:
    """A sample of a log's distinct queries."""

    texts: Sequence[str] = ()
    # Texts that a person has decided on. They count as traffic, but the model does not label them.
    decided: Sequence[str] = ()


def stock_for(prepared: Sequence[str], intents: int) -> list[str]:
    """The stock in the languages of these examples. English stands in for all but Chinese."""
    if intents >= _MANY_INTENTS:
        return []
    chinese = np.mean([bool(HAN.search(text)) for text in prepared])
    return _stock("english") * bool(chinese < 0.9) + _stock("chinese") * bool(chinese > 0.1)


def with_stock(rows: Rows, stock: Ints) -> Rows:
    """Label as `none` the stock sentences that come near an intent without belonging to it."""
    if not len(stock):
        return rows
    probe = rows.sample(_PROBE)
    scores, held = probe.fit().scores(rows.inputs.take(stock)), probe.hold_out()
    # The examples of a broad intent, such as small talk, score low, and so may a sentence of it.
    own = [held.scores[held.known & mine, intent] for intent, mine in enumerate(held.targets.T)]
    limits = [min(np.median([*each, _IN_SCOPE]), _IN_SCOPE) for each in own]
    nearest = np.argsort(-scores.max(axis=1), kind="stable")
    outside = nearest[(scores[nearest] < limits).all(axis=1)]
    return rows.with_labels(stock[outside[:_MOST_STOCK]], False, 1.0)


def with_own_answers(rows: Rows, queries: Ints, scores: Floats, decision: Decision) -> Rows:
    """Self-training: label the `queries` with what the model is fairly sure of, `none` too."""
    chances = decision.probabilities(scores)
    chances = np.column_stack([chances, 1 - chances.sum(axis=1)])
    labels = chances.argmax(axis=1)[:, None] == np.arange(scores.shape[1])
    sureness = (chances.max(axis=1) - _SURE) / (1 - _SURE)
    return rows.with_labels(queries, labels, _LOG_WEIGHT * sureness.clip(0))


@cache
def _stock(language: str) -> list[str]:
    lines = (files("intentory.classifier") / "stock" / f"{language}.txt").read_text("utf-8")
    return [line for line in lines.splitlines() if line and not line.startswith("#")]
