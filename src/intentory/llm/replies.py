"""From an LLM's replies to labels, and whether those can be believed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from unicodedata import category

from intentory.errors import IntentoryError
from intentory.labels import NONE, SEPARATOR
from intentory.llm.prompts import ADVICE, UNSURE, Answer
from intentory.review.names import MAX_CHARACTERS
from intentory.text.key import query_key
from intentory.text.privacy import mask

# Agreement beyond chance (kappa) must exceed three standard errors, kept within these bounds.
_LEAST, _MOST = 0.15, 0.5
_SURE = 1 / 3  # the least share of the control messages that get an answer


class Spellings:
    """The intent that a model's word stands for. A new name is letters, digits and `_` only."""

    def __init__(self, intents: Iterable[str]) -> None:
        self._exact = set(intents)
        self._names = {query_key(_plain(mask(name))): name for name in sorted(self._exact)}
        self._names[NONE] = NONE

    def name(self, said: str | None) -> str | None:
        """None if the model is unsure, or said what cannot be a name."""
        if (said := (said or "").partition(SEPARATOR)[0].strip()) in self._exact:
            return said
        plain = _plain(said)
        if plain.lower() in ("", UNSURE) or len(plain) > MAX_CHARACTERS:
            return None
        return self._names.setdefault(query_key(plain), plain)

    def labels(self, answers: Iterable[Answer], count: int) -> list[str | None]:
        """Of the ids from 1 to `count`. None where it gave no answer, or two."""
        given = defaultdict(set)
        for answer in answers:
            given[answer.id].add(self.name(answer.intent))
        return [given[id].pop() if len(given[id]) == 1 else None for id in range(1, count + 1)]


class Nonsense(IntentoryError):
    """The replies have the right form, and say nothing about the messages."""


def check_sense(model: str, labels: Sequence[str | None], groups: Sequence[object]) -> None:
    """Messages of one group are much alike, so they must share a label more often than others.
    Random answers fail this, and so does one answer for all."""
    sure = [(label, group) for label, group in zip(labels, groups, strict=True) if label]
    if len(sure) < _SURE * len(labels):
        raise Nonsense(f"{model} was unsure of most clear messages. Nothing was decided. {ADVICE}")
    agree: dict[bool, list[bool]] = {True: [], False: []}
    for (label, group), (other, other_group) in combinations(sure, 2):
        agree[group == other_group].append(label == other)
    if not (alike := agree[True]):
        return
    chance = fmean(agree[False] or [0])
    room, luck = 1 - chance, 3 * (chance * (1 - chance) / len(alike)) ** 0.5
    if fmean(alike) - chance <= min(max(luck, _LEAST * room), _MOST * room):
        raise Nonsense(
            f"{model} gave like messages the same intent hardly more often than unlike ones, so "
            f"its answers cannot be used. Nothing was decided. {ADVICE}"
        )


def _plain(name: str) -> str:
    kept = "".join(c if category(c)[0] in "LMN" else "_" for c in name)
    return re.sub("_+", "_", kept).strip("_")
