"""The immutable files of one run of `discover`."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from intentory.arrays import Floats
from intentory.storage.parts import schema
from intentory.text.lexicon import Lexicon
from intentory.traffic.ledger import Ledger
from intentory.workspace.migrations import migrated_run, migrated_table
from intentory.workspace.schema import TABLES

OWN_ENCODER = "(object)"  # passed in Python, so it has to be passed again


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

    SCHEMA = schema("settings", "decided", "runs", "by", "covers_queries")

    settings: Settings = field(default_factory=Settings)
    decided: int = 0  # the latest action of the decisions that this run started from
    runs: list[str] = field(default_factory=list)  # the names of the workspace's runs, to this one
    by: str | None = None  # what the queries were clustered by, chosen or found
    covers_queries: bool = True  # if not, a query's `covered_by` is its cluster's


class Snapshot:
    """Reads a run's folder. Given None, it is the empty workspace before the first run."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    @property
    def workspace(self) -> Path:
        assert self.folder is not None
        return self.folder.parent

    @cached_property
    def about(self) -> About:
        if self.folder is None:
            return About()
        stored = migrated_run(json.loads((self.folder / "run.json").read_bytes()), self.folder.name)
        stored["settings"] = Settings(**_fields(Settings, stored["settings"]))
        return About(**_fields(About, stored))

    @property
    def settings(self) -> Settings:
        return self.about.settings

    @cached_property
    def queries(self) -> pl.DataFrame:
        """In order of first appearance."""
        return self._table("queries")

    @cached_property
    def clusters(self) -> pl.DataFrame:
        return self._table("clusters")

    @cached_property
    def known(self) -> pl.DataFrame:
        """As the files gave them. `State.known` has people's changes."""
        return self._table("known")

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

    @property
    def traffic(self) -> pl.LazyFrame:
        """key, day, url, count and clicks."""
        assert self.folder is not None
        return Ledger(self.folder).scan()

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
    stored = _stored(about) | {"settings": _stored(about.settings)}
    (folder / "run.json").write_text(json.dumps(stored), encoding="utf-8")
    lexicon.save(folder)
    if projection is not None:
        pl.DataFrame(projection, orient="row").write_parquet(folder / "projection.parquet")
    for name, table in tables.items():
        migrated_table(table, TABLES[name]).write_parquet(folder / f"{name}.parquet")


def _fields(kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
    return {name: stored[stored_name] for name, stored_name in kind.SCHEMA.items()}


def _stored(part: Any) -> dict[str, Any]:
    return {part.SCHEMA[name]: value for name, value in asdict(part).items()}
