"""The one shape that every tool's training data is read to and written from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span, tidy
from intentory.formats.tables.columns import spaced
from intentory.labels import SEPARATOR, join_labels, split_labels


class Example(NamedTuple):
    text: str
    label: str
    spans: Sequence[Span] = ()


class Slot(NamedTuple):
    """An entity as Dialogflow and Lex have it: a parameter's name, and its type."""

    name: str
    type: str

    @property
    def entity(self) -> tuple[str, str | None]:
        """The type and the role. A built-in type goes by the name that the user gave it."""
        kind = self.type.removeprefix("@")
        if not kind or kind.startswith(("sys.", "AMAZON.")):
            return self.name, None
        return kind, None if self.name.casefold() == kind.casefold() else self.name


Part = tuple[str, Slot | None]  # of a phrase
Slots = dict[tuple[str, str | None], Slot]  # by an entity's type and role


@dataclass
class Bot:
    tool: str = ""  # that it was read from, for messages
    examples: list[Example] = field(default_factory=list)
    lists: EntityLists = field(default_factory=EntityLists)
    slots: Slots = field(default_factory=dict)
    _filled: Counter[str] = field(default_factory=Counter)

    def add(self, text: str, label: str, spans: Iterable[Span] = ()) -> None:
        try:
            text, spans = tidy(text, spans)
        except ValueError as error:
            raise BadExampleError(f"has bad markup in `{text[:60]}`: {error}") from None
        self.examples.append(Example(text, label, spans))

    def add_parts(self, parts: Iterable[Part], label: str) -> None:
        text, spans = "", []
        for words, slot in parts:
            if slot:
                kind, role = slot.entity
                self.slots.setdefault((kind, role), slot)
                spans.append(Span(len(text), len(text) + len(words), kind, role=role))
            text += words
        self.add(text, label, spans)

    def filled(self, slot: Slot, values: Sequence[str] = ()) -> Part:
        """Words for a slot that a phrase only names: its type's values in turn."""
        if not (values := self.lists.lookups.get(slot.type) or values):
            return spaced(slot.name).replace("_", " "), None
        self._filled[slot.type] += 1
        return values[(self._filled[slot.type] - 1) % len(values)], slot


class BadExampleError(Exception):
    """Completes a sentence that starts with the file's name."""


def intent_name(name: str) -> str:
    if SEPARATOR in name:
        raise BadExampleError(f"has the intent `{name}`, but `{SEPARATOR}` joins labels. Rename it")
    return name


def by_label(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[join_labels(split_labels(example.label))].append(example)
    return groups


def parts_of(example: Example, slots: Slots) -> list[Part]:
    """The example's text, cut at the entities that have a slot."""
    parts: list[Part] = []
    done = 0
    for span in example.spans:
        if span.start >= done and (slot := slots.get((span.type, span.role))):
            parts += [(example.text[done : span.start], None)]
            parts += [(example.text[span.start : span.end], slot)]
            done = span.end
    return [part for part in [*parts, (example.text[done:], None)] if part[0]]


@contextmanager
def as_written_by(tool: str, place: object) -> Iterator[None]:
    """Readers index into a tool's JSON as it should be, and any surprise becomes a message."""
    try:
        yield
    except IntentoryError:
        raise
    except BadExampleError as error:
        raise IntentoryError(f"{place} {error}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise IntentoryError(
            f"{place} is not as {tool} writes it ({type(error).__name__}: {str(error)[:200]}). "
            "Export it again."
        ) from None
