"""The rows that a learner is fitted to: labelled ones, and others that are only scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints, factorize
from intentory.classifier.learners import Inputs, Learner
from intentory.classifier.methods import Method
from intentory.classifier.training.balance import balance
from intentory.classifier.training.holdout import HeldOut, hold_out
from intentory.classifier.training.synthetic import with_pairs
from intentory.labels import Origin

_FEWEST = 3  # examples


@dataclass(frozen=True)
class Rows:
    """A row without a label has a sample weight of 0."""

    method: Method
    inputs: Inputs
    targets: Bools  # (rows, intents)
    groups: Ints  # (rows,): the same number for the same text
    trusted: Bools  # (rows,): given or confirmed, so fit to calibrate on
    seed: int

    @classmethod
    def of(
        cls,
        method: Method,
        prepared: list[str],
        inputs: Inputs,
        targets: Bools,
        origins: Sequence[str],
        seed: int,
    ) -> Self:
        """Only the first texts have `targets`, and only the first of those `origins`."""
        _, groups = factorize(prepared)
        # Inferred rows are a cluster's surest members: as evidence they would flatter the model.
        trusted = np.zeros(len(prepared), bool)
        trusted[: len(origins)] = [origin != Origin.INFERRED for origin in origins]
        unlabelled = 0, len(prepared) - len(targets)
        inputs = replace(inputs, sample_weight=np.pad(balance(targets, origins), unlabelled))
        targets = np.pad(targets, (unlabelled, (0, 0)))
        return cls(method, inputs, targets, groups, trusted, seed)

    @property
    def multi_label(self) -> bool:
        return bool(self.targets.sum(axis=1).max() > 1)

    @property
    def labelled(self) -> Ints:
        return np.flatnonzero(self.inputs.weights())

    @property
    def sizes(self) -> Floats:
        """(intents,): the weight of each one's examples.

        An intent with hardly any but inferred ones, which weigh little, is taken to be like the
        rest. Else it would get a low boundary, and one answer would claim all that is near it.
        """
        sizes = self.inputs.weights() @ self.targets - 1  # one is its name
        given = self.targets[self.trusted].sum(axis=0) >= _FEWEST
        return np.where(given, sizes, np.median(sizes[given])) if given.any() else sizes

    @property
    def mostly_inferred(self) -> Bools:
        """(intents,): those that have several examples, and hardly any from a person."""
        trusted = self.targets[self.trusted].sum(axis=0)
        return np.asarray((trusted < _FEWEST) & (self.targets.sum(axis=0) > 2 * _FEWEST))

    def fit(self) -> Learner:
        rows = self._take(self.labelled)
        return self._fit(rows.inputs, rows.targets)

    def hold_out(self) -> HeldOut:
        rows = self._take(self.labelled)
        return hold_out(self._fit, rows.inputs, rows.targets, rows.groups, rows.trusted, self.seed)

    def sample(self, size: int) -> Self:
        """Some of the rows that have a label."""
        return self._take(np.random.default_rng(self.seed).permutation(self.labelled)[:size])

    def without(self, groups: Ints) -> Self:
        return self._take(np.flatnonzero(~np.isin(self.groups, groups)))

    def with_none(self, rows: Ints) -> Self:
        """These rows become `none` examples, unless their text has a label already."""
        sample_weight = self.inputs.weights().copy()
        sample_weight[rows] = ~np.isin(self.groups[rows], self.groups[self.labelled])
        return replace(self, inputs=replace(self.inputs, sample_weight=sample_weight))

    def _take(self, rows: Ints) -> Self:
        columns = self.targets[rows], self.groups[rows], self.trusted[rows]
        return type(self)(self.method, self.inputs.take(rows), *columns, self.seed)

    def _fit(self, inputs: Inputs, targets: Bools) -> Learner:
        if self.multi_label and not self.method.as_published:
            inputs, targets = with_pairs(inputs, targets, self.seed)
        return self.method.learner.fit(inputs, targets)
