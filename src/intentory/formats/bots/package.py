"""An export that is many JSON files, zipped or unpacked."""

import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from intentory.formats.bots.bot import as_written_by
from intentory.formats.files import open_archive, read_bytes

# Where the tools keep their files, so that a large folder of something else is not walked.
_PLACES = (
    *("*.json", "intents/**/*", "entities/*", "entityTypes/**/*"),
    *("*/Bot.json", "BotLocales/**/*", "*/BotLocales/**/*"),
)


@dataclass
class Package:
    path: str
    names: list[str]
    read: Callable[[str], bytes]
    _current: str = ""  # the file that `each` is at, for messages

    def __str__(self) -> str:
        return f"{self._current} in {self.path}" if self._current else self.path

    def find(self, pattern: str) -> list[re.Match[str]]:
        """The files whose names end so. The export may lie in a folder inside its zip."""
        ending = re.compile(f"(?:.*/)?{pattern}")
        return [found for name in self.names if (found := ending.fullmatch(name))]

    def each(self, pattern: str) -> Iterator[tuple[re.Match[str], Any]]:
        """Each file that `find` gives, with its JSON."""
        for file in self.find(pattern):
            self._current = file[0]
            yield file, self.json(file[0])
        self._current = ""

    def json(self, name: str) -> Any:
        """An empty object for a file that is not there."""
        with as_written_by("JSON", f"{name} in {self.path}"):
            return json.loads(self.read(name)) if name in self.names else {}


@contextmanager
def open_package(path: str | os.PathLike[str]) -> Iterator[Package]:
    def visible(names: set[str]) -> list[str]:  # `._` starts macOS's own notes
        return sorted(name for name in names if not re.search(r"(^|/)\._|/$", name))

    if (folder := Path(path)).is_dir():
        files = (file for place in _PLACES for file in folder.glob(place) if file.is_file())
        names = visible({file.relative_to(folder).as_posix() for file in files})
        yield Package(str(path), names, lambda name: read_bytes(folder / name))
    else:
        with open_archive(path) as archive:
            yield Package(str(path), visible(set(archive.namelist())), archive.read)


def zipped(files: Mapping[str, Any]) -> bytes:
    """Each file is bytes or becomes JSON. The same files give the same zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            if not isinstance(content, bytes):
                content = json.dumps(content, ensure_ascii=False, indent=2).encode()
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
