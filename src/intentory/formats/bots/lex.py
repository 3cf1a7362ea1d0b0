"""An Amazon Lex V2 bot, read and written. An import replaces the bot of the same name whole."""

import hashlib
import re
from collections.abc import Callable, Sequence
from typing import Any

from intentory.formats.bots.bot import Bot, Example, Slot, by_label
from intentory.formats.bots.package import Package, zipped
from intentory.labels import NONE, split_labels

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
UTTERANCES_PER_INTENT = 1_500
LOCALES = (
    *("ar_AE", "ca_ES", "de_AT", "de_DE", "en_AU", "en_GB", "en_IN", "en_US", "en_ZA", "es_419"),
    *("es_ES", "es_US", "fi_FI", "fr_CA", "fr_FR", "hi_IN", "it_IT", "ja_JP", "ko_KR", "nl_NL"),
    *("no_NO", "pl_PL", "pt_BR", "pt_PT", "sv_SE", "zh_CN", "zh_HK"),
)
_CHARACTERS, _LOCALE_CHARACTERS = 500, 200_000
_INTENTS, _MORE_INTENTS = 250, dict.fromkeys(("en_US", "en_GB", "en_AU"), 1_000)
_MANIFEST = {"metaData": {"schemaVersion": "1", "fileFormat": "LexJson", "resourceType": "BOT"}}
_BOT = {
    **{"name": "intentory", "version": "DRAFT", "identifier": "INTENTORY0", "description": None},
    **{"dataPrivacy": {"childDirected": False}, "idleSessionTTLInSeconds": 300},
}
_FALLBACK = {
    **{"name": "FallbackIntent", "identifier": "FALLBCKINT", "sampleUtterances": None},
    "parentIntentSignature": "AMAZON.FallbackIntent",
}


def read(package: Package, bot: Bot) -> None:
    """In all the bot's locales, each `{slot}` filled with one of its type's values."""
    for _, kind in package.each(_TYPES):
        for each in kind.get("slotTypeValues") or ():
            value = each["sampleValue"]["value"]
            synonyms = [synonym["value"] for synonym in each.get("synonyms") or ()]
            bot.lists.add(kind["name"], value, [value, *synonyms])
        if regex := (kind.get("valueSelectionSetting") or {}).get("regexFilter"):
            bot.lists.regexes[kind["name"]] = [regex["pattern"]]
    for file, intent in package.each(INTENTS):
        slots, built_in = _slots(package, file[0]), _ENGLISH if file[1].startswith("en") else {}
        for utterance in _utterances(intent):
            parts = []
            for index, piece in enumerate(re.split(r"\{([^{}]+)\}", utterance)):
                slot = slots.get(piece, Slot(piece, ""))
                values = built_in.get(slot.type, ())
                parts.append(bot.filled(slot, values) if index % 2 else (piece, None))
            bot.add_parts(parts, bot.intent(intent["name"]))


def _slots(package: Package, intent_file: str) -> dict[str, Slot]:
    folder = re.escape(intent_file.removesuffix("Intent.json"))
    slots = [package.json(file[0]) for file in package.find(folder + r"Slots/[^/]+/Slot\.json")]
    return {each["name"]: Slot(each["name"], each.get("slotTypeName") or "") for each in slots}


def why_not_lex(text: str, label: str) -> str | None:
    """Why the format cannot hold this example, if it cannot."""
    if len(split_labels(label)) > 1:
        return "a Lex utterance has one intent"
    if len(label) > 100 or not re.fullmatch(r"(?:[0-9a-zA-Z][_-]?)+", label):
        return "a Lex intent's name has up to 100 ASCII letters and digits, with single `_` or `-`"
    if len(text) > _CHARACTERS:
        return f"a Lex utterance has at most {_CHARACTERS} characters"
    return "Lex would take its braces for a slot" if re.search(r"[{}]", text) else None


def locales_of(bot: Package) -> list[str]:
    return list(dict.fromkeys(file[1] for file in bot.find(INTENTS)))


def _intents(bot: Package | None, locale: str) -> dict[str, tuple[str, Any]]:
    """Each intent's file and contents, by its name in lower case."""
    found = bot.each(INTENTS) if bot else ()
    return {each["name"].casefold(): (file[0], each) for file, each in found if file[1] == locale}


