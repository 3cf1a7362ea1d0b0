"""What a user may give as input, and expanding folders and patterns to their files."""

import glob
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.articles import article_files
from intentory.formats.bots.rasa_project import YAML, rasa_files
from intentory.formats.files import LAYOUT_OF, File, is_data_file, suffix_of
from intentory.formats.tables.records.chats import slack_files
from intentory.formats.tables.records.json_files import first_records
from intentory.formats.tables.records.ubi import is_event, is_search
from intentory.formats.tables.search_console import csv_tables, export_in
from intentory.storage import POINTER

# A path ("-" is standard input), a Polars or pandas frame, a list of queries, or for examples a
# dict of each intent's texts.
Source: TypeAlias = (
    "str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | Sequence[str] | Mapping[str, Any]"
)
Sources: TypeAlias = "Source | Sequence[Source]"

_FILES = (*LAYOUT_OF, *YAML, ".zip", ".log")


def each_source(sources: "Sources | None") -> list[Source]:
    """One source or several, as a list. Folders and patterns become their files.

    A list of strings is queries, unless at least half of them are paths or named like files.
    """
    if sources is None:
        return []
    given: list[Any] = list(sources) if isinstance(sources, list | tuple) else [sources]
    rows = all(isinstance(item, str | float | dict | None) for item in given)
    if rows and isinstance(sources, list | tuple) and not _are_paths(given):
        return [given]
    return _with_events([each for item in given for each in _files(item)])


def source_name(source: Source) -> str:
    """A file's full path; what has none is called `(data)`."""
    if isinstance(source, str | os.PathLike) and os.fspath(source) != "-":
        return os.path.realpath(source)
    return "(data)"


def _are_paths(items: list[Any]) -> bool:
    if all(isinstance(item, str) and suffix_of(item) in _FILES for item in items):
        return True
    return 2 * sum(map(_names_a_file, items[:100])) >= len(items[:100])


def _names_a_file(item: Any) -> bool:
    if not isinstance(item, str):
        return False
    spaced = " " in item and not re.search(r"[/\\]", item)  # "open report.csv" is a query
    return item == "-" or os.path.exists(item) or (suffix_of(item) in _FILES and not spaced)  # noqa: PTH110


def _files(source: Any) -> list[Source]:
    if not isinstance(source, str | os.PathLike):
        return [source]
    if (name := os.fspath(source)) == "-":
        return ["-"]
    if not os.path.exists(name):  # noqa: PTH110 (never raises, on any text)
        if matches := sorted(glob.glob(name, recursive=True)):  # noqa: PTH207
            return list(dict.fromkeys(each for match in matches for each in _files(Path(match))))
        raise IntentoryError(f"There is no file {name}.")
    folder = Path(name)
    if not folder.is_dir() or _is_one_source(folder):
        return [source]
    if (folder / "Queries.csv").is_file() and (folder / "Pages.csv").is_file():
        return [folder / "Queries.csv"]  # Search Console's, whichever columns it has
    if export := export_in(csv_tables(folder)):
        return [folder / export["queries"]]
    files: list[Source] = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and is_data_file(file.relative_to(folder).as_posix())
        and not any((parent / POINTER).exists() for parent in file.parents)
    ]
    if not files:
        raise IntentoryError(f"The folder {folder} has no file ending in {', '.join(LAYOUT_OF)}.")
    return files


def _with_events(sources: list[Source]) -> list[Source]:
    """OpenSearch keeps searches and their clicks apart, and the two files make one log."""
    paths = {i: os.fspath(s) for i, s in enumerate(sources) if isinstance(s, str | os.PathLike)}
    paths = {i: p for i, p in paths.items() if "json" in suffix_of(p) and Path(p).is_file()}
    if len(paths) < 2:
        return sources
    first = {i: first_records(File(path)) for i, path in paths.items()}
    searches = {i for i, records in first.items() if any(map(is_search, records))}
    events = [
        i for i, records in first.items() if i not in searches and any(map(is_event, records))
    ]
    if not (searches and events):
        return sources
    beside = tuple(paths[i] for i in events)
    return [
        File(paths[i], events=beside) if i in searches else source
        for i, source in enumerate(sources)
        if i not in events
    ]


def _is_one_source(folder: Path) -> bool:
    """A workspace, a model, a bot's project or export, a help centre, or Slack's export."""
    marks = (POINTER, "agent.json", "Bot.json", "*/Bot.json", "intents/*/trainingPhrases")
    marked = any(next(folder.glob(mark), None) for mark in marks)
    return marked or bool(rasa_files(folder) or article_files(folder) or slack_files(str(folder)))
