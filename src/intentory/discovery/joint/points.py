"""From sentence vectors to the points that are clustered, with what the encoder underrates."""

import numpy as np

from intentory.arrays import Floats, unit_rows
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import k_means, means, principal, whitened
from intentory.discovery.joint.config import Config

_AROUND = 40  # queries, among which opposites must both occur


def points_of(problem: Problem, vectors: Floats, config: Config) -> Floats:
    """Unit vectors in the metric that labelled texts teach, with more axes for opposites."""
    labels = problem.intents if problem.labelled is None else problem.labelled
    if (labels >= 0).any():
        reduced = principal(vectors, config.taught_dimensions)
        vectors = whitened(reduced, labels, config.taught_shrinkage)
    axes = [principal(vectors, config.dimensions)]
    if problem.polarities is not None and problem.polarities.any():
        axes += [config.opposite_weight * _opposite_axes(problem, axes[0], config.opposite_share)]
    return unit_rows(np.hstack(axes, dtype=np.float32))


def _opposite_axes(problem: Problem, points: Floats, share: float) -> Floats:
    """The sides that queries take, where like queries take the other. Elsewhere, as with "add" in
    "add a song", the word is only one wording among many."""
    sides = problem.polarities
    assert sides is not None
    cells = k_means(points, len(points) // _AROUND + 1, problem.seed)
    both = np.minimum(means(sides.clip(0), cells), means((-sides).clip(0), cells)) >= share
    return np.asarray(sides * both[cells])[:, both.any(axis=0)]
