"""A Dialogflow ES agent, read (zipped or unpacked) and written."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from intentory.formats.bots.bot import Bot, Slot, as_written_by, intent_name
from intentory.formats.bots.package import Package, zipped
from intentory.labels import NONE, join_labels, split_labels

PHRASES = r"intents/([^/]*)_usersays_[\w-]+\.json"
ENTRIES = r"entities/([^/]*)_entries_[\w-]+\.json"


def read_dialogflow(package: Package) -> Bot:
    """In all the agent's languages. A fallback intent's phrases are `none`."""
    bot = Bot()
    for file in package.find(ENTRIES):
        with as_written_by("Dialogflow ES", f"{file[0]} in {package.path}"):
            about = package.json(f"{file[0][: file.end(1)]}.json")
            name = about.get("name", file[1])
            add_entries(bot, name, package.json(file[0]), bool(about.get("isRegexp")))
    for file in package.find(PHRASES):
        with as_written_by("Dialogflow ES", f"{file[0]} in {package.path}"):
            about = package.json(f"{file[0][: file.end(1)]}.json")
            label = NONE if about.get("fallbackIntent") else intent_name(about.get("name", file[1]))
            for phrase in package.json(file[0]):
                bot.add_parts([(part["text"], _slot(part)) for part in phrase["data"]], label)
                bot.examples[-1].text.encode()  # JSON can hold half a character
    return bot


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


def why_not_dialogflow(text: str, label: str) -> str | None:
    """Why the format cannot hold this example, if it cannot."""
    return "a Dialogflow phrase has one intent" if len(split_labels(label)) > 1 else None


def dump_dialogflow(examples: Iterable[tuple[str, str]], language: str) -> bytes:
    """A zip of (text, label) pairs. The same examples give the same bytes."""
    texts_of = defaultdict(list)
    for text, label in examples:
        texts_of[join_labels(split_labels(label))].append(text)
    files: dict[str, Any] = {
        "agent.json": {"language": language, "supportedLanguages": []},
        "package.json": {"version": "1.0.0"},
    }
    for stem, (name, texts) in zip(_stems(texts_of), texts_of.items(), strict=True):
        files[f"intents/{stem}.json"] = {
            "id": _id(name),
            "name": name,
            "auto": True,
            "contexts": [],
            "responses": [{"resetContexts": False, "parameters": [], "messages": []}],
            "priority": 500_000,  # "normal"
            "fallbackIntent": name == NONE,
        }
        files[f"intents/{stem}_usersays_{language}.json"] = [
            {
                "id": _id(f"{name} {number}"),
                "data": [{"text": text, "userDefined": False}],
                "isTemplate": False,
                "count": 0,
            }
            for number, text in enumerate(texts)
        ]
    return zipped(files)


def _stems(names: Iterable[str]) -> list[str]:
    """File names that are safe and distinct on any system. The true name is inside the file."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^\w-]|_(?=usersays)", "-", name)[:60]
        while stem.casefold() in stems:
            stem += f"-{len(stems)}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def _id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))
