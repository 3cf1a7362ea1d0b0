"""A Dialogflow ES agent, read (zipped or unpacked) and written."""

import io
import json
import os
import re
import uuid
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import open_archive, read_bytes, suffix_of
from intentory.labels import NONE, SEPARATOR, join_labels, split_labels

# The agent may lie in a folder inside the zip. Names with `._` are macOS's own notes.
_PHRASES = re.compile(r"((?:.*/)?intents/(?!\._)[^/]*)_usersays_[\w-]+\.json")
_ENTRIES = re.compile(r"((?:.*/)?entities/(?!\._)[^/]*)_entries_[\w-]+\.json")


def is_dialogflow(path: str | os.PathLike[str]) -> bool:
    """Whether a zip or a folder holds an agent."""
    if not (Path(path).is_dir() or suffix_of(path) == ".zip"):
        return False
    with _files(path) as (names, _):
        return any(
            Path(name).name == "agent.json" or _PHRASES.fullmatch(name) or _ENTRIES.fullmatch(name)
            for name in names
        )


def read_dialogflow(path: str | os.PathLike[str]) -> pl.DataFrame:
    """`text` and `label`, in all the agent's languages. A fallback intent's phrases are `none`."""

    def examples(intent: Any, phrases: Any) -> list[tuple[str, str]]:
        if SEPARATOR in (name := intent["name"]):
            raise IntentoryError(
                f"{path} has the intent `{name}`, but `{SEPARATOR}` joins labels. Rename it."
            )
        label = NONE if intent.get("fallbackIntent") else name
        return [("".join(piece["text"] for piece in each["data"]), label) for each in phrases]

    rows = _read(path, _PHRASES, examples)
    return pl.DataFrame(rows, {"text": pl.String, "label": pl.String}, orient="row")


def read_dialogflow_entities(path: str | os.PathLike[str]) -> pl.DataFrame:
    """`name` and `type`: every synonym. Patterns and composite entities are not names."""

    def names(entity: Any, entries: Any) -> list[tuple[str, str]]:
        spellings = (name for each in entries for name in each.get("synonyms") or [each["value"]])
        kept = [] if entity.get("isRegexp") else [name for name in spellings if "@" not in name]
        return [(name, entity["name"]) for name in kept]

    rows = _read(path, _ENTRIES, names)
    return pl.DataFrame(rows, {"name": pl.String, "type": pl.String}, orient="row")


def why_not_dialogflow(text: str, label: str) -> str | None:
    """Why the format cannot hold this example, if it cannot."""
    return "a Dialogflow phrase has one intent" if len(split_labels(label)) > 1 else None


def dump_dialogflow(examples: Iterable[tuple[str, str]], language: str) -> bytes:
    """A zip of (text, label) pairs. The same examples give the same bytes."""
    texts_of = defaultdict(list)
    for text, label in examples:
        texts_of[join_labels(split_labels(label))].append(text)
    files: dict[str, Any] = {
        "agent.json": {"language": language, "supportedLanguages": []},
        "package.json": {"version": "1.0.0"},
    }
    for stem, (name, texts) in zip(_stems(texts_of), texts_of.items(), strict=True):
        files[f"intents/{stem}.json"] = {
            "id": _id(name),
            "name": name,
            "auto": True,
            "contexts": [],
            "responses": [{"resetContexts": False, "parameters": [], "messages": []}],
            "priority": 500_000,  # "normal"
            "fallbackIntent": name == NONE,
        }
        files[f"intents/{stem}_usersays_{language}.json"] = [
            {
                "id": _id(f"{name} {number}"),
                "data": [{"text": text, "userDefined": False}],
                "isTemplate": False,
                "count": 0,
            }
            for number, text in enumerate(texts)
        ]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            text = json.dumps(content, ensure_ascii=False, indent=2)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _stems(names: Iterable[str]) -> list[str]:
    """File names that are safe and distinct on any system. The true name is inside the file."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^\w-]|_(?=usersays)", "-", name)[:60]
        while stem.casefold() in stems:
            stem += f"-{len(stems)}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def _id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def _read(
    path: str | os.PathLike[str],
    lists: re.Pattern[str],
    rows_of: Callable[[Any, Any], list[tuple[str, str]]],
) -> list[tuple[str, str]]:
    """The rows of each list file, which is read together with the file that describes it."""
    rows = []
    with _files(path) as (names, read):
        for name in sorted(names):
            if not (match := lists.fullmatch(name)):
                continue
            about = f"{match[1]}.json"
            try:
                described = json.loads(read(about)) if about in names else {}
                found = rows_of({"name": Path(match[1]).name, **described}, json.loads(read(name)))
                "".join(cell for row in found for cell in row).encode()  # all of it is text
            except IntentoryError:
                raise
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                raise IntentoryError(
                    f"{name} or {about} in {path} is not as Dialogflow ES writes it "
                    f"({type(error).__name__}: {error}). Export the agent again."
                ) from None
            rows += found
    return rows


@contextmanager
def _files(path: str | os.PathLike[str]) -> Iterator[tuple[set[str], Callable[[str], bytes]]]:
    """The names of an agent's files, and a way to read one."""
    if (folder := Path(path)).is_dir():
        files = [*folder.glob("intents/*.json"), *folder.glob("entities/*.json")]
        names = {file.relative_to(folder).as_posix() for file in files}
        yield names, lambda name: read_bytes(folder / name)
    else:
        with open_archive(path) as archive:
            yield set(archive.namelist()), archive.read
