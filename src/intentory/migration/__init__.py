"""Workspaces of formats 1 and 2, rewritten in the present one when they are first opened.

Nothing outside this package knows the earlier formats. Models need no step: see `storage/parts.py`.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl

from intentory.migration.journal import EarlierJournal
from intentory.migration.logs import earlier_ledger
from intentory.progress import log
from intentory.storage import Store
from intentory.storage.parts import from_stored
from intentory.text.lexicon import Lexicon
from intentory.text.query_keys import query_ids
from intentory.text.redaction import Corpus
from intentory.workers import Workers
from intentory.workspace.counting import count
from intentory.workspace.erasure import begin_erasure
from intentory.workspace.journal import Journal
from intentory.workspace.schema import CLUSTERS, QUERIES, conformed
from intentory.workspace.snapshot import RunInfo, Snapshot, write_snapshot
from intentory.workspace.table import Table

_COPIED = ("vectors.npy", "encoded-by-*", "projection.parquet")
_EARLIER = pl.Schema(
    {**QUERIES, "previous": pl.Int64(), "fitted": pl.Boolean(), "vector": pl.Int32()}
)


def migrate(store: Store) -> None:
    """Like a run, it takes effect in one step. The earlier version is then erased."""
    with store.new_version() as folder:
        if not store.is_outdated():  # another process has just done it
            shutil.copytree(store.current(), folder, dirs_exist_ok=True)
            return
        log.info(f"Updating the workspace {store.path} to this release's format.")
        old, journal = store.current(), Journal(store.path)
        stored = json.loads((old / "run.json").read_bytes())
        clusters = pl.read_parquet(old / "clusters.parquet", glob=False)
        queries = _queries(old)
        if is_first_format := "runs" not in stored:
            settings = {f"settings.{name}": value for name, value in stored["settings"].items()}
            stored = settings | {"decided": stored["decided"], "runs": [old.name]}
        about = from_stored(RunInfo, stored)

        before = Snapshot(None)
        before.ledger = earlier_ledger(old / "traffic").carried_to(folder / "traffic")
        earlier = EarlierJournal(journal, about, queries, clusters)
        earlier.rewrite(before.ledger)
        queries = queries.with_columns(cluster=earlier.assigned, joined="arrived")
        if is_first_format:
            queries = _with_clusters_findings(queries, earlier.clusters)
        before.table = Table(folder / "earlier", 1)
        before.table.folder.mkdir()
        before.table.write(0, queries.select(QUERIES.names()))
        counted = count(folder, before.ledger, before, queries["id", "cluster"].clear(), Workers())
        shutil.rmtree(before.table.folder)

        fitted = queries.filter(pl.col("fitted") | pl.col("vector").is_not_null())
        sample = counted.table.rows(fitted["id"]).join(fitted["id", "vector"], on="id")
        about = replace(
            about,
            decided=earlier.position,
            partitions=counted.table.partitions,
            crowded_sites=counted.crowded_sites,
        )
        described = conformed(earlier.clusters, CLUSTERS).with_columns(
            pl.col("mixed").fill_null(False),
            pl.col(pl.List(pl.String), pl.List(pl.Int64)).fill_null([]),
        )
        known = pl.read_parquet(old / "known.parquet", glob=False)
        tables = {"sample": sample.sort("order"), "clusters": described, "known": known}
        corpus = Corpus.of([*sample["text"], *known["text"]], known["label"].unique())
        write_snapshot(folder, about, replace(Lexicon.load(old), corpus=corpus), None, **tables)
        before.ledger.save()
        for file in (file for pattern in _COPIED for file in old.glob(pattern)):
            shutil.copyfile(file, folder / file.name)
        begin_erasure(store.path)


def _queries(old: Path) -> pl.DataFrame:
    """Format 2 kept those outside the sample of a large log in a folder of their own."""
    files = [old / "queries.parquet", *sorted(old.glob("tail/*.parquet"))]
    tables = (conformed(pl.read_parquet(file, glob=False), _EARLIER) for file in files)
    ids = (each.with_columns(query_ids(each["key"]), key=None, text=None) for each in tables)
    return pl.concat(each.cast(_EARLIER) for each in ids).with_columns(
        pl.col("kind").fill_null("request"), pl.col("arrived").fill_null(0)
    )


def _with_clusters_findings(queries: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    """Format 1 covered whole clusters, and had no kinds but a cluster named `junk`."""
    junk = pl.when(suggested_name="junk").then(pl.lit("junk"))
    return queries.update(clusters.select("cluster", "covered_by", kind=junk), on="cluster")
