"""Which members of named clusters a model learns from, beyond the cores that are examples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intentory.arrays import Bools, Floats, Ints

_UNCLAIMED = 0.25  # the chance of being in scope below which no intent has a claim to a query
_KNOWN_RIVAL = 0.3  # the score of a known intent from which a new one may not have the query
_IN_SCOPE = 0.8  # the chance for a member of a known intent's cluster, where much is out of scope
_WEIGHT = 0.3  # of a new intent's member, beside an example


@dataclass(frozen=True)
class Members:
    """Decided queries of a log, as a model that has only the examples sees them."""

    named: Ints  # (members,): the column of the intent that its cluster is named after, or -1
    known: Ints  # the columns of the known intents
    scores: Floats  # (members, intents)
    chances: Floats  # (members,): of being in scope, at even odds

    @cached_property
    def labels(self) -> Bools:
        return np.asarray(self.named[:, None] == np.arange(self.scores.shape[1]))

    def weights(self) -> Floats:
        """Shape (members,): the sample weight of each one's label, or 0 if it is not learnt from.

        A core is narrow, so most of a new intent looks out of scope. There the name is believed,
        unless another intent has a claim. The clusters that a live bot's intents accept hold much
        that is truly out of scope, so a member of those must look in scope. It then counts for
        up to an example, so that a known intent with few holds its own beside new ones.
        """
        unclaimed = (self.named >= 0) & (self.chances < _UNCLAIMED)
        rival = self.scores[:, self.known].max(axis=1, initial=0) >= _KNOWN_RIVAL
        as_new = _WEIGHT * ((self._agreed | unclaimed) & ~rival)
        as_known = self._agreed * (2 * self.chances - 1).clip(0)
        return np.asarray(np.where(self._of_known, as_known, as_new))

    def in_scope(self) -> Bools:
        """Those that are surely in scope. Counting all that are learnt from would lower the
        estimate of what is not, and with it the bar of every known intent."""
        return np.asarray(self._agreed & (self.chances > np.where(self._of_known, _IN_SCOPE, 0.5)))

    @property
    def _agreed(self) -> Bools:
        return np.asarray(self.scores.argmax(axis=1) == self.named)

    @property
    def _of_known(self) -> Bools:
        return np.isin(self.named, self.known)
