"""Bringing logs and known examples into a run, on top of what the workspace holds."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from intentory.discovery.sites import sites_of
from intentory.errors import IntentoryError
from intentory.formats.examples import read_examples
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables.columns import plain
from intentory.progress import counted, log, track
from intentory.traffic.counting import Counting
from intentory.traffic.ledger import Ledger
from intentory.traffic.tally import first_spellings, tally
from intentory.workers import Workers, shared_path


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


def add_logs(
    logs: Sequence[Source],
    options: ReadOptions,
    source: str | None,
    ledger: Ledger,
    earlier: pl.DataFrame,
    workers: Workers,
) -> pl.DataFrame:
    """The `earlier` queries and the new ones, with fresh counts. New ones have null elsewhere."""
    if workers.remote:
        logs = [shared_path(each) for each in logs]
    counting = Counting(ledger, source, set(map(source_name, logs)))
    news: list[bool] = []
    empty: list[str] = []

    def spellings() -> Iterator[pl.DataFrame]:
        yield earlier.select("key", "text")
        tallies = workers.map(tally, options, track(logs, "Reading"))
        for read, each in zip(tallies, logs, strict=True):
            skipped = "".join(f", {n:,} skipped ({why})" for why, n in read.skipped.items())
            name = Path(read.name).name
            log.info(f"Read {name} ({read.columns}): {counted(read.rows, 'row')} kept{skipped}.")
            if read.rows:
                news.append(counting.add(read, partial(tally, options, each)))
                yield read.spellings
            else:
                empty.append(f"{name} has no queries{skipped}.")

    queries = first_spellings(spellings())
    if not news and (empty or not ledger.entries):
        raise IntentoryError(empty[0] if empty else "A new workspace needs a log to start from.")
    counts = ledger.scan().group_by("key").agg(total=pl.col("count").sum()).collect()
    growth = pl.col("total") - pl.col("count").fill_null(0)
    return (
        queries.join(counts, on="key", maintain_order="left")
        .join(earlier.drop("text"), on="key", how="left", maintain_order="left")
        .with_columns(added=growth if any(news) else "added", count="total")
        .drop("total")
    )


def add_known(
    sources: Sequence[Source], logs: Sequence[Source], options: ReadOptions, earlier: pl.DataFrame
) -> pl.DataFrame:
    """The known examples. A source given again replaces its earlier copy."""
    names = [source_name(each) for each in sources]
    main = {source_name(each) for each in logs if isinstance(each, str | os.PathLike)}
    given = [
        read_examples(each, options.beside_log(name in main)).select(
            pl.lit(name).alias("source"), "text", "label"
        )
        for name, each in zip(names, sources, strict=True)
    ]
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


def without_known(path: str | os.PathLike[str], earlier: pl.DataFrame) -> pl.DataFrame:
    """The known examples that did not come from this file or folder, which may be gone."""
    held = earlier["source"].unique(maintain_order=True).to_list()
    if not (dropped := [name for name in held if Path(name).is_relative_to(source_name(path))]):
        raise IntentoryError(
            f"The workspace has no known examples from {path}. "
            f"Its sources are: {', '.join(held) or 'none'}."
        )
    return earlier.filter(~pl.col("source").is_in(dropped))


def clicks_of(ledger: Ledger, queries: pl.DataFrame) -> pl.DataFrame:
    """row (as in `queries`), site and clicks."""
    clicks = ledger.scan().filter(pl.col("clicks") > 0).drop_nulls("url")
    urls = clicks.group_by("url").agg(pl.col("clicks").sum()).sort("url").collect()
    sites = urls.select("url", site=sites_of(urls["url"], urls["clicks"])).drop_nulls()
    rows = clicks.join(sites.lazy(), on="url").join(queries.lazy().select("key", "row"), on="key")
    return rows.group_by("row", "site").agg(pl.col("clicks").sum()).collect()
