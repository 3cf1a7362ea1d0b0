"""Where a passage mentions a graph's entities, and how the graph relates them."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from intentory.formats.graphs import Graph
from intentory.formats.roles import roles_in
from intentory.knowledge.common_words import substance
from intentory.text.lookup.names import NameFinder, longest, name_key

_FAMILIAR = 20  # links, from which a one-word name is taken for the entity wherever it stands


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    role: str  # the entity's commonest role in the graph
    relations: frozenset[str]  # those that link it to another entity of the passage


class GraphIndex:
    """A graph's names and links, arranged so that a passage costs only what it mentions."""

    def __init__(self, graph: Graph) -> None:
        self._links: dict[str, dict[str, set[str]]] = defaultdict(dict)
        for subject, relation, linked in graph.triples.iter_rows():
            self._links[subject].setdefault(linked, set()).add(relation)
        names = graph.names.with_columns(key=pl.col("name").map_elements(name_key, pl.String))
        names = names.filter(pl.col("key") != "").unique(["node", "key"])
        self._nodes = dict(names.group_by("key").agg("node").iter_rows())
        roles = names.join(roles_in(graph), on="node").group_by("key", "role").agg(pl.sum("weight"))
        main = roles.sort("weight", "role").unique("key", keep="last")
        self._roles = dict(main.select("key", "role").iter_rows())
        self._substance = {key: substance(key) for key in self._roles}
        self._familiar = set(main.filter(pl.col("weight") >= _FAMILIAR)["key"])
        self._finder = NameFinder(self._roles)

    def mentions(self, title: str, text: str) -> list[Mention]:
        """From left to right; none if the passage holds no related pair."""
        about = name_key(title)
        # "It" or "Up" counts as a name only in its own passage, written as in the title.
        matches = [
            (start, end, key)
            for start, end, key in self._finder.find(text)
            if self._substance[key] or (key == about and text[start:end] in title)
        ]
        related = self._related({key for *_, key in matches}, set(self._nodes.get(about, ())))
        if not related:
            return []
        found = []
        for start, end, key in longest([m for m in matches if self._is_name(m[2], related)]):
            relations = frozenset().union(*(related.get(node, ()) for node in self._nodes[key]))
            if self._substance[key] > 1:  # a full name's first mention says how it is related
                related |= {node: set() for node in self._nodes[key] if node in related}
            found.append(Mention(start, end, self._roles[key], relations))
        return found

    def _related(self, keys: set[str], topic: set[str]) -> dict[str, set[str]]:
        """The nodes of related pairs, each with the relations that it is the far end of.

        The far end is the one that the passage is not about, or else the object.
        """
        present = topic.union(*(self._nodes[key] for key in keys))
        related: dict[str, set[str]] = defaultdict(set)
        for subject in present & self._links.keys():
            links = self._links[subject]
            for linked in links.keys() & present - {subject}:
                near, far = (linked, subject) if linked in topic else (subject, linked)
                if near in topic or not topic:
                    related[near] |= set()
                    related[far] |= links[linked]
        return dict(related)

    def _is_name(self, key: str, related: dict[str, set[str]]) -> bool:
        sure = self._substance[key] > 1 or key in self._familiar
        return sure or any(node in related for node in self._nodes[key])
