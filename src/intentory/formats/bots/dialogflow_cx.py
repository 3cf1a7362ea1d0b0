"""Dialogflow CX: an agent's JSON package, and the CSV of intents that it exports and merges."""

import csv
import io
import os
import re
from collections.abc import Sequence
from typing import Any

from intentory.formats.bots.bot import Bot, Example, Part, Slot, Slots, by_label
from intentory.formats.bots.dialogflow import add_entries, why_not_dialogflow
from intentory.formats.bots.package import Package
from intentory.formats.files import File
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import matching
from intentory.formats.tables.opening import open_table
from intentory.labels import NONE

PHRASES = r"intents/([^/]+)/trainingPhrases/[^/]+\.json"
ENTRIES = r"entityTypes/([^/]+)/entities/[^/]+\.json"
FILES = f"(?:{PHRASES}|{ENTRIES})"
_HEADER = ("Intent Display Name", "Language", "Phrase")
_NEGATIVE = "Default Negative Intent"
_ANNOTATION = re.compile(r"\(([^()]+)\)\[(@[^\[\],]+), ?([^\[\],]+)\]")


def read(package: Package, bot: Bot) -> None:
    """In all the agent's languages. The negative intent's phrases are `none`."""
    for file, listed in package.each(ENTRIES):
        about = package.json(f"{file[0][: file.end(1)]}/{file[1]}.json")
        patterns = about.get("kind") == "KIND_REGEXP"
        add_entries(bot, about.get("displayName", file[1]), listed.get("entities", ()), patterns)
    for file, listed in package.each(PHRASES):
        about = package.json(f"{file[0][: file.end(1)]}/{file[1]}.json")
        name = bot.intent(about.get("displayName", file[1]))
        types = {each["id"]: each.get("entityType", "") for each in about.get("parameters", ())}
        for phrase in listed.get("trainingPhrases", ()):
            named = [(p.get("text", ""), p.get("parameterId")) for p in phrase["parts"]]
            parts = [(text, Slot(p, types.get(p, "")) if p else None) for text, p in named]
            bot.add_parts(parts, NONE if about.get("isFallback") else name)


def languages_of(agent: Package) -> list[str]:
    """The default one first."""
    about: Any = next((agent.json(file[0]) for file in agent.find(r"agent\.json")), {})
    codes = [about.get("defaultLanguageCode"), *about.get("supportedLanguageCodes", ())]
    return [code.lower() for code in codes if code]


def read_table(path: str | os.PathLike[str], options: ReadOptions) -> Bot | None:
    """None for another table. A row without a name belongs to the intent above it."""
    if not re.search(rb"(?i)intent.display.name", next(File.of(path).chunks(4096), b"")):
        return None
    bot, table, name = Bot("Dialogflow CX", path), open_table(path, options), ""
    if len(columns := matching(table.schema, _HEADER)) != len(_HEADER):
        return None
    for given, phrase in table.texts(name=columns[0], phrase=columns[2]).iter_rows():
        name = NONE if given == _NEGATIVE else bot.intent(given or name)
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
            phrase = "".join(map(_annotated, example.parts(slots)))
            writer.writerow([*heading, " ".join(phrase.splitlines())])
            heading = ("", "")
    return file.getvalue().encode()


def _annotated(part: Part) -> str:
    text, slot = part
    marked = f"({text})[{slot.type}, {slot.name}]" if slot else ""
    return marked if _ANNOTATION.fullmatch(marked) else text
