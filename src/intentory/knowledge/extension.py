"""Completing labels, where one query may invoke several intents.

Known examples were labelled before the new intents existed, and a cluster gives its queries one
name. Left so, "pg-13 comedies" would be an example of a genre and against an age rating, or the
reverse. So each intent's cue phrases are found where it was judged, and applied where it was not.
"""

from collections.abc import Sequence

import numpy as np

from intentory.arrays import Bools, Floats, Sparse
from intentory.knowledge.common_words import COMMON
from intentory.text.terms import Vocabulary, ngrams
from intentory.text.tokens import is_stopword, words

Labels = tuple[str, ...]

_KNOWN_PRECISION, _NEW_PRECISION = 0.9, 0.6  # of a cue; clusters are rougher than examples
# The share of a cue's uses that must be in the intent's examples, or it may mean something else.
_LEAST_SHARE, _LEAST_IF_COMMON = 0.25, 0.6
_SUPPORT = 0.05  # of an intent's examples, that a cue must be the first to explain
_FEWEST = 5


def missing_labels(
    known: Sequence[tuple[str, Labels]], clustered: Sequence[tuple[str, Labels]]
) -> tuple[list[Labels], list[Labels]]:
    """The intents to add to each known example, and to each clustered query. Texts are prepared.

    A clustered query has its cluster's intent, or none if that is discarded or undecided.
    """
    rows = [*known, *clustered]
    terms = [_phrases(text) for text, _ in rows]
    vocabulary = Vocabulary.of(terms)
    present = (vocabulary.counts(terms) > 0).astype(np.float32)
    least_share = np.where([t in COMMON for t in vocabulary.terms], _LEAST_IF_COMMON, _LEAST_SHARE)
    is_known = np.arange(len(rows)) < len(known)
    old = sorted({intent for _, labels in known for intent in labels})
    new = sorted({intent for _, labels in clustered for intent in labels} - set(old))
    added: list[list[str]] = [[] for _ in rows]

    def extend(intent: str, judged: Bools, precision: float, onto: Bools) -> None:
        has = np.array([intent in labels for _, labels in rows])
        cues = _cues(present, has & judged, judged, precision, least_share)
        for row in np.flatnonzero(onto & (present[:, cues].sum(axis=1) > 0)):
            added[row].append(intent)

    for intent in old:
        extend(intent, is_known, _KNOWN_PRECISION, ~is_known)
    # What a query with a known intent says of the new ones is unknown, so it is not judged.
    judged = ~is_known & np.array([not labels or labels[0] not in old for _, labels in rows])
    for intent in new:
        extend(intent, judged, _NEW_PRECISION, np.ones(len(rows), bool))
    labels = [tuple(each) for each in added]
    return labels[: len(known)], labels[len(known) :]


def _phrases(text: str) -> list[str]:
    return [g for g in ngrams(words(text), (1, 2)) if not any(map(is_stopword, g.split()))]


def _cues(
    present: Sparse, has: Bools, judged: Bools, precision: float, least_share: Floats
) -> list[int]:
    """Greedily, the precise terms that explain the most examples which none before explains."""
    hits, among = (present.T @ rows.astype(np.float32) for rows in (has, judged))
    precise = (hits >= precision * (among + 1)) & (hits >= least_share * present.sum(axis=0))
    cues, unexplained = [], has.astype(np.float32)
    while precise.any():
        gains = precise * (present.T @ unexplained)
        if gains.max() < max(_FEWEST, _SUPPORT * has.sum()):
            break
        cues.append(int(gains.argmax()))
        unexplained[present[:, cues[-1:]].nonzero()[0]] = 0
    return cues
