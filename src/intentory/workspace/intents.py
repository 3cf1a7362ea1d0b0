"""A workspace's intents. Labels hold their ids, so a new name changes nothing else.

A known intent's id is its name in the files of examples.
"""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from intentory.labels import DISCARD, NONE, SEPARATOR, intents_in, split_labels
from intentory.text.key import query_key
from intentory.workspace.decisions import Decisions
from intentory.workspace.journal import Topic


@dataclass(frozen=True, eq=False)
class Intents:
    given: pl.DataFrame  # label and description of the known examples
    decisions: Decisions

    @cached_property
    def names(self) -> dict[str, str]:
        """By id, the known ones first. One that a person made goes when nothing refers to it."""
        used = intents_in(self.decisions.labels) | self.decisions.said(Topic.DESCRIPTION).keys()
        ids = [*sorted(self.known_ids), *sorted(used - self.known_ids - {DISCARD})]
        return {id: name for id in ids if (name := self.name(id))}

    @cached_property
    def known(self) -> set[str]:
        """The names of those that came from files."""
        return {name for id, name in self.names.items() if id in self.known_ids}

    @cached_property
    def proposed(self) -> set[str]:
        """The names of those that an LLM made, and that nobody has accepted or merged away."""
        own = self.decisions.said(Topic.PROPOSED)
        return {*self.names.values()} - {name for id, name in self.names.items() if id not in own}

    @cached_property
    def descriptions(self) -> dict[str, str]:
        """By name. A person's comes before a file's."""
        given = self.given.select("label", "description").drop_nulls().rows()
        pairs = [*given, *self.decisions.said(Topic.DESCRIPTION).items()]
        return {self.names[id]: text for id, text in pairs if id in self.names and text}

    def ids(self, name: str) -> list[str]:
        """Several, once intents have been merged."""
        return [id for id, own in self.names.items() if own == name]

    def name(self, id: str) -> str | None:
        """None if it was deleted."""
        name: str = self.decisions.said(Topic.NAME).get(id, id)
        if name == DISCARD or id in self.known_ids:
            return None if name == DISCARD else name
        return self._known_spellings.get(query_key(name), name)

    def named(self, label: str | None) -> str | None:
        """A label of ids, with names. None if all its intents were deleted."""
        if label is None or label in (NONE, DISCARD) or not split_labels(label):
            return label
        names = filter(None, map(self.name, split_labels(label)))
        return SEPARATOR.join(dict.fromkeys(names)) or None

    @cached_property
    def _known_spellings(self) -> dict[str, str]:
        """A later file may spell an intent otherwise than the person who named it."""
        return {
            query_key(name): name for name in filter(None, map(self.name, sorted(self.known_ids)))
        }

    @cached_property
    def known_ids(self) -> set[str]:
        return intents_in(self.given["label"].drop_nulls())
