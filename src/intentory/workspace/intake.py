"""Bringing logs and known examples into a run, on top of what the workspace holds."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.formats.examples import read_entity_lists, read_examples
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables.columns import plain
from intentory.progress import counted, log, track
from intentory.text.excerpt import excerpt
from intentory.text.redaction import Corpus, shown
from intentory.text.tokens import words
from intentory.traffic.counting import Counter
from intentory.traffic.ledger import Ledger
from intentory.traffic.reading import read
from intentory.workers import Workers, shared_path
from intentory.workspace.schema import KNOWN, conformed

_PREVIEWED = 3  # logs of a run


def filters(
    given: Mapping[str, str], saved: dict[str, str], logs: Sequence[Source]
) -> tuple[dict[str, str], dict[str, str]]:
    """The filters for these logs, and those that the workspace keeps for later ones."""
    columns = {plain(name.removesuffix("!")) for name in given}
    rest = {n: value for n, value in saved.items() if plain(n.removesuffix("!")) not in columns}
    if rest and logs:
        listed = " ".join(f"--where {name}={value}" for name, value in rest.items())
        log.info(f"Filtering as before: {listed}")
    if given and not logs:
        log.info("The filter applies to later logs. To filter an earlier one, give it again.")
    applied = {**rest, **given}
    # One file that lacks the column must not let the bot's turns into next week's.
    lifted = logs and set(given.values()) == {"*"} and rest != saved
    return applied, saved if lifted else applied


@dataclass(frozen=True)
class Logs:
    """The logs of one run, and what the user said about them."""

    sources: Sequence[Source]
    options: ReadOptions
    source: str | None = None
    replace: bool = False


def add_logs(logs: Logs, ledger: Ledger, run: int, workers: Workers) -> None:
    """Take logs into the ledger of the run with this number, and say how they were counted."""
    sources = [shared_path(each) for each in logs.sources] if workers.remote else logs.sources
    counter, before = Counter(ledger), ledger.traffic
    counter.mark_given([source_name(each) for each in sources], run)
    given, empty = list[int](), []
    expects_outcomes = logs.options.failed is None and any(
        entry.content.outcomes[0] for entry in ledger.entries
    )
    for reading in workers.map(
        read, (logs.options, ledger.folder.resolve()), track(sources, "Reading")
    ):
        skipped = "".join(f", {n:,} skipped ({why})" for why, n in reading.skipped.items())
        name, rows = Path(reading.content.name).name, reading.content.rows
        log.info(f"Read {name} ({reading.columns}): {counted(rows, 'row')} kept{skipped}.")
        if rows:
            if len(given) < _PREVIEWED:
                log.info(f"  Such as: {_preview(reading.first_texts)}")
            if expects_outcomes and not reading.content.outcomes[0]:
                log.warning("  Unlike earlier logs, it has no outcomes. Does it need --failed?")
            counter.add(reading, logs.source, logs.replace, run)
            given.append(reading.content.traffic)
        else:
            empty.append(f"{name} has no queries{skipped}.")
    if not given and (empty or not ledger.entries):
        raise IntentoryError(empty[0] if empty else "A new workspace needs a log to start from.")
    if given:
        added = max(ledger.traffic - before + counter.replaced, 0)
        repeated = f", {sum(given) - added:,} counted before" * (sum(given) > added)
        log.info(
            f"Traffic: {added:,} added, {counter.replaced:,} replaced{repeated}; "
            f"{ledger.traffic:,} in all."
        )


def _preview(texts: list[str]) -> str:
    """A few of a log's texts, so that a wrong column shows at once."""
    # A word or two may be a reply to the bot, such as a password.
    texts = [text for text in dict.fromkeys(texts) if len(words(text)) > 2] or texts
    return " | ".join(excerpt(text, 80) for text in shown(texts, 3, Corpus.of(texts)))


def add_known(
    sources: Sequence[Source], logs: Sequence[Source], options: ReadOptions, earlier: pl.DataFrame
) -> pl.DataFrame:
    """The known examples. A source given again replaces its earlier copy."""
    names = [source_name(each) for each in sources]
    given = [
        read_examples(each, _beside(each, logs, options), entities=True, forms=True)
        .with_columns(source=pl.lit(name))
        .pipe(conformed, KNOWN)
        for name, each in zip(names, sources, strict=True)
    ]
    if given and not any(map(len, given)):
        raise IntentoryError(f"{names[0]} has no labelled examples.")
    # A file that is gone from its old place and comes under the same name has been moved.
    files = {Path(name).name for name in names}
    moved = [
        s for s in earlier["source"].unique() if Path(s).name in files and not Path(s).exists()
    ]
    earlier = earlier.filter(~pl.col("source").is_in([*names, *moved]))
    if given and len(earlier):
        others = ", ".join(earlier["source"].unique(maintain_order=True))
        log.info(f"Also keeping the known examples of {others}. --drop-known removes a file's.")
    return pl.concat([earlier, *given])


def add_entity_lists(
    sources: Sequence[Source],
    logs: Sequence[Source],
    options: ReadOptions,
    earlier: dict[str, EntityLists],
    known: pl.DataFrame,
) -> dict[str, EntityLists]:
    """The synonyms, lookups and regexes of each source of known examples that is still held."""
    held = set(known["source"])
    # A file of lists alone has no examples, and goes when it is gone.
    kept = {name: lists for name, lists in earlier.items() if name in held or Path(name).exists()}
    given = {
        source_name(each): read_entity_lists(each, _beside(each, logs, options)) for each in sources
    }
    return {name: lists for name, lists in (kept | given).items() if lists}


def _beside(source: Source, logs: Sequence[Source], options: ReadOptions) -> ReadOptions:
    """A file that is also a log is read as the log is."""
    paths = {source_name(each) for each in logs if isinstance(each, str | os.PathLike)}
    return options.beside_log(source_name(source) in paths)


def without_known(path: str | os.PathLike[str], earlier: pl.DataFrame) -> pl.DataFrame:
    """The known examples that did not come from this file or folder, which may be gone."""
    held = earlier["source"].unique(maintain_order=True).to_list()
    if not (dropped := [name for name in held if Path(name).is_relative_to(source_name(path))]):
        raise IntentoryError(
            f"The workspace has no known examples from {path}. "
            f"Its sources are: {', '.join(held) or 'none'}."
        )
    return earlier.filter(~pl.col("source").is_in(dropped))
