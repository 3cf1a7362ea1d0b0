"""The CSV of intents that Dialogflow CX exports, and merges into an agent."""

import csv
import io
import os
import re
from collections.abc import Sequence

from intentory.formats.bots.bot import (
    Bot,
    Example,
    Part,
    Slot,
    Slots,
    as_written_by,
    by_label,
    intent_name,
    parts_of,
)
from intentory.formats.bots.dialogflow_export import why_not_dialogflow
from intentory.formats.files import File
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import matching
from intentory.formats.tables.opening import open_table
from intentory.labels import NONE

_HEADER = ("Intent Display Name", "Language", "Phrase")
_NEGATIVE = "Default Negative Intent"
_ANNOTATION = re.compile(r"\(([^()]+)\)\[(@[^\[\],]+), ?([^\[\],]+)\]")


def read_dialogflow_table(path: str | os.PathLike[str], options: ReadOptions) -> Bot | None:
    """None for another table. A row without a name belongs to the intent above it."""
    if not re.search(rb"(?i)intent.display.name", next(File(os.fspath(path)).chunks(4096), b"")):
        return None
    bot, table, name = Bot("Dialogflow CX"), open_table(path, options), ""
    if len(columns := matching(table.schema, _HEADER)) != len(_HEADER):
        return None
    for given, phrase in table.texts(name=columns[0], phrase=columns[2]).iter_rows():
        with as_written_by(bot.tool, path):
            name = NONE if given == _NEGATIVE else intent_name(given or name)
        pieces = _ANNOTATION.split(phrase or "")
        parts: list[Part] = [(pieces[0], None)]
        for at in range(1, len(pieces), 4):
            words, kind, parameter, after = pieces[at : at + 4]
            parts += [(words, Slot(parameter, kind)), (after, None)]
        bot.add_parts(parts, name)
    return bot


def why_not_dialogflow_table(text: str, label: str) -> str | None:
    """Why the format cannot hold this example, if it cannot."""
    if _ANNOTATION.search(text):
        return "Dialogflow would take its brackets for an annotation"
    return why_not_dialogflow(text, label)


def dump_dialogflow_table(examples: Sequence[Example], language: str, slots: Slots) -> bytes:
    """A line break becomes a space: it is the same query."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_HEADER)
    for label, group in by_label(examples).items():
        heading = (_NEGATIVE if label == NONE else label, language)
        for example in group:
            phrase = "".join(map(_annotated, parts_of(example, slots)))
            writer.writerow([*heading, " ".join(phrase.splitlines())])
            heading = ("", "")
    return file.getvalue().encode()


def _annotated(part: Part) -> str:
    text, slot = part
    marked = f"({text})[{slot.type}, {slot.name}]" if slot else ""
    return marked if _ANNOTATION.fullmatch(marked) else text
