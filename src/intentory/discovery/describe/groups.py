"""A few named groups over the clusters, so that a long list can be read."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from intentory.arrays import Floats, unit_rows
from intentory.discovery.describe.terms import is_number_or_letter
from intentory.discovery.joint.tree import Tree

_MOST = 13  # clusters that are formed by rule add two
_WORDS = 3  # in a group's name


def group_names(centres: Floats, names: Sequence[str], terms: Sequence[Sequence[str]]) -> list[str]:
    """Each cluster's group, by Ward's rule. `terms` are the clusters' top terms."""
    tree = Tree(unit_rows(centres), np.arange(len(centres)))
    groups = tree.cut(min(_MOST, round(1.6 * len(centres) ** 0.5)))
    everywhere = Counter(term for each in terms for term in each)
    named: list[str] = []
    for group in range(groups.max() + 1):
        members = np.flatnonzero(groups == group).tolist()
        name = _listed([terms[at] for at in members], everywhere) if len(members) > 1 else ""
        named.append(name if name and name not in named else names[members[0]])
    return [named[group] for group in groups]


def _listed(clusters: list[Sequence[str]], everywhere: Counter[str]) -> str:
    """Terms that between them speak for most of the clusters, such as "flight, hotel"."""
    inside = Counter(term for each in clusters for term in each)
    chosen: list[str] = []
    while clusters and len(chosen) < _WORDS:
        score: dict[str, float] = {}
        for each in clusters:
            for rank, term in enumerate(term for term in each if not is_number_or_letter(term)):
                own = (inside[term] / everywhere[term]) ** 0.5
                score[term] = score.get(term, 0) + own / (1 + rank) ** 1.3
        if not score:
            break
        chosen.append(max(score, key=score.__getitem__))
        clusters = [each for each in clusters if not any(chosen[-1][:5] == t[:5] for t in each)]
    return ", ".join(chosen)
