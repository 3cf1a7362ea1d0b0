"""Texts in a language that the encoder does not read, such as Hindi in Latin letters."""

from collections.abc import Sequence

import numpy as np

from intentory.arrays import Floats, unit_rows
from intentory.progress import log
from intentory.text.language import in_unread_language


def without_language(texts: Sequence[str], vectors: Floats) -> Floats:
    """The vectors, with those of such texts moved to have the same mean as the others.

    To the encoder they all say much the same, so they would make one cluster. What is left
    comes from their spelling and the English words in them.
    """
    unread = np.array(in_unread_language(texts))
    if not unread.any():
        return vectors
    log.info(
        f"About {unread.mean():.1%} of the requests are in a language that the encoder reads "
        "poorly, such as Hindi in Latin letters. They are grouped by spelling and by the English "
        "words in them, so check their clusters with more care."
    )
    if unread.mean() > 0.5:  # what most texts share sets none apart
        return vectors
    shift = vectors[~unread].mean(axis=0) - vectors[unread].mean(axis=0)
    return unit_rows(vectors + np.outer(unread, shift))
