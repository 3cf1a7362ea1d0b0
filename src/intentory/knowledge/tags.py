"""Building the semantic tag repository from its sources."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, Sources, each_source, source_name
from intentory.formats.tags import read_tags
from intentory.knowledge.tag_downloads import download_sources
from intentory.progress import counted, log, track
from intentory.storage import refuse_overwrite
from intentory.text.lookup.tags import Tags, is_repository

_NOT_SOURCES = (".", "readme", "license", "licence", "sources.tsv")  # how their names start


def build_tags(
    sources: "Sources | None" = None,
    output: str | os.PathLike[str] | None = None,
    *,
    mirror: str | None = None,
    options: ReadOptions | None = None,
) -> Tags:
    """Merge files, folders and data frames into one repository, and save it if there is an output.

    With no source, the open ones are downloaded, from `mirror` if one is named.
    """
    found = list(_files(download_sources(mirror) if sources is None else sources, output))
    if output is not None:
        refuse_overwrite(output, found)
        if (old := Path(output)).is_file() and old.stat().st_size and not is_repository(old):
            raise IntentoryError(f"{output} exists and is no tag repository. Choose another name.")
    merged: defaultdict[str, list[str]] = defaultdict(list)
    for source in track(found, "Reading tag sources"):
        if isinstance(source, Path) and is_repository(source):
            kind, pairs = "a tag repository", Tags.load(source).pairs()
        else:
            kind, pairs = read_tags(source, options or ReadOptions())
        if not pairs:
            raise IntentoryError(f"{source_name(source)}, read as {kind}, has no word with a tag.")
        words = len({word for word, _ in pairs})
        log.info(f"Read {Path(source_name(source)).name} as {kind}: {counted(words, 'word')}.")
        for word, tag in pairs:
            merged[word].append(tag)
    tags = Tags(merged)
    if not len(tags):
        raise IntentoryError("The sources have no word with a tag.")
    if output is not None:
        tags.save(output)
    return tags


def _files(given: Any, output: str | os.PathLike[str] | None) -> Iterator[Source]:
    """Lists, patterns and folders opened up, but for a folder's notes and an earlier build."""
    if isinstance(given, list | tuple):
        for each in given:
            yield from _files(each, output)
    elif not isinstance(given, str | os.PathLike):
        yield given
    elif not Path(given).is_dir():
        yield from (Path(str(file)) for file in each_source(given))
    else:
        for path in sorted(Path(given).iterdir()):
            is_built = output and path.resolve() == Path(output).resolve() and is_repository(path)
            if not (is_built or path.name.lower().startswith(_NOT_SOURCES)):
                yield from _files(path, output)
