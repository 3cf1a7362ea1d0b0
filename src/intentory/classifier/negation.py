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
from intentory.languages import INSTALLED, Languages, Rules, rules_for
from intentory.storage.parts import schema
from intentory.text.polarity.refusals import Refusal, find_refusals
from intentory.text.tokens import listed_words, words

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
        cls,
        texts: Sequence[str],
        labels: Sequence[Sequence[int]],
        intents: int,
        classify: Classify,
        languages: Languages = INSTALLED,
    ) -> Self:
        """From prepared examples and the intents of each."""
        rules, of_intent = rules_for(languages, "refusals"), defaultdict(list)
        for text, label in zip(texts, labels, strict=True):
            for intent in label:
                of_intent[intent].append(text)
        own: list[set[str]] = [set() for _ in range(intents)]
        refusals = {row: r for row, r in find_refusals(texts, languages).items() if not r.rest}
        opposites = set()
        refused = classify([refusal.refused for refusal in refusals.values()])
        for (row, refusal), chances in zip(refusals.items(), refused, strict=True):
            for intent in labels[row]:
                own[intent].add(_first_word(refusal, languages))
                if chances.max() >= _LIKELY and chances.argmax() not in labels[row]:
                    opposites.add((int(chances.argmax()), intent))
        return cls(
            list(map(sorted, own)),
            [_plain_words_if_negative(of_intent[intent], rules) for intent in range(intents)],
            [intent for intent in range(intents) if _mostly_undo(of_intent[intent], rules)],
            list(map(list, sorted(opposites))),
            _yes_and_no(classify, rules),
        )

    def apply(
        self,
        texts: list[str],
        chances: Floats,
        classify: Classify,
        languages: Languages = INSTALLED,
    ) -> list[int]:
        """Correct the chances of prepared texts in place. Returns the rows that it looked at."""
        refusals = find_refusals(texts, languages)
        readings = [*refusals.values(), *filter(None, (r.shorter for r in refusals.values()))]
        parts = sorted({part for each in readings for part in (each.refused, each.rest) if part})
        of = dict(zip(parts, classify(parts), strict=True)) | {"": np.zeros(chances.shape[1])}
        for row, refusal in refusals.items():
            if (shorter := refusal.shorter) and _asks_anew(of[shorter.refused], of[shorter.rest]):
                refusal = shorter
            word = _first_word(refusal, languages)
            self._rule_out(refusal, word, chances[row], of[refusal.refused], of[refusal.rest])
            if refusal is shorter and chances[row].max() < _LIKELY:  # outweighed by the refusal
                chances[row] = of[refusal.rest]
        return [*refusals, *self._contradictions(texts, chances, rules_for(languages, "refusals"))]

    def _rule_out(
        self, refusal: Refusal, word: str, whole: Floats, refused: Floats, rest: Floats
    ) -> None:
        suspects = np.flatnonzero((refused >= whole / 2) & (whole > _POSSIBLE) & (rest < _LIKELY))
        for intent in suspects.tolist():
            if self._asks_for(intent, refusal, word):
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

    def _asks_for(self, intent: int, refusal: Refusal, word: str) -> bool:
        """Whether refusing is how this intent is asked for."""
        plain = None if refusal.withdrawn else self.negative[intent]
        return (
            word in self.own[intent]
            or (plain is not None and word not in plain)
            or (refusal.gives_up and intent in self.undoing)
        )

    def _contradictions(self, texts: list[str], chances: Floats, rules: Rules) -> list[int]:
        """Turn the yes of "not correct" into a no."""
        if not self.yes_and_no:
            return []
        yes, no = self.yes_and_no
        agreeing = np.flatnonzero(chances[:, yes] > _POSSIBLE).tolist()
        rows = [row for row in agreeing if rules["{contradiction}"].fullmatch(texts[row])]
        chances[rows, no] = np.minimum(chances[rows, no] + chances[rows, yes], 1)
        chances[rows, yes] = 0
        return rows


def _asks_anew(refused: Floats, rest: Floats) -> bool:
    """Whether the end of a clause is a request of its own, and not more of what is refused."""
    return bool(rest.max() >= _LIKELY and refused[rest.argmax()] < _LIKELY)


def _first_word(refusal: Refusal, languages: Languages) -> str:
    stop_words = listed_words("stop", languages)
    return next((word for word in words(refusal.refused) if word not in stop_words), "")


def _yes_and_no(classify: Classify, rules: Rules) -> list[int]:
    answers = classify(rules.words("yes_and_no"))
    for pair in sorted(np.split(answers, len(answers) // 2), key=lambda p: -p.max(axis=1).min()):
        yes, no = pair.argmax(axis=1).tolist()
        if yes != no and pair.max(axis=1).min() >= _LIKELY:
            return [yes, no]
    return []


def _mostly_undo(examples: list[str], rules: Rules) -> bool:
    return 2 * sum(bool(rules["{undoing}"].search(text)) for text in examples) > len(examples)


def _plain_words_if_negative(examples: list[str], rules: Rules) -> list[str] | None:
    plain = [text for text in examples if not rules["{negation}"].search(text)]
    if len(plain) > (1 - _NEGATIVE_SHARE) * len(examples):
        return None
    return sorted({word for text in plain for word in words(text)})
