"""The files of a Rasa project that hold its examples."""

import os
import re
from pathlib import Path

from intentory.formats.files import File

YAML = (".yml", ".yaml")
_NOT_DATA = ("tests", "train_test_split", "node_modules", "site-packages", "venv")


def rasa_files(folder: Path) -> list[Path]:
    """A project's `data/`, as Rasa reads it. For any other folder: its loose NLU files if some are
    YAML, or else those of the one project inside it."""
    if _is_project(folder):
        return _nlu_files(folder / "data", everything=True)[0]
    files, projects = _nlu_files(folder, everything=False)
    if any(file.suffix in YAML for file in files):
        return files
    return rasa_files(projects[0]) if len(projects) == 1 else []


def _is_project(folder: Path) -> bool:
    marks = ("config.yml", "config.yaml", "domain.yml", "domain.yaml", "domain")
    return (folder / "data").is_dir() and any((folder / name).exists() for name in marks)


def _nlu_files(folder: Path, everything: bool) -> tuple[list[Path], list[Path]]:
    """The NLU files under a folder, and the projects inside it that were left out."""
    files: list[Path] = []
    projects: list[Path] = []
    for root, inner, names in os.walk(folder):
        here = Path(root)
        if not everything:
            inner[:] = [name for name in inner if not _is_apart(here / name)]
            projects += [here / name for name in inner if _is_project(here / name)]
            inner[:] = [name for name in inner if here / name not in projects]
        files += [here / name for name in names if _holds_nlu(here / name)]
    return sorted(files), projects


def _is_apart(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in _NOT_DATA
    return hidden or (folder / "pyvenv.cfg").exists()


def _holds_nlu(file: Path) -> bool:
    if file.suffix not in (*YAML, ".json") or file.name.startswith("._") or not file.is_file():
        return False
    start = next(File(str(file)).chunks(4096 if file.suffix == ".json" else None), b"")
    key = rb'"rasa_nlu_data"\s*:' if file.suffix == ".json" else rb"(?m)^(\xef\xbb\xbf)?nlu\s*:"
    return bool(re.search(key, start))
