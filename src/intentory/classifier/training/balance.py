"""What each example counts for, so that clusters do not crowd out the intents a bot already had."""

from collections.abc import Sequence

import numpy as np

from intentory.arrays import Bools, Floats
from intentory.labels import Origin

_SHARE = 0.5  # of a small given intent's examples: what an intent's inferred ones count for
_LEAST = 3.0  # examples; with less an intent would score too low to be answered
_USUAL = 15.0  # examples, where a person's answers are all that is certain


def balance(targets: Bools, origins: Sequence[str]) -> Floats:
    """Shape (texts,). The `origins` are those of the first texts.

    A cluster brings hundreds of examples where a person wrote ten, and would claim all that lies
    between them. So an intent's inferred examples share a fixed weight, and the others count 1.
    So do those of `none`, which has to stand for many different requests.
    """
    sample_weight = np.ones(len(targets), np.float32)
    given, confirmed, inferred = (
        np.flatnonzero([origin in kind for origin in origins])
        for kind in ([Origin.GIVEN], [Origin.CONFIRMED, Origin.MODEL], [Origin.INFERRED])
    )
    sizes = targets[: len(origins)].sum(axis=0)[targets[given].any(axis=0)]
    if len(inferred) and (len(sizes) or len(confirmed)):
        total = max(_SHARE * float(np.quantile(sizes, 0.25)), _LEAST) if len(sizes) else _USUAL
        inferred = inferred[targets[inferred].any(axis=1)]
        labels = targets[inferred]
        shares = total / np.maximum(labels.sum(axis=0), total)
        sample_weight[inferred] = (labels * shares.astype(np.float32)).max(axis=1)
    return sample_weight
