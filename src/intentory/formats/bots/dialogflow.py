"""A Dialogflow ES agent, read and written. An import replaces each intent of that name whole."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from intentory.formats.bots.bot import Bot, Example, Slot, Slots, by_label
from intentory.formats.bots.package import Package, zipped
from intentory.labels import NONE, split_labels

PHRASES = r"intents/([^/]*)_usersays_[\w-]+\.json"
ENTRIES = r"entities/([^/]*)_entries_[\w-]+\.json"
FILES = rf"(?:{PHRASES}|{ENTRIES}|agent\.json)"
PHRASES_PER_INTENT = 2_000
PHRASE_CHARACTERS = 768
_NAME_CHARACTERS = 100
_FALLBACKS = {"default fallback intent", "default negative intent"}


def read(package: Package, bot: Bot) -> None:
    """In all the agent's languages. A fallback intent's phrases are `none`."""
    for file, entries in package.each(ENTRIES):
        about = package.json(f"{file[0][: file.end(1)]}.json")
        add_entries(bot, about.get("name", file[1]), entries, bool(about.get("isRegexp")))
    for file, phrases in package.each(PHRASES):
        about = package.json(f"{file[0][: file.end(1)]}.json")
        label = NONE if about.get("fallbackIntent") else bot.intent(about.get("name", file[1]))
        for phrase in phrases:
            bot.add_parts([(part["text"], _slot(part)) for part in phrase["data"]], label)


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
    if len(split_labels(label)) > 1:
        return "a Dialogflow phrase has one intent"
    if len(text) > PHRASE_CHARACTERS:
        return f"a Dialogflow phrase has at most {PHRASE_CHARACTERS} characters"
    if len(label) > _NAME_CHARACTERS:
        return f"a Dialogflow intent's name has at most {_NAME_CHARACTERS} characters"
    return None


def languages_of(agent: Package) -> list[str]:
    """The default one first."""
    about: Any = next((agent.json(file[0]) for file in agent.find(r"agent\.json")), {})
    written = (file[0].rpartition("_usersays_")[2][:-5] for file in agent.find(PHRASES))
    codes = [about.get("language"), *about.get("supportedLanguages", ()), *written]
    return list(dict.fromkeys(code.lower() for code in codes if code))


def _intent_files(agent: Package) -> dict[str, str]:
    """The file of each intent, by its name in lower case. The default fallback is also `none`.

    Intents that an earlier export made are left out, unless the user has given them responses.
    """
    files = {}
    for file, intent in agent.each(r"intents/(?![^/]*_usersays_)[^/]+\.json"):
        responds = any(each.get("messages") for each in intent.get("responses", ()))
        if "name" in intent and (intent.get("id") != _id(intent["name"]) or responds):
            files[intent["name"].casefold()] = file[0]
            if intent.get("fallbackIntent") and not intent.get("contexts"):
                files[NONE] = file[0]
    return files


def _phrases_of(agent: Package, intent_file: str) -> dict[str, list[Any]]:
    """By language."""
    files = agent.each(re.escape(intent_file.removesuffix(".json")) + r"_usersays_([\w-]+)\.json")
    return {file[1].lower(): phrases for file, phrases in files}


def phrase_counts(agent: Package, language: str) -> dict[str, int]:
    """For each intent of the user's own, by its name in lower case."""
    files = _intent_files(agent).items()
    return {name: len(_phrases_of(agent, file).get(language, ())) for name, file in files}


def one_label_each(examples: Sequence[Example], agent: Package | None) -> list[Example]:
    """Labels that mean one intent become one: the fallback's names, and other letter cases."""
    own = _intent_files(agent) if agent else {}
    fallbacks = {name for name, file in own.items() if file == own.get(NONE)}
    labels = dict.fromkeys(fallbacks | (_FALLBACKS - own.keys()), NONE)
    return [e._replace(label=labels.setdefault(e.label.casefold(), e.label)) for e in examples]


