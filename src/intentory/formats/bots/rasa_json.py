"""Rasa's older JSON format."""

from typing import Any

from intentory.formats.bots.bot import Bot, intent_name
from intentory.formats.bots.rasa_names import label_of
from intentory.formats.markup import Span


def read_rasa_json(whole: Any) -> Bot:
    bot, data = Bot(), whole["rasa_nlu_data"]
    for each in data.get("entity_synonyms", ()):
        bot.lists.synonyms.update(dict.fromkeys(each["synonyms"], each["value"]))
    for each in data.get("regex_features", ()):
        bot.lists.regexes.setdefault(each["name"], []).append(each["pattern"])
    for each in data.get("lookup_tables", ()):
        if isinstance(each["elements"], list):  # else the name of a file
            bot.lists.lookups.setdefault(each["name"], []).extend(each["elements"])
    for each in data.get("common_examples", ()):
        spans = map(_span, each.get("entities") or ())
        bot.add(each["text"], label_of(intent_name(each.get("intent") or "")), spans)
    return bot


def _span(entity: Any) -> Span:
    value = None if entity.get("value") is None else str(entity["value"])
    role, group = entity.get("role"), entity.get("group")
    return Span(entity["start"], entity["end"], entity["entity"], value, role, group)
