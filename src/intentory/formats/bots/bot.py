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


class Example(NamedTuple):
    text: str
    label: str
    spans: Sequence[Span] = ()

    def parts(self, slots: Slots) -> list[Part]:
        """Its text, cut at the entities that have a slot."""
        parts: list[Part] = []
        done = 0
        for span in self.spans:
            if span.start >= done and (slot := slots.get((span.type, span.role))):
                parts.append((self.text[done : span.start], None))
                parts.append((self.text[span.start : span.end], slot))
                done = span.end
        return [part for part in [*parts, (self.text[done:], None)] if part[0]]


@dataclass
class Bot:
    tool: str = ""  # these two are for messages
    source: object = None
    examples: list[Example] = field(default_factory=list)
    lists: EntityLists = field(default_factory=EntityLists)
    slots: Slots = field(default_factory=dict)
    _filled: Counter[str] = field(default_factory=Counter)

    def intent(self, name: str) -> str:
        """The tool's name for one intent, as a label."""
        if SEPARATOR in name:
            raise IntentoryError(
                f"{self.source} has the intent `{name}`, but `{SEPARATOR}` joins labels. Rename it."
            )
        return name

    def add(self, text: str, label: str, spans: Iterable[Span] = ()) -> None:
        try:
            text, spans = tidy(text, spans)
        except ValueError as error:
            place = f"{self.source} has bad markup in `{text[:60]}`"
            raise IntentoryError(f"{place}: {error}.") from None
        check_strings(text, label, *(name or "" for span in spans for name in span[2:]))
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


def by_label(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[join_labels(split_labels(example.label))].append(example)
    return groups


def check_strings(*strings: str) -> None:
    """Raises if JSON gave a number, or half of a surrogate pair, in place of a text."""
    "".join(strings).encode()


@contextmanager
def as_written_by(tool: str, source: object) -> Iterator[None]:
    """Readers index into a tool's JSON as it should be, and any surprise becomes a message."""
    try:
        yield
    except IntentoryError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise IntentoryError(
            f"{source} is not as {tool} writes it ({type(error).__name__}: {str(error)[:200]}). "
            "Export it again."
        ) from None