def dump_dialogflow(
    examples: Sequence[Example],
    language: str,
    slots: Slots | None = None,
    agent: Package | None = None,
) -> bytes:
    """Phrases for an intent that `agent` has are added to a copy of it, responses and all.

    Entities are marked if they have `slots`. None makes a new entity type of each.
    """
    default, *others = (languages_of(agent) if agent else []) or [language]
    files: dict[str, Any] = {
        "agent.json": {"language": default, "supportedLanguages": others},
        "package.json": {"version": "1.0.0"},
    }
    if slots is None:
        slots = _new_types(examples, language, files)
    own, grouped = _intent_files(agent) if agent else {}, by_label(examples)
    for stem, (name, added) in zip(_stems(grouped), grouped.items(), strict=True):
        if agent and (file := own.get(name.casefold())):
            intent, phrases = agent.json(file), _phrases_of(agent, file)
        else:
            used = {slot: None for each in added for _, slot in each.parts(slots) if slot}
            intent, phrases = _intent(name, () if name == NONE else used), {}
        declared = {
            p.get("name") for r in intent.get("responses", ()) for p in r.get("parameters", ())
        }
        usable = {key: slot for key, slot in slots.items() if slot.name in declared}
        have = phrases.setdefault(language, [])
        texts = {"".join(part["text"] for part in each["data"]).strip() for each in have}
        have += [_phrase(each, usable) for each in added if each.text not in texts]
        files[f"intents/{stem}.json"] = intent
        files |= {f"intents/{stem}_usersays_{code}.json": each for code, each in phrases.items()}
    return zipped(files)


def _intent(name: str, slots: Iterable[Slot]) -> dict[str, Any]:
    parameters = [
        {"id": _id(f"{name} {slot.name}"), "name": slot.name, "dataType": slot.type}
        | {"value": f"${slot.name}", "required": False, "isList": False}
        for slot in slots
    ]
    return {
        "id": _id(name),
        "name": name,
        "auto": True,
        "contexts": [],
        "responses": [{"resetContexts": False, "parameters": parameters, "messages": []}],
        "priority": 500_000,  # "normal"
        "fallbackIntent": name == NONE,
    }


def _phrase(example: Example, slots: Slots) -> dict[str, Any]:
    data = [
        {"text": text, "userDefined": bool(slot)}
        | ({"meta": slot.type, "alias": slot.name} if slot else {})
        for text, slot in example.parts(slots)
    ]
    return {
        "id": _id(f"{example.label} {example.text}"),
        "data": data,
        "isTemplate": False,
        "count": 0,
    }


def _new_types(examples: Sequence[Example], language: str, files: dict[str, Any]) -> Slots:
    """Adds a type with the marked values for each entity whose name Dialogflow allows."""
    slots: Slots = {}
    values: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for example in examples:
        for span in example.spans:
            if re.fullmatch(r"(?a)[A-Za-z][\w-]*", span.type + (span.role or "")):
                slots[span.type, span.role] = Slot(span.role or span.type, f"@{span.type}")
                written = example.text[span.start : span.end]
                values[span.type][span.value or written][written] = None
    for stem, (kind, entries) in zip(_stems(values), values.items(), strict=True):
        files[f"entities/{stem}.json"] = {
            **{"id": _id(f"@{kind}"), "name": kind, "isOverridable": True, "isEnum": False},
            **{"isRegexp": False, "automatedExpansion": True},
        }
        listed = [{"value": value, "synonyms": list(names)} for value, names in entries.items()]
        files[f"entities/{stem}_entries_{language}.json"] = listed
    return slots


def _stems(names: Iterable[str]) -> list[str]:
    """File names that are safe and distinct on any system. The true name is inside the file."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^\w-]|_(?=usersays|entries)", "-", name)[:60]
        while stem.casefold() in stems:
            stem += f"-{len(stems)}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def _id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))
