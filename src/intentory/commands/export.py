"""The verb `export`: a workspace to the tables and files that other tools read."""

import os
from pathlib import Path

import polars as pl

from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.formats.bots.rasa_project import YAML
from intentory.formats.files import suffix_of
from intentory.formats.sources import LAYOUT_OF
from intentory.formats.writing import check_table_name, write_table
from intentory.reports.exports.entities import entities_table
from intentory.reports.exports.rdf import write_rdf
from intentory.reports.exports.tables import clusters_table, queries_table, trends_table
from intentory.reports.exports.training import BOTS, examples_table, write_for_bot
from intentory.storage import refuse_overwrite
from intentory.workspace.state import State

FORMATS = ("queries", "clusters", "trends", "entities", "examples", *BOTS, "rdf")
_ENDINGS = {"rasa": YAML, "dialogflow": (".zip",), "rdf": (".ttl",), "fasttext": (".txt",)}


def export(
    work: Workspace | str | os.PathLike[str],
    format: str,
    target: str | os.PathLike[str],
    *,
    force: bool = False,
    everything: bool = False,
    skip_unfit: bool = False,
    language: str | None = None,
    period: str = "week",
) -> str:
    """Write `work` to `target`, or to standard output for "-". Only `force` replaces a file.

    `rasa`, `dialogflow` and `fasttext` hold what the review added, or with `everything` the known
    examples too. They refuse rows that they cannot hold, unless `skip_unfit` leaves those out.
    `language` is the Dialogflow agent's, and `period` (week or month) the step of `trends`.

    Returns the lines to add to Rasa's domain.yml; for other formats, an empty string.
    """
    if format not in FORMATS:
        raise IntentoryError(f"There is no format `{format}`. Choose from {', '.join(FORMATS)}.")
    work = work if isinstance(work, Workspace) else Workspace(work)
    refuse_overwrite(target, [work.path])
    if target != "-":
        _check_name(format, Path(target))
        if Path(target).is_file() and not force:
            raise IntentoryError(
                f"{target} exists. Choose another name, or replace it with --force."
            )
    if format in BOTS:
        return write_for_bot(work.state, format, target, everything, skip_unfit, language)
    if format == "rdf":
        write_rdf(work.state, target)
    else:
        write_table(_table(work.state, format, period), target)
    return ""


def _check_name(format: str, file: Path) -> None:
    """The extension picks the reader, here and in the tool that the file is for."""
    if format not in _ENDINGS:
        check_table_name(file)
        return
    suffix = file.suffix.lower()
    # fastText has no extension of its own, and `.train` is as usual as `.txt`.
    unclaimed = suffix == suffix_of(file) and suffix not in (*LAYOUT_OF, *YAML, ".zip")
    if suffix not in _ENDINGS[format] and not (format == "fasttext" and unclaimed):
        raise IntentoryError(f"For `{format}`, end {file} in {' or '.join(_ENDINGS[format])}.")


def _table(state: State, format: str, period: str) -> pl.DataFrame:
    if format == "trends":
        return trends_table(state, period)
    return {
        "queries": queries_table,
        "clusters": clusters_table,
        "entities": entities_table,
        "examples": examples_table,
    }[format](state)
