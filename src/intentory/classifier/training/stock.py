"""A stock of everyday messages, from which a model with few intents learns what they are not."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from intentory.arrays import Ints
from intentory.classifier.training.rows import Rows
from intentory.languages import FOLDER
from intentory.text.characters import HAN

_MANY_INTENTS = 50  # from here on, an intent's neighbours bound it as well as the stock would
_NEAREST = 250  # sentences that are learnt from
_PROBE = 2_000  # examples that suffice to tell which those are
_IN_SCOPE = 0.6  # the score from which a sentence may well belong to an intent
_IN_SCOPE_OF_NAME = 0.2  # to one with an example or two, such as a name or an article


def stock_for(prepared: Sequence[str], intents: int) -> list[str]:
    """The stock in the languages of these examples. English stands in for all but Chinese."""
    if intents >= _MANY_INTENTS:
        return []
    chinese = np.mean([bool(HAN.search(text)) for text in prepared])
    return _stock("en") * bool(chinese < 0.9) + _stock("zh") * bool(chinese > 0.1)


def with_stock(rows: Rows, stock: Ints) -> Rows:
    """Label as `none` the stock sentences that come near an intent without belonging to it."""
    if not len(stock):
        return rows
    probe = rows.sample(_PROBE)
    scores = probe.fit().scores(rows.inputs.take(stock))
    # The examples of a broad intent, such as small talk, score low, and so may a sentence of it.
    limits = probe.hold_out().own_scores(_IN_SCOPE).clip(max=_IN_SCOPE)
    limits[np.isin(rows.targets[rows.trusted].sum(axis=0), (1, 2))] = _IN_SCOPE_OF_NAME
    nearest = np.argsort(-scores.max(axis=1), kind="stable")
    outside = np.asarray((scores < limits).all(axis=1))
    return rows.with_none(stock[nearest[outside[nearest]][:_NEAREST]])


@cache
def _stock(language: str) -> list[str]:
    lines = (FOLDER / language / "stock.txt").read_text("utf-8")
    return [line for line in lines.splitlines() if line and not line.startswith("#")]
