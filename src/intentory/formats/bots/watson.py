"""A Watson Assistant workspace or skill."""

import re
from typing import Any

from intentory.formats.bots.bot import Bot, Part, Slot, intent_name
from intentory.formats.markup import Span
from intentory.labels import NONE


def read_watson(skill: Any) -> Bot:
    bot, workspace = Bot(), skill.get("workspace", skill)
    for entity in workspace.get("entities") or ():
        for each in entity.get("values") or ():
            if each.get("patterns"):
                bot.lists.regexes.setdefault(entity["entity"], []).extend(each["patterns"])
            else:
                value = each["value"]
                bot.lists.add(entity["entity"], value, [value, *(each.get("synonyms") or ())])
    for intent in workspace["intents"]:
        label = intent_name(intent["intent"])
        for each in intent.get("examples") or ():
            if mentions := each.get("mentions"):
                spans = [Span(m["location"][0], m["location"][1], m["entity"]) for m in mentions]
                bot.add(each["text"], label, spans)
            else:
                bot.add_parts(_parts(each["text"], bot), label)
    for each in workspace.get("counterexamples") or ():
        bot.add(each["text"], NONE)
    return bot


def _parts(text: str, bot: Bot) -> list[Part]:
    """`@city` in an example stands for any of that entity's values."""
    return [
        bot.filled(Slot(piece[1:], piece[1:]))
        if piece.startswith("@") and piece[1:] in bot.lists.lookups
        else (piece, None)
        for piece in re.split(r"(?<!\w)(@[\w-]+)", text)
    ]
