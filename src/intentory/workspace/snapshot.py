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
from intentory.text.redaction import Corpus
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import turns
from intentory.workspace.schema import CLUSTERS, KNOWN, SAMPLE, conformed
from intentory.workspace.table import Table
from intentory.workspace.timeline import Timeline, timeline_of

OWN_ENCODER = "(object)"  # passed in Python, so it has to be passed again
_TABLES = {"sample": SAMPLE, "clusters": CLUSTERS, "known": KNOWN}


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
class RunInfo:
    """`run.json`."""

    SCHEMA = schema(
        *("settings", "decided", "runs", "by", "entity_lists", "partitions", "crowded_sites"),
        *("formed_from", "formed_as_asked", "granularity", "erased", "kept_clusters", "novel"),
    )

    settings: Settings = field(default_factory=Settings)
    decided: int = 0  # the latest action of the journal that this run started from
    runs: list[str] = field(default_factory=list)  # the names of the workspace's runs, to this one
    by: str | None = None  # what the queries were clustered by, chosen or found
    # By source of known examples: its synonyms, lookups and regexes.
    entity_lists: dict[str, list[Any]] = field(default_factory=dict)
    partitions: int = 0
    crowded_sites: list[str] | None = None
    formed_from: int = 0  # the distinct queries when the undecided clusters were last formed
    formed_as_asked: bool = False  # whether the user chose their number then
    granularity: int = 0  # all the steps finer or coarser so far, which later runs keep to
    erased: list[int] = field(default_factory=list)  # the queries whose texts the journal must lose
    kept_clusters: bool = False  # whether some stayed, so that new queries were placed beside them
    # The clusters of intents that are new in the recent traffic, each with the one that it left.
    novel: list[tuple[int, int]] = field(default_factory=list)


class Snapshot:
    """Reads a run's folder. Given None, it is the empty workspace before the first run."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    @property
    def workspace(self) -> Path:
        assert self.folder is not None
        return self.folder.parent

    @cached_property
    def about(self) -> RunInfo:
        if self.folder is None:
            return RunInfo()
        return from_stored(RunInfo, json.loads((self.folder / "run.json").read_bytes()))

    @property
    def settings(self) -> Settings:
        return self.about.settings

    @cached_property
    def table(self) -> Table:
        if self.folder is None:
            return Table()
        return Table(self.folder.resolve() / "table", self.about.partitions)

    @cached_property
    def sample(self) -> pl.DataFrame:
        """All of a small log, in order of first appearance."""
        return self._read("sample")

    @cached_property
    def clusters(self) -> pl.DataFrame:
        return self._read("clusters")

    @cached_property
    def known(self) -> pl.DataFrame:
        """As the files gave them. `State.known` has people's changes."""
        return self._read("known")

    @cached_property
    def coverings(self) -> list[str]:
        """The distinct values of `covered_by` and `guess`."""
        each = (self.table.whole().select(label=name).unique() for name in ("covered_by", "guess"))
        return pl.concat(each).drop_nulls().unique().collect(engine="streaming")["label"].to_list()

    @property
    def entity_lists(self) -> dict[str, EntityLists]:
        """The synonyms, lookups and regexes that came with each source of known examples."""
        return {name: EntityLists(*lists) for name, lists in self.about.entity_lists.items()}

    @cached_property
    def projection(self) -> Floats | None:
        """From sentence vectors to where intents part, if the run clustered by intent. Shape
        (dimensions + 1, fewer): the last row is added."""
        file = self.folder and self.folder / "projection.parquet"
        return pl.read_parquet(file, glob=False).to_numpy() if file and file.is_file() else None

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(Path()) if self.folder is None else Ledger.open(self.folder / "traffic")

    @cached_property
    def turns(self) -> pl.DataFrame:
        """id, conversation, position and prompt, in order, of the logs with conversations."""
        return turns(self.ledger)

    @cached_property
    def timeline(self) -> Timeline | None:
        return timeline_of(self.table, self.ledger)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon() if self.folder is None else Lexicon.load(self.folder)

    @property
    def corpus(self) -> Corpus | None:
        return self.lexicon.corpus

    def _read(self, name: str) -> pl.DataFrame:
        if self.folder is None:
            return _TABLES[name].to_frame()
        return pl.read_parquet(self.folder / f"{name}.parquet", glob=False)


def write_snapshot(
    folder: Path,
    about: RunInfo,
    lexicon: Lexicon,
    projection: Floats | None = None,
    **tables: pl.DataFrame,
) -> None:
    (folder / "run.json").write_text(json.dumps(to_stored(about)), encoding="utf-8")
    lexicon.save(folder)
    if projection is not None:
        pl.DataFrame(projection, orient="row").write_parquet(folder / "projection.parquet")
    for name, table in tables.items():
        conformed(table, _TABLES[name]).write_parquet(folder / f"{name}.parquet")
