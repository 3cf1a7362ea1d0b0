"""The array types that pass between layers, and the few operations that several of them need."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any  # scipy.sparse.csr_array, which ships no types


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1; a row of zeros stays."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)


def softmax(scores: Floats) -> Floats:
    """Rows of log-weights to rows of probabilities."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def factorize(texts: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct texts in order of appearance, and each text's place among them."""
    distinct = dict.fromkeys(texts)
    if len(distinct) == len(texts):
        return list(texts), np.arange(len(texts))
    places = {text: place for place, text in enumerate(distinct)}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))


def sigmoid(log_odds: Floats) -> Floats:
    """SciPy has one, but prediction should not wait for that import."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