def _utterances(intent: Any) -> list[str]:
    return [each["utterance"] for each in intent.get("sampleUtterances") or ()]


def utterance_counts(bot: Package, locale: str) -> dict[str, int]:
    """For each intent, by its name in lower case."""
    return {name: len(_utterances(intent)) for name, (_, intent) in _intents(bot, locale).items()}


def fallback_names(bot: Package | None, locale: str) -> set[str]:
    """In lower case, the labels that mean the fallback intent, which may have no utterances."""
    kind, own = _FALLBACK["parentIntentSignature"], _intents(bot, locale).items()
    named = {name for name, (_, intent) in own if intent.get("parentIntentSignature") == kind}
    return named | {NONE, "fallbackintent", str(kind).casefold()}


def room_in(bot: Package | None, locale: str) -> Callable[[Example], str | None]:
    """A function that takes up an example's room in the locale, or says why there is none."""
    own = _intents(bot, locale)
    used = sum(len(text) for _, intent in own.values() for text in _utterances(intent))
    names = set(own) if bot else {"fallbackintent"}
    most = _MORE_INTENTS.get(locale, _INTENTS)

    def take(example: Example) -> str | None:
        nonlocal used
        # A slot's name stands in place of its words, and may be longer.
        size = len(example.text) + sum(len(span.role or span.type) + 2 for span in example.spans)
        if example.label.casefold() not in names and len(names) >= most:
            return f"the locale {locale} holds at most {most:,} intents"
        if used + size > _LOCALE_CHARACTERS:
            return f"a locale's utterances have at most {_LOCALE_CHARACTERS:,} characters"
        used += size
        names.add(example.label.casefold())
        return None

    return take


def dump_lex(examples: Sequence[Example], locale: str, bot: Package | None = None) -> bytes:
    """A copy of `bot` with the examples added, or without one a new bot named `intentory`."""
    files: dict[str, Any] = {"Manifest.json": _MANIFEST}
    own, intents = _intents(bot, locale), f"intentory/BotLocales/{locale}/Intents"
    if bot:
        files |= {name: bot.read(name) for name in bot.names}
        intents = next(file for file, _ in own.values()).rsplit("/", 2)[0]
    else:
        about = {"name": locale, "identifier": locale, "nluConfidenceThreshold": 0.4}
        files["intentory/Bot.json"] = _BOT
        files[f"intentory/BotLocales/{locale}/BotLocale.json"] = about
        files[f"{intents}/FallbackIntent/Intent.json"] = _FALLBACK
    # A locale does not build if an utterance is in it twice.
    seen = {text.casefold() for _, intent in own.values() for text in _utterances(intent)}
    for name, added in by_label(examples).items():
        identifier = hashlib.sha256(name.casefold().encode()).hexdigest()[:10].upper()
        new = f"{intents}/{name}/Intent.json", {"name": name, "identifier": identifier}
        file, intent = own.setdefault(name.casefold(), new)
        slots = {slot.entity: slot for slot in _slots(bot, file).values()} if bot else {}
        utterances = intent["sampleUtterances"] = intent.get("sampleUtterances") or []
        for example in added:
            parts = example.parts(slots)
            text = " ".join("".join(f"{{{s.name}}}" if s else words for words, s in parts).split())
            if text.casefold() not in seen:
                seen.add(text.casefold())
                utterances.append({"utterance": text})
        files[file] = intent
    return zipped(_rooted(files, intents))


def _rooted(files: dict[str, Any], intents: str) -> dict[str, Any]:
    """The manifest at the top and the bot in one folder, however the user's copy was laid out."""
    folder = intents.rpartition("BotLocales/")[0]
    name = folder.rstrip("/").rpartition("/")[2] or "bot"
    inside = re.compile(re.escape(folder) + r"(Bot\.json|BotLocales/.*)")
    moved = {
        f"{name}/{m[1]}": each for file, each in files.items() if (m := inside.fullmatch(file))
    }
    return {"Manifest.json": files["Manifest.json"]} | moved
