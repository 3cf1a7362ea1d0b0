"""The verb `discover`: logs in, clusters out, and everything decided before kept."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from intentory import limits
from intentory.commands.workspace import Workspace
from intentory.discovery.methods import method_named
from intentory.discovery.pipeline import find_clusters
from intentory.discovery.sampling import SAMPLE
from intentory.discovery.task import Task
from intentory.encoder import OnnxEncoder, choose_encoder
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, Sources, each_source
from intentory.knowledge.entities import build_gazetteer
from intentory.knowledge.proposal import note_entities
from intentory.reports.page import write_report
from intentory.storage import Store, refuse_overwrite
from intentory.text.lexicon import Lexicon
from intentory.text.normalize import normalize
from intentory.text.requests import Requests
from intentory.text.tags import Tags
from intentory.traffic.ledger import Ledger
from intentory.workers import Workers, workers_at
from intentory.workspace.decisions import Decisions
from intentory.workspace.evidence import corrected_kinds, labelled_queries
from intentory.workspace.intake import add_known, add_logs, clicks_of, filters, without_known
from intentory.workspace.regrouping import release, staying_clusters
from intentory.workspace.snapshot import OWN_ENCODER, About, Settings, Snapshot, write_snapshot
from intentory.workspace.vectors import VectorCache

_CARRIED = ("key", "text", "count", "added", "cluster", "score", "fitted", "kind", "topic")


def discover(
    logs: "Sources | None",
    workspace: str | os.PathLike[str],
    *,
    known: "Sources | None" = None,
    drop_known: str | os.PathLike[str] | None = None,
    entities: "Source | None" = None,
    tags: str | os.PathLike[str] | None = None,
    clusters: int | None = None,
    finer: int = 0,
    regroup: bool = False,
    method: str | None = None,
    encoder: EncoderChoice = None,
    by: str | None = None,
    where: Mapping[str, str] | None = None,
    source: str | None = None,
    seed: int | None = None,
    sample: int | None = None,
    scheduler: str | None = None,
    options: ReadOptions | None = None,
) -> Workspace:
    """Find the intents in logs, or add logs to a workspace. What is left out stays as it was.

    `regroup` forms the undecided clusters afresh; `finer` does so for the new ones, a step finer
    (1) or coarser (-1). Of more than `sample` distinct queries (40,000), that many are fitted and
    the rest follow them.
    """
    store, options = Store(Path(workspace), "workspace"), options or ReadOptions()
    log_sources, known_sources = each_source(logs), each_source(known)
    _check(method, clusters, sample, seed)
    if by not in (None, "intent", "topic"):
        raise IntentoryError(f"--by takes intent or topic, not `{by}`.")
    options = options if where is None else replace(options, where=where)
    refuse_overwrite(store.path, [*log_sources, *known_sources])
    with workers_at(scheduler) as workers, store.new_version() as run:
        state = Workspace(workspace).state if store.version() else None
        before = state.snapshot if state else Snapshot(None)
        saved = {} if where == {} else before.settings.where
        applied, kept = filters(options.where, saved, log_sources)
        settings = Settings(
            method or before.settings.method,
            before.settings.encoder,
            kept,
            before.settings.seed if seed is None else seed,
            by or before.settings.by,
            finer,
            clusters,
        )
        reading, beside = replace(options, where=applied), options.beside_log()
        examples = without_known(drop_known, before.known) if drop_known else before.known
        examples = add_known(known_sources, log_sources, options, examples)
        ledger = Ledger.carried_over(before.folder, run)
        earlier = (state or before).queries.select(*_CARRIED, arrived=before.queries["arrived"])
        queries = add_logs(log_sources, reading, source, ledger, earlier, workers)

        lexicon = before.lexicon
        if entities is not None:
            gazetteer = build_gazetteer(entities, queries["text"].to_list(), beside)
            lexicon = replace(lexicon, entities=gazetteer)
        if tags is not None:
            lexicon = replace(lexicon, tags=Tags.load(Path(tags)))
        lexicon = _with_requests(lexicon, settings, queries["text"])
        vectors = None
        if method_named(settings.method).uses_vectors:
            keys = queries["key"].gather_every(len(queries) // SAMPLE + 1)
            settings, vectors = _vectors(
                encoder, [*keys, *examples["text"]], settings, before, workers
            )

        staying, sample = before.clusters, sample or SAMPLE
        if state:
            staying, total = staying_clusters(state, settings, lexicon, queries, regroup, sample)
            settings = replace(settings, clusters=total)
        queries = release(queries, staying).with_row_index("row")
        found = find_clusters(
            Task(
                queries=queries,
                clicks=clicks_of(ledger, queries),
                known=state.standing_examples(examples) if state else examples,
                earlier=staying,
                lexicon=lexicon,
                method=settings.method,
                encoder=vectors,
                new_ids=Decisions(store.path).new_cluster_ids,
                sample_size=sample,
                total=settings.clusters,
                granularity=settings.granularity,
                seed=settings.seed,
                by=settings.by or (None if queries["previous"].count() else before.about.by),
                workers=workers,
                **{"kinds": corrected_kinds(state), "labelled": labelled_queries(state)}
                if state
                else {},
            )
        )
        if lexicon.entities is None:
            note_entities(found.queries, ledger.scan())
        vector = pl.col("prepared").replace_strict(
            vectors.rows if vectors else {}, default=None, return_dtype=pl.Int32
        )
        runs = [*before.about.runs, run.name]
        queries = found.queries.with_columns(
            pl.col("arrived").fill_null(len(runs) - 1), vector=vector
        )
        about = About(
            settings,
            state.position if state else 0,
            runs,
            getattr(found, "by", None),
            "covered_by" in queries,
        )
        tables = {"queries": queries, "clusters": found.clusters, "clicks": found.clicks}
        write_snapshot(
            run, about, lexicon, getattr(found, "projection", None), known=examples, **tables
        )
        if vectors:
            vectors.save(run)
    work = Workspace(workspace)
    write_report(work.state)
    return work


def _check(method: str | None, clusters: int | None, sample: int | None, seed: int | None) -> None:
    if method is not None:
        method_named(method)
    if clusters is not None and not 0 < clusters <= limits.CLUSTERS:
        raise IntentoryError(f"--clusters goes from 1 to {limits.CLUSTERS:,}, not {clusters:,}.")
    if sample is not None and sample < 100:
        raise IntentoryError(f"--sample must be at least 100, not {sample}.")
    if seed is not None and seed < 0:
        raise IntentoryError(f"--seed takes a number from 0 up, not {seed}.")


def _with_requests(lexicon: Lexicon, settings: Settings, texts: pl.Series) -> Lexicon:
    """With the footers that the logs repeat, old and new. A paper's method reads whole texts."""
    if method_named(settings.method).as_published:
        return replace(lexicon, requests=None)
    learnt = Requests.learn(texts.gather_every(len(texts) // SAMPLE + 1).to_list())
    earlier = lexicon.requests.repeats if lexicon.requests else []
    return replace(lexicon, requests=Requests(sorted({*earlier, *learnt.repeats})))


def _vectors(
    choice: EncoderChoice, texts: list[str], settings: Settings, before: Snapshot, workers: Workers
) -> tuple[Settings, VectorCache]:
    if choice is None and settings.encoder == OWN_ENCODER:
        raise IntentoryError("This workspace was made with an encoder object. Pass it again.")
    encoder = choose_encoder(choice or settings.encoder, [normalize(text) for text in texts])
    name = encoder.name if isinstance(encoder, OnnxEncoder) else OWN_ENCODER
    return replace(settings, encoder=name), VectorCache(encoder, before.folder, workers)
