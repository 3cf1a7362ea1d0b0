"""The verb `export`: a workspace to the tables and files that other tools read."""

import os
from collections.abc import Callable
from pathlib import Path

import polars as pl

from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.formats.bots.rasa_project import YAML
from intentory.formats.files import LAYOUT_OF, suffix_of
from intentory.formats.writing import check_table_name, write_table
from intentory.progress import counted, log
from intentory.reports.exports import tables
from intentory.reports.exports.bots import BOTS, BotExport, write_for_bot
from intentory.reports.exports.entities import entities_table
from intentory.reports.exports.rdf import write_rdf
from intentory.reports.exports.training import examples_table
from intentory.review.questions import ROUND, estimate, questions
from intentory.storage import refuse_existing, refuse_overwrite
from intentory.workspace.state import State

_TABLES: dict[str, Callable[[State], pl.DataFrame | pl.LazyFrame]] = {
    "queries": tables.queries_table,
    "clusters": tables.clusters_table,
    "intents": tables.intents_table,
    "entities": entities_table,
    "examples": examples_table,
}
FORMATS = (*_TABLES, "trends", "questions", *BOTS, "rdf")
_ENDINGS = {
    "rasa": YAML,
    "dialogflow": (".zip",),
    "dialogflow-cx": (".csv",),
    "lex": (".zip",),
    "rdf": (".ttl",),
    "fasttext": (".txt",),
}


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
    count: int | None = None,
) -> str:
    """Write `work` to `target`, or to standard output for "-". Only `force` replaces a file.

    A bot's formats hold what the review added, or with `everything` the known examples too. They
    refuse rows that they cannot hold, unless `skip_unfit` leaves those out. `language` is the
    bot's, `period` (week or month) the step of `trends`, and `count` how many `questions` to ask.

    Returns the lines to add to Rasa's domain.yml; for other formats, an empty string.
    """
    if format not in FORMATS:
        raise IntentoryError(f"There is no format `{format}`. Choose from {', '.join(FORMATS)}.")
    if count is not None and format != "questions":
        raise IntentoryError(f"--count is for the format `questions`, not `{format}`.")
    work = work if isinstance(work, Workspace) else Workspace(work)
    refuse_overwrite(target, [work.path])
    if target != "-":
        _check_name(format, Path(target))
        refuse_existing(target, force)
    if format in BOTS:
        asked = BotExport(work.state, format, target, everything, skip_unfit, language)
        return write_for_bot(asked, examples_table(work.state))
    if format == "questions":
        _write_questions(work, target, count)
        return ""
    if format == "rdf":
        write_rdf(work.state, target)
    elif format == "trends":
        write_table(tables.trends_table(work.state, period), target)
    else:
        write_table(_TABLES[format](work.state), target)
    if target != "-":
        log.info(f"Wrote {target}.")
    return ""


def _write_questions(work: Workspace, target: str | os.PathLike[str], count: int | None) -> None:
    """Not redacted: `review --apply` finds each query by its text."""
    asked = questions(work.state, ROUND if count is None else count)
    # `|` would mean several intents at once.
    alternatives = pl.col("alternatives").list.join(", ").replace("", None)
    write_table(asked.select("text", "suggestion", alternatives, "intent"), target)
    log.info(
        f"Wrote {counted(len(asked), 'question')}. Fill in `intent`, and give the file to "
        "`intentory review --apply`."
        if len(asked)
        else "There is nothing left to ask."
    )
    if so_far := estimate(work.state):
        log.info(str(so_far))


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
