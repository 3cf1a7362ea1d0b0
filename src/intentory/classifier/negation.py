"""Keeping a refused request from getting the request's intent.

Words and sentence vectors both make "do not cancel my order" look like "cancel my order". So the
model is asked about the refused part alone, and the intent that it gives there is ruled out.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from intentory.arrays import Floats
from intentory.storage.parts import schema
from intentory.text.polarity.refusals import (
    NEGATION,
    UNDOING,
    Refusal,
    find_refusals,
    is_contradiction,
)
from intentory.text.tokens import is_stopword, words

Classify: TypeAlias = Callable[[list[str]], Floats]  # prepared texts to (texts, intents) chances

_POSSIBLE, _LIKELY = 0.1, 0.5
_STILL_MEANT = 0.1  # an intent may cover both, as "don't sync my phone" is about syncing
_NEGATIVE_SHARE = 0.25  # of an intent's examples, from which the intent is itself a refusal


@dataclass(frozen=True)
class Negation:
    """What the examples say of refusals. Intents go by their number."""

    SCHEMA = schema("own", "negative", "undoing", "opposites", "yes_and_no")

    own: list[list[str]]  # for each intent, the first words of what its examples refuse
    negative: list[list[str] | None]  # for one such as `unsubscribe`, its other examples' words
    undoing: list[int]  # those such as `cancel_order`
    opposites: list[list[int]]  # pairs: an intent, and one with an example that refuses it
    yes_and_no: list[int]  # the intents of those two answers, if there are such

    @classmethod
    def fit(
        cls, texts: Sequence[str], labels: Sequence[Sequence[int]], intents: int, classify: Classify
    ) -> Self:
        """From prepared examples and the intents of each."""
        of_intent = defaultdict(list)
        for text, label in zip(texts, labels, strict=True):
            for intent in label:
                of_intent[intent].append(text)
        own: list[set[str]] = [set() for _ in range(intents)]
        refusals = {row: r for row, r in find_refusals(texts).items() if not r.rest}
        opposites = set()
        refused = classify([refusal.refused for refusal in refusals.values()])
        for (row, refusal), chances in zip(refusals.items(), refused, strict=True):
            for intent in labels[row]:
                own[intent].add(_first_word(refusal))
                if chances.max() >= _LIKELY and chances.argmax() not in labels[row]:
                    opposites.add((int(chances.argmax()), intent))
        return cls(
            list(map(sorted, own)),
            [_plain_words_if_negative(of_intent[intent]) for intent in range(intents)],
            [intent for intent in range(intents) if _mostly_undo(of_intent[intent])],
            list(map(list, sorted(opposites))),
            _yes_and_no(classify),
        )

    def apply(self, texts: list[str], chances: Floats, classify: Classify) -> list[int]:
        """Correct the chances of prepared texts in place. Returns the rows that it looked at."""
        refusals = find_refusals(texts)
        parts = classify([part for refusal in refusals.values() for part in refusal])
        for (row, refusal), alone, rest in zip(
            refusals.items(), parts[::2], parts[1::2], strict=True
        ):
            self._rule_out(refusal, chances[row], alone, rest * bool(refusal.rest))
        return [*refusals, *self._contradictions(texts, chances)]

    def _rule_out(self, refusal: Refusal, whole: Floats, refused: Floats, rest: Floats) -> None:
        suspects = np.flatnonzero((refused >= whole / 2) & (whole > _POSSIBLE) & (rest < _LIKELY))
        for intent in suspects.tolist():
            if self._asks_for(intent, refusal):
                continue
            freed = whole[intent] * (1 - _STILL_MEANT)
            whole[intent] -= freed
            opposites = [other for one, other in self.opposites if one == intent]
            instead = int(rest.argmax())
            if rest[instead] >= _LIKELY:  # "don't cancel it, just tell me where it is"
                whole[instead] += freed * rest[instead]
            elif opposites:
                whole[opposites[whole[opposites].argmax()]] += freed
        np.minimum(whole, 1, out=whole)

    def _asks_for(self, intent: int, refusal: Refusal) -> bool:
        """Whether refusing is how this intent is asked for."""
        word, plain = _first_word(refusal), self.negative[intent]
        return (
            word in self.own[intent]
            or (plain is not None and word not in plain)
            or (refusal.gives_up and intent in self.undoing)
        )

    def _contradictions(self, texts: list[str], chances: Floats) -> list[int]:
        """Turn the yes of "not correct" into a no."""
        if not self.yes_and_no:
            return []
        yes, no = self.yes_and_no
        agreeing = np.flatnonzero(chances[:, yes] > _POSSIBLE).tolist()
        rows = [row for row in agreeing if is_contradiction(texts[row])]
        chances[rows, no] = np.minimum(chances[rows, no] + chances[rows, yes], 1)
        chances[rows, yes] = 0
        return rows


def _first_word(refusal: Refusal) -> str:
    return next((word for word in words(refusal.refused) if not is_stopword(word)), "")


def _yes_and_no(classify: Classify) -> list[int]:
    for pair in classify(["yes", "no", "是的", "不是"]).reshape(2, 2, -1):
        yes, no = pair.argmax(axis=1).tolist()
        if yes != no and pair.max(axis=1).min() >= _LIKELY:
            return [yes, no]
    return []


def _mostly_undo(examples: list[str]) -> bool:
    return 2 * sum(bool(UNDOING.search(text)) for text in examples) > len(examples)


def _plain_words_if_negative(examples: list[str]) -> list[str] | None:
    plain = [text for text in examples if not NEGATION.search(text)]
    if len(plain) > (1 - _NEGATIVE_SHARE) * len(examples):
        return None
    return sorted({word for text in plain for word in words(text)})
