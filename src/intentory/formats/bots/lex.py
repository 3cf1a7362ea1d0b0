"""An Amazon Lex V2 bot."""

import re

from intentory.formats.bots.bot import Bot, Slot, as_written_by, intent_name
from intentory.formats.bots.package import Package

FILES = INTENTS = r"BotLocales/([^/]+)/Intents/([^/]+)/Intent\.json"
_TYPES = r"BotLocales/[^/]+/SlotTypes/[^/]+/SlotType\.json"
# An utterance only names its slots, and the built-in types list no values.
_ENGLISH = {
    "AMAZON.Date": ("tomorrow", "next Monday", "March 3"),
    "AMAZON.Time": ("5 pm", "9:30", "noon"),
    "AMAZON.Duration": ("two hours", "10 minutes", "3 days"),
    "AMAZON.Number": ("2", "three", "15"),
    "AMAZON.City": ("Chicago", "London", "San Diego"),
    "AMAZON.Country": ("Canada", "France", "India"),
}


def read(package: Package, bot: Bot) -> None:
    """In all the bot's locales, each `{slot}` filled with one of its type's values."""
    for file in package.find(_TYPES):
        with as_written_by("Lex V2", package.place(file[0])):
            kind = package.json(file[0])
            for each in kind.get("slotTypeValues") or ():
                value = each["sampleValue"]["value"]
                synonyms = [synonym["value"] for synonym in each.get("synonyms") or ()]
                bot.lists.add(kind["name"], value, [value, *synonyms])
            if regex := (kind.get("valueSelectionSetting") or {}).get("regexFilter"):
                bot.lists.regexes[kind["name"]] = [regex["pattern"]]
    for file in package.find(INTENTS):
        with as_written_by("Lex V2", package.place(file[0])):
            intent, slots = package.json(file[0]), slots_of(package, file[0])
            built_in = _ENGLISH if file[1].startswith("en") else {}
            for each in intent.get("sampleUtterances") or ():
                parts = []
                for index, piece in enumerate(re.split(r"\{([^{}]+)\}", each["utterance"])):
                    slot = slots.get(piece, Slot(piece, ""))
                    values = built_in.get(slot.type, ())
                    parts.append(bot.filled(slot, values) if index % 2 else (piece, None))
                bot.add_parts(parts, intent_name(intent["name"]))


def slots_of(package: Package, intent_file: str) -> dict[str, Slot]:
    folder = re.escape(intent_file.removesuffix("Intent.json"))
    slots = [package.json(file[0]) for file in package.find(folder + r"Slots/[^/]+/Slot\.json")]
    return {each["name"]: Slot(each["name"], each.get("slotTypeName") or "") for each in slots}
