"""A name for a cluster: a few of its terms that people write together, in their order."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, pairwise

import numpy as np

from intentory.arrays import unit_rows
from intentory.discovery.describe.terms import Documents, is_number_or_letter
from intentory.encoder import Encoder
from intentory.languages import INSTALLED
from intentory.text.characters import HAN
from intentory.text.tokens import is_stopword

_CANDIDATES = 16
_TOGETHER = 0.15  # of the queries with a name's rarest term must have all its terms
_SUPPORT = 0.05  # the weight of ln(share of queries with the name's terms), beside a cosine
_CONTRAST = 0.5  # the weight of the cosine with the nearest other cluster
_LENGTH = {1: 0.0, 2: 0.7, 3: 0.7}  # added to that logarithm: an action needs its object
_FILLERS, _NOT = (frozenset(INSTALLED.words("naming", key)) for key in ("filler", "not"))


@dataclass(frozen=True)
class Name:
    text: str
    support: float  # ln of the share of the queries that have its terms, and a bonus for length


def candidate_names(terms: Sequence[str], documents: Documents) -> list[Name]:
    """Names of one to three of the top `terms`, the best supported first."""
    useful = [t for t in terms if not is_number_or_letter(t) and t not in _FILLERS]
    terms = useful[:8] or terms[:1]
    having = {term: {n for n, each in enumerate(documents) if term in each} for term in terms}
    negated = [{b for a, b in pairwise(each) if a in _NOT} for each in documents]
    names = []
    for chosen in (each for size in _LENGTH for each in combinations(terms, size)):
        rows = set.intersection(*(having[term] for term in chosen))
        least = max(min(2, len(documents)), _TOGETHER * min(len(having[term]) for term in chosen))
        if len(chosen) > 1 and (len(rows) < least or _repeats(chosen)):
            continue
        written = [documents[row] for row in sorted(rows)[:30]]
        ordered = sorted(chosen, key=lambda term: sum(each.index(term) for each in written))
        if ordered[-1] in _NOT and len(terms) > 1:
            continue
        # "card_work" for "my card does not work" would say the opposite.
        denials = sum(not negated[row].isdisjoint(chosen) for row in rows)
        if _NOT.isdisjoint(chosen) and 2 * denials > len(rows):
            continue
        rank = sum(map(terms.index, chosen)) / len(chosen)
        support = np.log(len(rows) / len(documents)) + _LENGTH[len(chosen)] - 0.1 * rank
        names.append(Name(_joined(ordered, written), float(support)))
    return sorted(names, key=lambda name: -name.support)[:_CANDIDATES]


def ranked_by_meaning(
    candidates: list[list[Name]], members: list[list[str]], encoder: Encoder
) -> list[list[Name]]:
    """For each cluster that has prepared `members`: the names that are near it, far from the next
    and well supported come first."""
    named = [at for at, texts in enumerate(members) if texts and candidates[at]]
    if not named:
        return candidates
    centres = unit_rows(np.array([encoder.encode(members[at]).mean(axis=0) for at in named]))
    spoken = [name.text.replace("_", " ") for at in named for name in candidates[at]]
    ends = np.cumsum([len(candidates[at]) for at in named])
    cosines, ranked = np.split(encoder.encode(spoken) @ centres.T, ends), list(candidates)
    for own, at in enumerate(named):
        rival = np.delete(cosines[own], own, axis=1).max(axis=1, initial=0)
        support = np.array([name.support for name in candidates[at]])
        score = cosines[own][:, own] - _CONTRAST * rival + _SUPPORT * support
        ranked[at] = [candidates[at][n] for n in np.argsort(-score, kind="stable")]
    return ranked


def unique_name(names: Sequence[Name], typical: Documents, taken: Container[str]) -> str:
    """The first that is free, else the words of a typical query. A number is the last resort."""

    def options() -> Iterator[str]:
        yield from (name.text for name in names)
        # A word of one query may be a person's name.
        shared = [
            [word for word in each if sum(word in o for o in typical) > 1] for each in typical
        ]
        content = [[word for word in each if not is_stopword(word)] for each in shared]
        yield from (_joined(each[:5], typical) for each in (*content, *shared) if each)
        yield (first := names[0].text if names else "no_words")
        yield from (f"{first}_{number}" for number in count(2))

    return next(name for name in options() if name not in taken)


def _repeats(terms: Sequence[str]) -> bool:
    """Whether one term is only another form of another."""
    words = [term for term in terms if term not in _NOT]
    return any(a.startswith(b[:5]) or b.startswith(a[:5]) for a, b in combinations(words, 2))


def _joined(terms: Sequence[str], documents: Documents) -> str:
    """Chinese terms are written as one only if people write them so."""
    name = "".join(terms[:1])
    for pair in pairwise(terms):
        glued = all(map(HAN.search, pair)) and any(pair in pairwise(each) for each in documents)
        name += pair[1] if glued else f"_{pair[1]}"
    name = re.sub("[ _]+", "_", name.replace("'", ""))[:48]
    return "none_" if name == "none" else name  # `none` would mean out of scope
