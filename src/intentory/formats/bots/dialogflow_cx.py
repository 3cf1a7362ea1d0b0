"""A Dialogflow CX agent, exported as a JSON package."""

from typing import Any

from intentory.formats.bots.bot import Bot, Slot, as_written_by, intent_name
from intentory.formats.bots.dialogflow import add_entries
from intentory.formats.bots.package import Package
from intentory.labels import NONE

PHRASES = r"intents/([^/]+)/trainingPhrases/[^/]+\.json"
ENTRIES = r"entityTypes/([^/]+)/entities/[^/]+\.json"
FILES = f"(?:{PHRASES}|{ENTRIES})"


def read(package: Package, bot: Bot) -> None:
    """In all the agent's languages. The negative intent's phrases are `none`."""
    for file in package.find(ENTRIES):
        with as_written_by("Dialogflow CX", package.place(file[0])):
            about = package.json(f"{file[0][: file.end(1)]}/{file[1]}.json")
            entries = package.json(file[0]).get("entities", ())
            patterns = about.get("kind") == "KIND_REGEXP"
            add_entries(bot, about.get("displayName", file[1]), entries, patterns)
    for file in package.find(PHRASES):
        with as_written_by("Dialogflow CX", package.place(file[0])):
            about = package.json(f"{file[0][: file.end(1)]}/{file[1]}.json")
            name = intent_name(about.get("displayName", file[1]))
            types = {each["id"]: each.get("entityType", "") for each in about.get("parameters", ())}
            for phrase in package.json(file[0]).get("trainingPhrases", ()):
                named = [(p.get("text", ""), p.get("parameterId")) for p in phrase["parts"]]
                parts = [(text, Slot(p, types.get(p, "")) if p else None) for text, p in named]
                bot.add_parts(parts, NONE if about.get("isFallback") else name)


def languages_of(agent: Package) -> list[str]:
    """The default one first."""
    about: Any = next((agent.json(file[0]) for file in agent.find(r"agent\.json")), {})
    codes = [about.get("defaultLanguageCode"), *about.get("supportedLanguageCodes", ())]
    return [code.lower() for code in codes if code]
