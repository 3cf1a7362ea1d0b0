"""What labels and their origins look like, in files and in memory."""

from collections.abc import Iterable
from enum import StrEnum

NONE = "none"  # no intent applies
DISCARD = "-"  # never to be trained on or shown
SKIP = "?"  # the answer that skips a question
SEPARATOR = "|"  # joins several labels


class Origin(StrEnum):
    GIVEN = "given"  # in a file
    CONFIRMED = "confirmed"  # by a person, for that query
    INFERRED = "inferred"  # from an accepted cluster
    MODEL = "model"  # by an LLM


CHECKED = [Origin.GIVEN, Origin.CONFIRMED]  # the origins of labels that a person stands behind


def split_labels(label: str) -> tuple[str, ...]:
    """The intents in a label cell, in order and without repeats; empty for `none`."""
    names = (name.strip() for name in label.split(SEPARATOR))
    return tuple(dict.fromkeys(name for name in names if name and name.lower() != NONE))


def intents_in(labels: Iterable[str]) -> set[str]:
    """Every intent that these label cells name."""
    return {intent for label in set(labels) for intent in split_labels(label)}


def join_labels(intents: tuple[str, ...]) -> str:
    return SEPARATOR.join(intents) or NONE
