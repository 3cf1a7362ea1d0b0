"""The queries of a log that invoke a graph's relations, by their entities or by their words.

A cue is a word's stem that announces one relation, as "star" does. Two relations are rivals if
their objects are the same kind of thing, as directors and actors are.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import polars as pl

from intentory.formats.graphs import Graph
from intentory.formats.roles import UNNAMED, object_word, words_of
from intentory.knowledge.common_words import is_common
from intentory.knowledge.patterns import Pattern
from intentory.languages import INSTALLED
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import written
from intentory.text.normalize import normalize
from intentory.text.tokens import words

_CUE_SHARE = 0.03  # of a role's mentions in passages, that a cue must stand beside
_CUE_PURITY = 0.8  # of a cue's patterns, that must agree
_OTHER_SHARE = 0.01  # of the mentions in roles that have rivals, that a stem must stand beside
_MOST_ELSEWHERE = 0.05  # of all mentions, that a cue may stand beside without its relation
_SHARED = 0.05  # of a relation's links whose objects another has too, for the two to be rivals
_SUFFIX = re.compile(rf"(?<=\w{{3}}){INSTALLED.pattern('naming', 'suffix')}$")


class QueryLabeller:
    """`roles` is a gazetteer whose types are roles: a director's name has `directed_by`."""

    def __init__(self, graph: Graph, roles: Gazetteer, patterns: Sequence[Pattern]) -> None:
        self._roles, self._rivals = roles, _rivals(graph)
        self._cues = _cues(patterns) | _name_cues(self._rivals, patterns)
        contested = [pattern for pattern in patterns if self._rivals.get(pattern.role)]
        self._other_relations = _other_relations(contested, self._cues)

    def labels(self, text: str) -> tuple[str, ...]:
        """Empty where the query invokes no relation, or where that is in doubt."""
        stems = _stems(self._roles.remove(text), common=True)
        if not stems:
            return ()  # only an entity
        asked = {self._cues[stem] for stem in stems if stem in self._cues}
        named = {each.type for each in self._roles.find(text) if not each.type.startswith(UNNAMED)}
        # In "films directed by Mel Gibson" an actor's name stands for a director.
        named = {role for role in named if not self._rivals[role] & (asked - named)}
        if stems & self._other_relations and any(self._rivals[role] for role in named - asked):
            return ()  # "films produced by Mel Gibson"
        return tuple(sorted(asked | named))


def _stems(text: str, *, common: bool = False) -> set[str]:
    """Crude, but enough for "stars" to meet "starring" and "director" to meet "directed"."""
    found = words(normalize(text))
    return {_SUFFIX.sub("", word) for word in found if common or not is_common(word)}


def _cues(patterns: Sequence[Pattern]) -> dict[str, str]:
    """The relation of each stem that nearly always stands in that relation's patterns."""
    uses, overall = Counter[str](), Counter[str]()
    relations = defaultdict[str, Counter[str]](Counter)
    for pattern in patterns:
        labels = dict.fromkeys(pattern.labels, pattern.seen)
        overall.update(labels)
        for stem in _stems_of(pattern):
            uses[stem] += pattern.seen
            relations[stem].update(labels)
    return {
        stem: relation
        for stem, counts in relations.items()
        for relation, seen in reversed(counts.most_common())  # the commonest wins
        if seen >= max(_CUE_PURITY * uses[stem], _CUE_SHARE * overall[relation], 2)
    }


def _name_cues(relations: Collection[str], patterns: Sequence[Pattern]) -> dict[str, str]:
    """The stems of each relation's name, unless they are common elsewhere, as in `filmed_at`."""
    named = defaultdict(set)
    for relation in relations:
        for stem in _stems(" ".join([*words_of(relation), object_word(relation)])):
            named[stem].add(relation)
    elsewhere: Counter[str] = Counter()
    for pattern in patterns:
        for stem in _stems_of(pattern) & named.keys():
            elsewhere[stem] += pattern.seen * named[stem].isdisjoint(pattern.labels)
    most = _MOST_ELSEWHERE * sum(pattern.seen for pattern in patterns)
    return {s: min(each) for s, each in named.items() if len(each) == 1 and elsewhere[s] <= most}


def _other_relations(patterns: Sequence[Pattern], cues: Collection[str]) -> set[str]:
    """The stems that announce something which the graph lacks, such as "produc"."""
    seen, unlabelled = Counter[str](), Counter[str]()
    for pattern in patterns:
        if (stems := _stems_of(pattern)).isdisjoint(cues):
            seen.update(dict.fromkeys(stems, pattern.seen))
            unlabelled.update(dict.fromkeys(stems, 0 if pattern.labels else pattern.seen))
    least = max(_OTHER_SHARE * sum(pattern.seen for pattern in patterns), 2)
    return {stem for stem in seen if unlabelled[stem] >= max(_CUE_PURITY * seen[stem], least)}


def _stems_of(pattern: Pattern) -> set[str]:
    return _stems(written(pattern.words).replace("_", " "))


def _rivals(graph: Graph) -> dict[str, set[str]]:
    """For each relation, the others that share many of its objects."""
    uses = graph.triples.group_by("object", "relation").len()
    shared = (
        uses.join(uses.select("object", rival="relation"), on="object")
        .group_by("relation", "rival")
        .len()
        .filter(pl.col("len") >= _SHARED * pl.col("len").max().over("relation"))
    )
    rivals: dict[str, set[str]] = {relation: set() for relation in shared["relation"]}
    for relation, rival, _ in shared.filter(pl.col("relation") != pl.col("rival")).iter_rows():
        rivals[relation].add(rival)
        rivals[rival].add(relation)
    return rivals
