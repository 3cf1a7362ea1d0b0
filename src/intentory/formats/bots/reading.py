"""Which tool a source comes from, and its training data."""

import os
from pathlib import Path

from intentory.errors import IntentoryError
from intentory.formats.bots import dialogflow, dialogflow_cx, lex
from intentory.formats.bots.bot import Bot, as_written_by, check_strings
from intentory.formats.bots.documents import read_document
from intentory.formats.bots.fasttext import read_fasttext
from intentory.formats.bots.package import Package, open_package
from intentory.formats.bots.rasa import read_rasa
from intentory.formats.bots.rasa_project import YAML, rasa_files
from intentory.formats.files import LAYOUT_OF, suffix_of
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source

# The tools that export many files. Each module has the FILES that only its tool has, and `read`.
_PACKAGES = {"Dialogflow CX": dialogflow_cx, "Lex V2": lex, "Dialogflow": dialogflow}


def read_bot(source: Source, options: ReadOptions) -> Bot | None:
    """None for a table."""
    if not isinstance(source, str | os.PathLike) or options.layout:
        return None
    if bot := _read(source, options):
        with as_written_by(bot.tool, source):
            check_strings(*bot.lists.synonyms, *bot.lists.synonyms.values())
            for kind, values in (*bot.lists.lookups.items(), *bot.lists.regexes.items()):
                check_strings(kind, *values)
    return bot


def tool_of(package: Package) -> str | None:
    return next((tool for tool, module in _PACKAGES.items() if package.find(module.FILES)), None)


def _read(path: str | os.PathLike[str], options: ReadOptions) -> Bot | None:
    suffix, is_folder = suffix_of(path), Path(path).is_dir()
    if is_folder or suffix == ".zip":
        with open_package(path) as package:
            if tool := tool_of(package):
                with as_written_by(tool, package):
                    _PACKAGES[tool].read(package, bot := Bot(tool, package))
                return bot
        return _rasa_project(Path(path), options) if is_folder else None
    if suffix == ".blob":
        raise IntentoryError(
            f"{path} is Dialogflow CX's binary export. Export the agent again with the data format "
            "`JSON package`, and give that zip."
        )
    if suffix in YAML:
        return read_rasa(path, options)
    if suffix == ".json":
        return read_document(path, options)
    if suffix == ".csv":
        return dialogflow_cx.read_table(path, options)
    return read_fasttext(path, options) if LAYOUT_OF.get(suffix, "lines") == "lines" else None


def _rasa_project(folder: Path, options: ReadOptions) -> Bot | None:
    whole, bots = Bot("Rasa"), [_read(file, options) for file in rasa_files(folder)]
    for bot in filter(None, bots):
        whole.examples += bot.examples
        whole.lists |= bot.lists
    return whole if any(bots) else None
