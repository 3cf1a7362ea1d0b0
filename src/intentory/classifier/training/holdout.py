"""Scores for examples that a learner has not seen: the evidence for confidence and threshold."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from intentory.arrays import Bools, Floats, Ints
from intentory.classifier.learners import Inputs, Learner
from intentory.progress import track

_FOLDS = 6
_ENOUGH = 1_200  # held-out examples
_MOST_PER_FOLD = 3_000
_FEWEST_TO_HIDE = 4  # intents; with fewer, a learner without one is too unlike the real one


@dataclass(frozen=True)
class HeldOut:
    scores: Floats  # (examples, intents); 0 for an intent that the learner did not have
    targets: Bools  # (examples, intents)
    hidden: Bools  # (examples,): its whole intent was held out, to stand for an unknown request

    @property
    def known(self) -> Bools:
        """(examples,): the learner had its intent."""
        return np.asarray(self.targets.any(axis=1) & ~self.hidden)

    def own_scores(self, default: float) -> Floats:
        """(intents,): the mean score of each for its own examples, with `default` as one more."""
        own = self.targets & ~self.hidden[:, None]
        return np.asarray(((self.scores * own).sum(axis=0) + default) / (own.sum(axis=0) + 1))


def hold_out(
    fit: Callable[[Inputs, Bools], Learner],
    inputs: Inputs,
    targets: Bools,
    groups: Ints,
    trusted: Bools,
    seed: int,
) -> HeldOut:
    """Fit without some examples and some whole intents, and score them, until there are enough.

    Rows in one of the `groups` are one text, and leave together. Only `trusted` rows are scored.
    """
    random = np.random.default_rng(seed)
    intents = targets.shape[1]
    candidates = np.flatnonzero(trusted)
    candidates = random.permutation(candidates[np.unique(groups[candidates], return_index=True)[1]])
    can_hide = targets.sum(axis=1).max() == 1 and intents >= _FEWEST_TO_HIDE
    hiding = random.permutation(intents) % _FOLDS if can_hide else np.full(intents, -1)
    needed = int(np.ceil(_FOLDS * _ENOUGH / max(len(candidates), 1)))

    parts = [(np.zeros((0, intents), np.float32), targets[:0], trusted[:0])]
    for fold in track(range(min(_FOLDS, needed)), "Calibrating"):
        hidden = targets[:, hiding == fold].sum(axis=1) > 0
        held = candidates[fold::_FOLDS][:_MOST_PER_FOLD]
        kept = np.flatnonzero(~hidden & ~np.isin(groups, groups[held]))
        learnt = targets[kept].any(axis=0)
        # An example whose intent has no other says nothing of how well the intent is known.
        alone = ~hidden & targets[:, ~targets[kept[trusted[kept]]].any(axis=0)].any(axis=1)
        rows = np.union1d(held[~alone[held]], candidates[hidden[candidates]][:_MOST_PER_FOLD])
        if len(rows) and learnt.sum() >= min(intents, 2):
            fitted = fit(inputs.take(kept), targets[kept][:, learnt])
            scores = np.zeros((len(rows), intents), np.float32)
            scores[:, learnt] = fitted.scores(inputs.take(rows))
            parts.append((scores, targets[rows], hidden[rows]))
    return HeldOut(*map(np.concatenate, zip(*parts, strict=True)))
