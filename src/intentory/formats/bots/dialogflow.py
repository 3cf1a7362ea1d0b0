"""A Dialogflow ES agent, zipped or unpacked."""

from collections.abc import Iterable
from typing import Any

from intentory.formats.bots.bot import Bot, Slot, as_written_by, intent_name
from intentory.formats.bots.package import Package
from intentory.labels import NONE

PHRASES = r"intents/([^/]*)_usersays_[\w-]+\.json"
ENTRIES = r"entities/([^/]*)_entries_[\w-]+\.json"
FILES = rf"(?:{PHRASES}|{ENTRIES}|agent\.json)"


def read(package: Package, bot: Bot) -> None:
    """In all the agent's languages. A fallback intent's phrases are `none`."""
    for file in package.find(ENTRIES):
        with as_written_by("Dialogflow ES", package.place(file[0])):
            about = package.json(f"{file[0][: file.end(1)]}.json")
            name = about.get("name", file[1])
            add_entries(bot, name, package.json(file[0]), bool(about.get("isRegexp")))
    for file in package.find(PHRASES):
        with as_written_by("Dialogflow ES", package.place(file[0])):
            about = package.json(f"{file[0][: file.end(1)]}.json")
            label = NONE if about.get("fallbackIntent") else intent_name(about.get("name", file[1]))
            for phrase in package.json(file[0]):
                bot.add_parts([(part["text"], _slot(part)) for part in phrase["data"]], label)
                bot.examples[-1].text.encode()  # raises, naming this file, for half a character


def add_entries(bot: Bot, kind: str, entries: Iterable[Any], patterns: bool) -> None:
    """An entity type's values, as ES and CX both list them. Composite ones are not names."""
    for entry in entries:
        if patterns:
            bot.lists.regexes.setdefault(kind, []).append(entry["value"])
        elif "@" not in entry["value"]:
            bot.lists.add(kind, entry["value"], entry.get("synonyms") or ())


def _slot(part: Any) -> Slot | None:
    kind = part.get("meta") or ""
    name = part.get("alias") or kind.removeprefix("@")
    return Slot(name, kind) if name and kind != "@sys.ignore" else None
