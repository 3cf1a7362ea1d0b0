"""The immutable files of one run of `discover`."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from intentory.arrays import Floats
from intentory.formats.entity_lists import EntityLists
from intentory.storage.parts import from_stored, schema, to_stored
from intentory.text.lexicon import Lexicon
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import turns
from intentory.workspace.migrations import (
    migrated_junk,
    migrated_logs,
    migrated_run,
    migrated_table,
)
from intentory.workspace.schema import TABLES
from intentory.workspace.tail import Tail

OWN_ENCODER = "(object)"  # passed in Python, so it has to be passed again
MOST_IN_MEMORY = 1_200_000  # distinct queries that a review works on, one by one


@dataclass(frozen=True)
class Settings:
    """What a workspace keeps until it is told otherwise."""

    SCHEMA = schema("method", "encoder", "where", "seed", "by", "clusters", granularity="grain")

    method: str = "joint"
    encoder: str | None = None  # a name or a folder, or OWN_ENCODER
    where: dict[str, str] = field(default_factory=dict)
    seed: int = 0
    by: str | None = None  # "intent" or "topic", if the user chose
    # What this run was asked for, which is not carried over.
    granularity: int = 0  # steps finer (+) or coarser (-)
    clusters: int | None = None  # the total


@dataclass(frozen=True)
class About:
    """`run.json`."""

    SCHEMA = schema(
        "settings", "decided", "runs", "by", "covers_queries", "entity_lists", "refitted"
    )

    settings: Settings = field(default_factory=Settings)
    decided: int = 0  # the latest action of the decisions that this run started from
    runs: list[str] = field(default_factory=list)  # the names of the workspace's runs, to this one
    by: str | None = None  # what the queries were clustered by, chosen or found
    covers_queries: bool = True  # if not, a query's `covered_by` is its cluster's
    # By source of known examples: its synonyms, lookups and regexes.
    entity_lists: dict[str, list[Any]] = field(default_factory=dict)
    refitted: int = 0  # the traffic at the latest run that was not incremental


class Snapshot:
    """Reads a run's folder. Given None, it is the empty workspace before the first run.

    `load_tail` makes the tail of a large log part of `queries`, if it fits in memory. Of a tail
    that stays on disk, only the queries with the `wanted` keys are.
    """

    def __init__(
        self, folder: Path | None, load_tail: bool = True, wanted: frozenset[str] = frozenset()
    ) -> None:
        self.folder, self._load_tail, self._wanted = folder, load_tail, wanted

    def with_queries(self, keys: pl.Series) -> "Snapshot":
        """One whose `queries` has these too, if the log does."""
        if not self.tail or not self.tail.files:
            return self
        absent = frozenset(keys.filter(~keys.is_in(self.queries["key"].implode())))
        if absent <= self._wanted:
            return self
        return Snapshot(self.folder, self._load_tail, self._wanted | absent)

    @property
    def workspace(self) -> Path:
        assert self.folder is not None
        return self.folder.parent

    @cached_property
    def about(self) -> About:
        if self.folder is None:
            return About()
        stored = migrated_run(json.loads((self.folder / "run.json").read_bytes()), self.folder.name)
        return from_stored(About, stored)

    @property
    def settings(self) -> Settings:
        return self.about.settings

    @cached_property
    def queries(self) -> pl.DataFrame:
        """In order of first appearance."""
        queries = self._table("queries")
        if self.stored_tail and not self.tail:
            tail = migrated_table(self.stored_tail.queries.collect(), TABLES["queries"])
            queries = pl.concat([queries, tail]).sort("order")
        elif len(self.from_tail):
            queries = pl.concat([queries, self.from_tail])
        return queries if self.about.covers_queries else migrated_junk(queries, self.clusters)

    @cached_property
    def clusters(self) -> pl.DataFrame:
        clusters = self._table("clusters")
        return clusters if self.about.covers_queries else migrated_junk(clusters, clusters)

    @cached_property
    def known(self) -> pl.DataFrame:
        """As the files gave them. `State.known` has people's changes."""
        return self._table("known")

    @property
    def entity_lists(self) -> dict[str, EntityLists]:
        """The synonyms, lookups and regexes that came with each source of known examples."""
        return {name: EntityLists(*lists) for name, lists in self.about.entity_lists.items()}

    @cached_property
    def clicks(self) -> pl.DataFrame:
        """Of the queries that this run fitted."""
        return self._table("clicks")

    @cached_property
    def projection(self) -> Floats | None:
        """From sentence vectors to where intents part, if the run clustered by intent. Shape
        (dimensions + 1, fewer): the last row is added."""
        file = self.folder and self.folder / "projection.parquet"
        return pl.read_parquet(file, glob=False).to_numpy() if file and file.is_file() else None

    @cached_property
    def ledger(self) -> Ledger:
        if self.folder is None:
            return Ledger(Path())
        return Ledger.of(self.folder / "traffic", migrated_logs(self.folder / "traffic"))

    @property
    def traffic(self) -> pl.LazyFrame:
        """key, day, url, count and clicks."""
        return self.ledger.counted().select("key", "day", "url", "count", "clicks")

    @cached_property
    def stored_tail(self) -> Tail | None:
        """If the log went in parts."""
        in_parts = self.folder and (self.folder / "daily.parquet").is_file()
        return Tail(self.folder) if self.folder and in_parts else None

    @cached_property
    def fits_in_memory(self) -> bool:
        if self.folder is None or self.stored_tail is None:
            return True
        sample = pl.scan_parquet(self.folder / "queries.parquet", glob=False).select(pl.len())
        return bool(sample.collect().item() + self.stored_tail.size <= MOST_IN_MEMORY)

    @property
    def tail(self) -> Tail | None:
        """If it stays on disk."""
        loads = self._load_tail and self.stored_tail and self.stored_tail.files
        return None if loads and self.fits_in_memory else self.stored_tail

    @cached_property
    def from_tail(self) -> pl.DataFrame:
        """The wanted queries. Their daily traffic is still that of their sums."""
        if not self.tail or not self._wanted:
            return TABLES["queries"].to_frame()
        return self.tail.rows(pl.Series(list(self._wanted)))

    @cached_property
    def tail_sums(self) -> pl.DataFrame | None:
        """Of the queries that are not in `queries`."""
        if self.tail and len(self.from_tail):
            return self.tail.sums_without(self.from_tail)
        return self.tail.sums if self.tail else None

    @property
    def daily(self) -> pl.LazyFrame:
        """key, day and count, where a key is that of a query or of one of the tail's sums."""
        if self.tail:
            return self.tail.daily
        return self.traffic.drop_nulls("day").select("key", "day", "count")

    @cached_property
    def turns(self) -> pl.DataFrame:
        """key, conversation, position and prompt, in order, of the logs with conversations."""
        return turns(self.ledger).collect()

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon() if self.folder is None else Lexicon.load(self.folder)

    def _table(self, name: str) -> pl.DataFrame:
        if self.folder is None:
            return pl.DataFrame(schema=TABLES[name])
        stored = pl.read_parquet(self.folder / f"{name}.parquet", glob=False)
        return migrated_table(stored, TABLES[name])


def write_snapshot(
    folder: Path,
    about: About,
    lexicon: Lexicon,
    projection: Floats | None = None,
    **tables: pl.DataFrame,
) -> None:
    (folder / "run.json").write_text(json.dumps(to_stored(about)), encoding="utf-8")
    lexicon.save(folder)
    if projection is not None:
        pl.DataFrame(projection, orient="row").write_parquet(folder / "projection.parquet")
    for name, table in tables.items():
        migrated_table(table, TABLES[name]).write_parquet(folder / f"{name}.parquet")
