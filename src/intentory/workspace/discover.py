"""The verb `discover`: logs in, clusters out, and everything decided before kept."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from intentory.discovery.sites import sites_of
from intentory.encoder import OnnxEncoder, choose_encoder
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.examples import read_examples
from intentory.formats.logs import read_log
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, Sources, each_source, source_name
from intentory.knowledge.entities import build_gazetteer
from intentory.progress import log
from intentory.storage import Store
from intentory.text.lexicon import Lexicon
from intentory.text.tags import Tags
from intentory.workspace.clustering import METHODS, Job, cluster_queries
from intentory.workspace.decisions import Decisions
from intentory.workspace.report import write_report
from intentory.workspace.snapshot import OWN_ENCODER, QUERIES, Snapshot, write_snapshot
from intentory.workspace.tally import tally
from intentory.workspace.traffic import Traffic
from intentory.workspace.vectors import VectorCache
from intentory.workspace.workspace import Workspace


def discover(
    logs: "Sources | None",
    workspace: str | os.PathLike[str],
    *,
    known: "Sources | None" = None,
    entities: "Source | None" = None,
    tags: str | os.PathLike[str] | None = None,
    clusters: int | None = None,
    finer: int = 0,
    method: str | None = None,
    encoder: EncoderChoice = None,
    where: Mapping[str, str] | None = None,
    source: str | None = None,
    seed: int | None = None,
    options: ReadOptions | None = None,
) -> Workspace:
    """Find the intents in logs, or add logs to a workspace. What is left out stays as it was.

    `finer` regroups the undecided clusters: 1 is a step finer and -1 a step coarser.
    """
    store, options = Store(Path(workspace), "workspace"), options or ReadOptions()
    if method not in (None, *METHODS):
        raise IntentoryError(f"There is no method `{method}`. Choose from {', '.join(METHODS)}.")
    with store.new_version() as run:
        before = Snapshot(store.current() if store.version() else None)
        settings = replace(
            before.settings,
            method=method or before.settings.method,
            where=before.settings.where if where is None else dict(where),
            seed=before.settings.seed if seed is None else seed,
            grain=before.settings.grain + finer,
        )
        traffic = Traffic.carried_over(before.folder, run)
        queries = _take_in(logs, replace(options, where=settings.where), source, traffic, before)
        examples = _known(known, options, before)
        texts = queries["text"].to_list()
        lexicon = Lexicon(
            before.lexicon.entities
            if entities is None
            else build_gazetteer(entities, texts, options),
            before.lexicon.tags if tags is None else Tags.load(Path(tags)),
        )
        vectors = None
        if settings.method == "joint":
            if encoder is None and settings.encoder == OWN_ENCODER:
                raise IntentoryError(
                    "This workspace was made with an encoder object. Pass it again."
                )
            chosen = choose_encoder(
                encoder or settings.encoder, [*queries["key"], *examples["text"]]
            )
            name = chosen.name if isinstance(chosen, OnnxEncoder) else OWN_ENCODER
            settings, vectors = replace(settings, encoder=name), VectorCache(chosen, before.folder)

        decisions = Decisions(store.path)
        regroup = (
            replace(settings, where=before.settings.where) != before.settings
            or clusters not in (None, len(before.clusters))
            or entities is not None
        )
        earlier = before.clusters
        if regroup:
            earlier = earlier.filter(pl.col("cluster").is_in(list(decisions.settled())))
        stays = pl.col("cluster").is_in(earlier["cluster"].implode())
        queries = queries.with_columns(
            pl.when(stays).then(pl.col("cluster", "score")),
            previous=pl.when(~stays).then("cluster"),
        )
        job = Job(
            queries.sort("key").select("key", "text", "count", "cluster", "score"),
            _clicks(traffic),
            examples,
            earlier,
            lexicon,
            vectors,
            settings,
            clusters,
            decisions.new_cluster_ids,
        )
        placed, described = cluster_queries(job)
        queries = queries.update(placed, on="key").select(QUERIES.names()).cast(QUERIES)
        write_snapshot(run, settings, lexicon, queries=queries, clusters=described, known=examples)
        if vectors:
            vectors.save(run)
    work = Workspace(workspace)
    write_report(work)
    return work


def _take_in(
    logs: "Sources | None",
    options: ReadOptions,
    source: str | None,
    traffic: Traffic,
    before: Snapshot,
) -> pl.DataFrame:
    """Every query so far, with its count, and its cluster if it has one."""
    spellings = [before.queries.select("key", "text")]
    for each in each_source(logs):
        counted = tally(read_log(each, options), {entry.rows for entry in traffic.entries})
        skipped = "".join(f", {rows:,} skipped ({why})" for why, rows in counted.skipped.items())
        log.info(
            f"Read {Path(counted.name).name} ({counted.columns}): {counted.rows:,} rows{skipped}."
        )
        if not counted.rows:
            raise IntentoryError(f"{counted.name} has no queries{skipped}.")
        traffic.add(counted, source)
        spellings.append(counted.spellings)
    if not traffic.entries:
        raise IntentoryError("A new workspace needs a log to start from.")
    counts = traffic.scan().group_by("key").agg(pl.col("count").sum()).collect()
    earlier = before.queries.select("key", "cluster", "score", before="count")
    return (
        pl.concat(spellings)
        .unique("key", keep="first", maintain_order=True)
        .join(counts, on="key", how="left", maintain_order="left")
        .join(earlier, on="key", how="left", maintain_order="left")
        .with_columns(pl.col("count", "before").fill_null(0))
        .with_columns(added=pl.col("count") - pl.col("before"))
    )


def _known(sources: "Sources | None", options: ReadOptions, before: Snapshot) -> pl.DataFrame:
    """The known examples. A source given again replaces its earlier copy."""
    given = [
        read_examples(each, options).select(
            pl.lit(source_name(each)).alias("source"), "text", "label"
        )
        for each in each_source(sources)
    ]
    names = [source_name(each) for each in each_source(sources)]
    return pl.concat([before.known.filter(~pl.col("source").is_in(names)), *given])


def _clicks(traffic: Traffic) -> pl.DataFrame:
    clicks = traffic.scan().filter(pl.col("clicks") > 0).drop_nulls("url")
    urls = clicks.group_by("url").agg(pl.col("clicks").sum()).sort("url").collect()
    sites = urls.select("url", site=sites_of(urls["url"], urls["clicks"])).drop_nulls()
    by_site = clicks.join(sites.lazy(), on="url").group_by("key", "site")
    return by_site.agg(pl.col("clicks").sum()).sort("key", "site").collect()
