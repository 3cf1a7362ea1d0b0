"""A linear-chain conditional random field over the tokens of many texts at once.

Tag 0 is outside any entity. Label k begins with tag 2k + 1 and goes on with tag 2k + 2.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints

_FLOOR = -25.0  # of a tag's score below the token's best, so that some path always stays possible


@dataclass(frozen=True)
class Posterior:
    """The result of the forward-backward algorithm. Arrays are (tokens, tags) unless noted."""

    moves: Floats  # (tags, tags): the weight of each transition
    emitted: Floats  # scaled so that each row of `forward` sums to 1
    forward: Floats
    backward: Floats
    first: Bools  # (tokens,): whether a token begins its text

    @classmethod
    def of(cls, scores: Floats, transitions: Floats, first: Bools) -> Self:
        moves = np.exp(transitions) * _allowed(len(transitions))
        emitted = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), _FLOOR))
        forward, backward = np.empty_like(emitted), np.ones_like(emitted)
        steps = _by_position(first)
        for position, at in enumerate(steps):
            # A text starts as if after a token outside any entity.
            weights = (forward[at - 1] @ moves if position else moves[0]) * emitted[at]
            totals = weights.sum(axis=1, keepdims=True)
            forward[at] = weights / totals
            emitted[at] /= totals
        for at in reversed(steps[1:]):
            backward[at - 1] = (emitted[at] * backward[at]) @ moves.T
        return cls(moves, emitted, forward, backward, first)

    def gradients(self, tags: Ints) -> tuple[Floats, Floats]:
        """Of the negative log likelihood of the true tags, by the scores and the transitions."""
        by_scores = self.forward * self.backward
        by_scores[np.arange(len(tags)), tags] -= 1
        before = np.roll(self.forward, 1, axis=0)
        before[self.first] = np.arange(len(self.moves)) == 0
        by_transitions = self.moves * (before.T @ (self.emitted * self.backward))
        np.subtract.at(by_transitions, (np.where(self.first, 0, np.roll(tags, 1)), tags), 1)
        return by_scores, by_transitions

    def spans(self, least: float) -> tuple[Ints, Ints, Ints, Floats]:
        """Of each entity in the likeliest tags: first token, last token, label and probability.

        The probability is that of exactly this span with this label, and is `least` or more.
        """
        tags = (self.forward * self.backward).argmax(axis=1)
        labels = (tags - 1) // 2
        goes_on = (tags > 0) & (tags % 2 == 0) & (labels == np.roll(labels, 1)) & ~self.first
        starts = np.flatnonzero((tags > 0) & ~goes_on)
        lasts = np.flatnonzero((tags > 0) & ~np.append(goes_on[1:], False))
        tags[starts] = 2 * labels[starts] + 1
        inner = np.flatnonzero(goes_on)
        steps = np.zeros(len(tags))
        steps[inner] = np.log(
            self.moves[tags[inner - 1], tags[inner]] * self.emitted[inner, tags[inner]]
        )
        sums, inside = steps.cumsum(), 2 * labels[starts] + 2
        after = np.minimum(lasts + 1, len(tags) - 1)
        longer = self.moves[tags[lasts], inside] * (self.emitted * self.backward)[after, inside]
        ending = self.backward[lasts, tags[lasts]] - longer * ((after > lasts) & ~self.first[after])
        chances = self.forward[starts, tags[starts]] * np.exp(sums[lasts] - sums[starts]) * ending
        kept = chances >= least
        return starts[kept], lasts[kept], labels[starts[kept]], chances[kept].clip(max=1)


def _allowed(tags: int) -> Bools:
    """An entity can go on only from its own tags."""
    before, after = np.arange(tags)[:, None], np.arange(tags)
    return np.asarray((after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1))


def _by_position(first: Bools) -> list[Ints]:
    """The first token of each text, then the second of each, and so on."""
    tokens = np.arange(len(first))
    positions = tokens - np.maximum.accumulate(tokens * first)
    order = np.argsort(positions, kind="stable")
    return [order[a:b] for a, b in pairwise([0, *np.bincount(positions).cumsum().tolist()])]
