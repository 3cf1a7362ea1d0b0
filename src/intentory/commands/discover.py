"""The verb `discover`: logs in, clusters out, and everything decided before kept."""

import os
from collections.abc import Mapping
from dataclasses import replace as changed
from pathlib import Path
from typing import Any

from intentory import limits
from intentory.commands.workspace import Workspace
from intentory.discovery.large.sampling import SAMPLE
from intentory.discovery.methods import method_named
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, Sources, each_source, source_name
from intentory.knowledge.entities import build_gazetteer
from intentory.storage import Store, refuse_overwrite
from intentory.text.lookup.tags import Tags
from intentory.workers import workers_at
from intentory.workspace.intake import (
    Logs,
    add_entity_lists,
    add_known,
    add_logs,
    filters,
    without_known,
)
from intentory.workspace.run import new_run

_STUDIED = 200_000  # queries, read to learn which entity names are also ordinary words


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
    replace: bool = False,
    seed: int | None = None,
    sample: int | None = None,
    scheduler: str | None = None,
    options: ReadOptions | None = None,
) -> Workspace:
    """Find the intents in logs, or add logs to a workspace. What is left out stays as it was.

    The undecided clusters are formed again as the log grows. `regroup` asks for that now, and
    `finer` regroups the new ones a step finer (1) or coarser (-1). At most `sample` distinct
    queries are fitted (25,000), and the rest follow them. Where logs overlap, `source` marks one
    as separate traffic, and `replace` lets it stand in place of the earlier one.
    """
    store, options = Store(Path(workspace), "workspace"), options or ReadOptions()
    log_sources, known_sources = each_source(logs), each_source(known)
    _check(method, clusters, sample, seed, by)
    options = options if where is None else changed(options, where=where)
    refuse_overwrite(store.path, [*log_sources, *known_sources])
    if store.version():
        Workspace(workspace)  # which checks it, and finishes what an earlier command began
    with workers_at(scheduler) as workers, new_run(store, workers) as run:
        applied, kept = filters(
            options.where, {} if where == {} else run.settings.where, log_sources
        )
        asked = {"method": method, "seed": seed, "by": by}
        given: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
        run.settings = changed(
            run.settings, where=kept, granularity=finer, clusters=clusters, **given
        )
        if drop_known:
            run.known = without_known(drop_known, run.known)
            dropped, lists = source_name(drop_known), run.entity_lists.items()
            run.entity_lists = {n: each for n, each in lists if not Path(n).is_relative_to(dropped)}
        run.known = add_known(known_sources, log_sources, options, run.known)
        run.entity_lists = add_entity_lists(
            known_sources, log_sources, options, run.entity_lists, run.known
        )
        reading = Logs(log_sources, changed(options, where=applied), source, replace)
        add_logs(reading, run.ledger, run.number, workers)
        counted = run.count()
        if entities is not None:
            texts = counted.table.whole().select("text").head(_STUDIED).collect()["text"].to_list()
            gazetteer = build_gazetteer(entities, texts, options.beside_log())
            run.lexicon = changed(run.lexicon, entities=gazetteer)
        if tags is not None:
            run.lexicon = changed(run.lexicon, tags=Tags.load(Path(tags)))
        run.encoder, run.sample_size = encoder, sample or SAMPLE
        run.finish(counted, regroup)
    work = Workspace(workspace)
    work.write_report()
    return work


def _check(
    method: str | None, clusters: int | None, sample: int | None, seed: int | None, by: str | None
) -> None:
    if by not in (None, "intent", "topic"):
        raise IntentoryError(f"--by takes intent or topic, not `{by}`.")
    if method is not None:
        method_named(method)
    if clusters is not None and not 0 < clusters <= limits.CLUSTERS:
        raise IntentoryError(f"--clusters goes from 1 to {limits.CLUSTERS:,}, not {clusters:,}.")
    if sample is not None and sample < 100:
        raise IntentoryError(f"--sample must be at least 100, not {sample}.")
    if seed is not None and seed < 0:
        raise IntentoryError(f"--seed takes a number from 0 up, not {seed}.")
