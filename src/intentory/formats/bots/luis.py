"""A LUIS app, and a project of its successor, Azure's CLU."""

from collections.abc import Iterator
from typing import Any

from intentory.formats.bots.bot import Bot, intent_name
from intentory.formats.markup import Span
from intentory.labels import NONE


def read_luis(app: Any) -> Bot:
    bot = Bot()
    for entity in app.get("closedLists") or ():
        for entry in entity["subLists"]:
            value = entry["canonicalForm"]
            bot.lists.add(entity["name"], value, [value, *entry["list"]])
    for entity in app.get("regex_entities") or ():
        bot.lists.regexes[entity["name"]] = [entity["regexPattern"]]
    for each in app["utterances"]:
        spans = _luis_spans(each["text"], each.get("entities"))
        bot.add(each["text"], _label(each["intent"]), spans)
    return bot


def read_clu(project: Any) -> Bot:
    bot, assets = Bot(), project["assets"]
    for entity in assets.get("entities") or ():
        for entry in (entity.get("list") or {}).get("sublists") or ():
            names = [name for each in entry["synonyms"] for name in each["values"]]
            bot.lists.add(entity["category"], entry["listKey"], names)
        if patterns := (entity.get("regex") or {}).get("expressions"):
            bot.lists.regexes[entity["category"]] = [each["regexPattern"] for each in patterns]
    for each in assets["utterances"]:
        text = each["text"]
        spans = [
            Span(
                _offset(text, e["offset"]), _offset(text, e["offset"] + e["length"]), e["category"]
            )
            for e in each.get("entities") or ()
        ]
        bot.add(text, _label(each["intent"]), spans)
    return bot


def _luis_spans(text: str, entities: Any) -> Iterator[Span]:
    for each in entities or ():
        start, end = _offset(text, each["startPos"]), _offset(text, each["endPos"] + 1)
        yield Span(start, end, each["entity"], role=each.get("role"))
        yield from _luis_spans(text, each.get("children"))


def _offset(text: str, units: int) -> int:
    """Both count UTF-16 units, of which an emoji has two."""
    return units - sum(
        c > "\uffff" for c in text.encode("utf-16-le")[: 2 * units].decode("utf-16-le")
    )


def _label(intent: str) -> str:
    return NONE if intent == "None" else intent_name(intent)
