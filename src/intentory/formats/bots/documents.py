"""Bots that are one JSON file: Rasa's older format, LUIS, its successor CLU, and Watson."""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from intentory.formats.bots.bot import Bot, Part, Slot, as_written_by
from intentory.formats.bots.rasa_names import label_of
from intentory.formats.files import read_text
from intentory.formats.markup import Span
from intentory.formats.options import ReadOptions
from intentory.labels import NONE


def read_document(path: str | os.PathLike[str], options: ReadOptions) -> Bot | None:
    """None for JSON of another kind."""
    text = read_text(path, options)
    try:
        whole = json.loads(text) if text.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        return None  # the reader of tables says what is wrong
    for tool, keys, read in _TOOLS:
        if keys <= whole.keys():
            with as_written_by(tool, path):
                read(whole, bot := Bot(tool, path))
            return bot
    return None


def _rasa(whole: Any, bot: Bot) -> None:
    data = whole["rasa_nlu_data"]
    for each in data.get("entity_synonyms", ()):
        bot.lists.synonyms.update(dict.fromkeys(each["synonyms"], each["value"]))
    for each in data.get("regex_features", ()):
        bot.lists.regexes.setdefault(each["name"], []).append(each["pattern"])
    for each in data.get("lookup_tables", ()):
        if isinstance(each["elements"], list):  # else the name of a file
            bot.lists.lookups.setdefault(each["name"], []).extend(each["elements"])
    for each in data.get("common_examples", ()):
        spans = map(_rasa_span, each.get("entities") or ())
        bot.add(each["text"], label_of(bot.intent(each.get("intent") or "")), spans)


def _rasa_span(entity: Any) -> Span:
    value = None if entity.get("value") is None else str(entity["value"])
    role, group = entity.get("role"), entity.get("group")
    return Span(entity["start"], entity["end"], entity["entity"], value, role, group)


def _luis(app: Any, bot: Bot) -> None:
    for entity in app.get("closedLists") or ():
        for entry in entity["subLists"]:
            value = entry["canonicalForm"]
            bot.lists.add(entity["name"], value, [value, *entry["list"]])
    for entity in app.get("regex_entities") or ():
        bot.lists.regexes[entity["name"]] = [entity["regexPattern"]]
    for each in app["utterances"]:
        spans = _luis_spans(each["text"], each.get("entities"))
        bot.add(each["text"], _azure_label(each["intent"], bot), spans)


def _clu(project: Any, bot: Bot) -> None:
    assets = project["assets"]
    for entity in assets.get("entities") or ():
        for entry in (entity.get("list") or {}).get("sublists") or ():
            names = [name for each in entry["synonyms"] for name in each["values"]]
            bot.lists.add(entity["category"], entry["listKey"], names)
        if patterns := (entity.get("regex") or {}).get("expressions"):
            bot.lists.regexes[entity["category"]] = [each["regexPattern"] for each in patterns]
    for each in assets["utterances"]:
        text, entities = each["text"], each.get("entities") or ()
        spans = (_span_in(text, e["offset"], e["length"], e["category"]) for e in entities)
        bot.add(text, _azure_label(each["intent"], bot), spans)


def _luis_spans(text: str, entities: Any) -> Iterator[Span]:
    for each in entities or ():
        start, length = each["startPos"], each["endPos"] + 1 - each["startPos"]
        yield _span_in(text, start, length, each["entity"])._replace(role=each.get("role"))
        yield from _luis_spans(text, each.get("children"))


def _span_in(text: str, start: int, length: int, kind: str) -> Span:
    """LUIS and CLU count UTF-16 units, of which an emoji has two."""

    def offset(units: int) -> int:
        before = text.encode("utf-16-le")[: 2 * units].decode("utf-16-le")
        return units - sum(character > "\uffff" for character in before)

    return Span(offset(start), offset(start + length), kind)


def _azure_label(intent: str, bot: Bot) -> str:
    return NONE if intent == "None" else bot.intent(intent)


def _watson(skill: Any, bot: Bot) -> None:
    workspace = skill.get("workspace", skill)
    for entity in workspace.get("entities") or ():
        for each in entity.get("values") or ():
            if each.get("patterns"):
                bot.lists.regexes.setdefault(entity["entity"], []).extend(each["patterns"])
            else:
                value = each["value"]
                bot.lists.add(entity["entity"], value, [value, *(each.get("synonyms") or ())])
    for intent in workspace["intents"]:
        label = bot.intent(intent["intent"])
        for each in intent.get("examples") or ():
            if mentions := each.get("mentions"):
                spans = [Span(m["location"][0], m["location"][1], m["entity"]) for m in mentions]
                bot.add(each["text"], label, spans)
            else:
                bot.add_parts(_watson_parts(each["text"], bot), label)
    for each in workspace.get("counterexamples") or ():
        bot.add(each["text"], NONE)


def _watson_parts(text: str, bot: Bot) -> list[Part]:
    """`@city` in an example stands for any of that entity's values."""
    return [
        bot.filled(Slot(piece[1:], piece[1:]))
        if piece.startswith("@") and piece[1:] in bot.lists.lookups
        else (piece, None)
        for piece in re.split(r"(?<!\w)(@[\w-]+)", text)
    ]


# Each tool, with the keys that only it has.
_TOOLS: list[tuple[str, set[str], Callable[[Any, Bot], None]]] = [
    ("Rasa", {"rasa_nlu_data"}, _rasa),
    ("LUIS", {"luis_schema_version"}, _luis),
    ("CLU", {"projectFileVersion", "assets"}, _clu),
    ("Watson Assistant", {"intents", "counterexamples"}, _watson),
    ("Watson Assistant", {"intents", "dialog_nodes"}, _watson),
    ("Watson Assistant", {"intents", "language", "entities"}, _watson),
    ("Watson Assistant", {"workspace", "type"}, _watson),
]
