"""Which tool a source comes from, and its training data."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from intentory.errors import IntentoryError
from intentory.formats.bots import dialogflow, dialogflow_cx, lex
from intentory.formats.bots.bot import Bot, as_written_by
from intentory.formats.bots.dialogflow_table import is_dialogflow_table, read_dialogflow_table
from intentory.formats.bots.fasttext import is_fasttext, read_fasttext
from intentory.formats.bots.luis import read_clu, read_luis
from intentory.formats.bots.package import Package, open_package
from intentory.formats.bots.rasa import read_rasa
from intentory.formats.bots.rasa_json import read_rasa_json
from intentory.formats.bots.rasa_project import YAML, rasa_files
from intentory.formats.bots.watson import read_watson
from intentory.formats.files import LAYOUT_OF, read_text, suffix_of
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source

# Each tool, with the files that only it has.
_PACKAGES: dict[str, tuple[str, Callable[[Package], Bot]]] = {
    "Dialogflow CX": (
        f"(?:{dialogflow_cx.PHRASES}|{dialogflow_cx.ENTRIES})",
        dialogflow_cx.read_dialogflow_cx,
    ),
    "Lex V2": (lex.INTENTS, lex.read_lex),
    "Dialogflow": (
        rf"(?:{dialogflow.PHRASES}|{dialogflow.ENTRIES}|agent\.json)",
        dialogflow.read_dialogflow,
    ),
}
# Each tool, with the keys that only it has.
_DOCUMENTS: list[tuple[str, set[str], Callable[[Any], Bot]]] = [
    ("Rasa", {"rasa_nlu_data"}, read_rasa_json),
    ("LUIS", {"luis_schema_version"}, read_luis),
    ("CLU", {"projectFileVersion", "assets"}, read_clu),
    ("Watson Assistant", {"intents", "counterexamples"}, read_watson),
    ("Watson Assistant", {"intents", "dialog_nodes"}, read_watson),
    ("Watson Assistant", {"intents", "language", "entities"}, read_watson),
    ("Watson Assistant", {"workspace", "type"}, read_watson),
]


def read_bot(source: Source, options: ReadOptions) -> Bot | None:
    """None for a table."""
    if not isinstance(source, str | os.PathLike) or options.layout:
        return None
    if not (found := _read(source, options)):
        return None
    tool, bot = found
    with as_written_by(tool, source):
        _check_strings(bot)
    return replace(bot, tool=tool)


def _check_strings(bot: Bot) -> None:
    """Raises if JSON gave a number, or half of a surrogate pair, in place of a name or a text."""
    strings = [each for pair in bot.lists.synonyms.items() for each in pair]
    for kind, values in (*bot.lists.lookups.items(), *bot.lists.regexes.items()):
        strings += [kind, *values]
    for text, label, spans in bot.examples:
        strings += [text, label]
        strings += [each or "" for s in spans for each in (s.type, s.value, s.role, s.group)]
    "".join(strings).encode()


def tool_of(package: Package) -> str | None:
    return next((tool for tool, (files, _) in _PACKAGES.items() if package.find(files)), None)


def _read(path: str | os.PathLike[str], options: ReadOptions) -> tuple[str, Bot] | None:
    suffix, is_folder = suffix_of(path), Path(path).is_dir()
    if is_folder or suffix == ".zip":
        with open_package(path) as package:
            if tool := tool_of(package):
                return tool, _PACKAGES[tool][1](package)
        files = rasa_files(Path(path)) if is_folder else []
        bots = [found[1] for file in files if (found := _read(file, options))]
        return ("Rasa", _merged(bots)) if bots else None
    if suffix == ".blob":
        raise IntentoryError(
            f"{path} is Dialogflow CX's binary export. Export the agent again with the data format "
            "`JSON package`, and give that zip."
        )
    if suffix in YAML:
        return "Rasa", read_rasa(path, options)
    if suffix == ".json":
        return _document(path, options)
    if suffix == ".csv" and is_dialogflow_table(path, options):
        return "Dialogflow CX", read_dialogflow_table(path, options)
    if LAYOUT_OF.get(suffix, "lines") == "lines" and is_fasttext(path, options):
        return "fastText", read_fasttext(path, options)
    return None


def _document(path: str | os.PathLike[str], options: ReadOptions) -> tuple[str, Bot] | None:
    text = read_text(path, options)
    try:
        whole = json.loads(text) if text.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        return None  # the reader of tables says what is wrong
    for tool, keys, read in _DOCUMENTS:
        if keys <= whole.keys():
            with as_written_by(tool, path):
                return tool, read(whole)
    return None


def _merged(bots: list[Bot]) -> Bot:
    whole = Bot()
    for bot in bots:
        whole.examples += bot.examples
        whole.lists |= bot.lists
    return whole
