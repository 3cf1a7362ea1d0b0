"""A workspace's examples, masked, for training somewhere else."""

import os
import re
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.bots.dialogflow import dump_dialogflow, why_not_dialogflow
from intentory.formats.bots.fasttext import dump_fasttext, why_not_fasttext
from intentory.formats.bots.rasa import domain_lines, dump_rasa, why_not_rasa
from intentory.formats.examples import read_examples
from intentory.formats.options import ReadOptions
from intentory.formats.sources import source_name
from intentory.formats.writing import write_bytes
from intentory.labels import NONE, Origin
from intentory.progress import counted, log
from intentory.reports.exports.tables import masked
from intentory.review.examples import examples_of
from intentory.text.language import mostly_chinese
from intentory.workspace.state import State

BOTS = {"rasa": why_not_rasa, "dialogflow": why_not_dialogflow, "fasttext": why_not_fasttext}
_NAMED = 10  # rows in a message
Rows = list[tuple[str, str]]


def examples_table(state: State) -> pl.DataFrame:
    """text, label and origin. Masking can make two rows one."""
    examples = examples_of(state).select(masked(pl.col("text")), "label", "origin")
    return examples.unique(["text", "label"], keep="first", maintain_order=True)


def write_for_bot(
    state: State,
    format: str,
    target: str | os.PathLike[str],
    everything: bool,
    skip_unfit: bool,
    language: str | None,
) -> str:
    """Returns the lines that a Rasa domain needs."""
    examples, known = examples_table(state), set(state.snapshot.known["label"])
    if not everything:
        held = pl.col("text").is_in(_known_from(state, target).implode())
        examples = examples.filter((pl.col("origin") != Origin.GIVEN) | held)
    rows = _fitting(examples.select("text", "label").rows(), format, skip_unfit)
    if not rows:
        hint = "" if everything or not known else ", or export the known examples with --all"
        raise IntentoryError(
            f"{state.snapshot.workspace} has no new examples. Name clusters with "
            f"`intentory review`{hint}."
        )
    labels = {label for _, label in rows}
    if format == "dialogflow":
        write_bytes(dump_dialogflow(rows, _language(rows, language)), target)
    else:
        write_bytes(dump_rasa(rows) if format == "rasa" else dump_fasttext(rows), target)
    left_out = " The known examples are left out; --all adds them." * bool(known and not everything)
    log.info(
        f"Wrote {counted(len(rows), 'example')} with {counted(len(labels), 'label')}.{left_out}"
    )
    if format == "dialogflow" and (extended := sorted(labels & known - {NONE})):
        log.warning(
            f"Your agent already has {', '.join(extended)}. Dialogflow's import replaces an intent "
            "of the same name, so copy the new phrases into those intents instead."
        )
    return domain_lines(labels, known) if format == "rasa" else ""


def _known_from(state: State, target: str | os.PathLike[str]) -> pl.Series:
    """The texts of an earlier export that came back as known examples. The bot has them nowhere
    else, so the file that replaces it must hold them too."""
    place = Path(source_name(target))
    if place.is_file() and any(map(place.is_relative_to, state.snapshot.known["source"].unique())):
        return read_examples(place, ReadOptions()).select(masked(pl.col("text"))).to_series()
    return pl.Series([], dtype=pl.String)


def _fitting(rows: Rows, format: str, skip_unfit: bool) -> Rows:
    unfit = {row: reason for row in rows if (reason := BOTS[format](*row))}
    if not unfit:
        return rows
    named = "; ".join(
        f"{text[:80]!r} as {label!r} ({reason})"
        for (text, label), reason in list(unfit.items())[:_NAMED]
    )
    more = f"; and {len(unfit) - _NAMED:,} more" if len(unfit) > _NAMED else ""
    problem = f"`{format}` cannot hold {len(unfit):,} of {len(rows):,} examples: {named}{more}."
    if not skip_unfit or len(unfit) == len(rows):
        raise IntentoryError(
            f"{problem} Nothing was written. Change them in `intentory review`, export "
            "`examples`, or leave them out with --skip-unfit."
        )
    log.warning(f"{problem} They are left out.")
    return [row for row in rows if row not in unfit]


def _language(rows: Rows, asked: str | None) -> str:
    if asked is None:
        asked = "zh-cn" if mostly_chinese([text for text, _ in rows]) else "en"
        log.info(f"The agent's language is `{asked}`; --language names another.")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,4})?", asked.lower()):
        raise IntentoryError(f"--language takes a code such as en, es or zh-cn, not `{asked}`.")
    return asked.lower()
