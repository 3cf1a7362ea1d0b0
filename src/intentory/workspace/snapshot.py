"""The immutable files of one run of `discover`."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from intentory.storage.parts import schema
from intentory.text.lexicon import Lexicon
from intentory.traffic.ledger import Ledger

QUERIES = pl.Schema(
    {
        "key": pl.String(),
        "text": pl.String(),  # as first spelled
        "count": pl.Int64(),
        "added": pl.Int64(),  # the part of `count` that the latest logs brought
        "cluster": pl.Int64(),
        "score": pl.Float32(),
        "previous": pl.Int64(),  # the cluster that this run took the query out of, if any
        "fitted": pl.Boolean(),  # by some run, rather than assigned by the cheap route
        "vector": pl.Int32(),  # its row in vectors.npy, if this run used one
    }
)
KNOWN = pl.Schema({"source": pl.String(), "text": pl.String(), "label": pl.String()})


@dataclass(frozen=True)
class Settings:
    """What a workspace keeps until it is told otherwise."""

    SCHEMA = schema("method", "encoder", "where", "seed", "clusters", granularity="grain")

    method: str = "joint"
    encoder: str | None = None  # a name or a folder, or OWN_ENCODER
    where: dict[str, str] = field(default_factory=dict)
    seed: int = 0
    # What this run was asked for, which is not carried over.
    granularity: int = 0  # steps finer (+) or coarser (-)
    clusters: int | None = None  # the total


OWN_ENCODER = "(object)"  # passed in Python, so it has to be passed again


class Snapshot:
    """Reads a run's folder. Given None, it is the empty workspace before the first run."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    @property
    def workspace(self) -> Path:
        assert self.folder is not None
        return self.folder.parent

    @cached_property
    def settings(self) -> Settings:
        if self.folder is None:
            return Settings()
        stored = self._about["settings"]
        return Settings(**{field: stored[name] for field, name in Settings.SCHEMA.items()})

    @property
    def decided(self) -> int:
        """The latest action of the decisions that this run started from."""
        return int(self._about["decided"]) if self.folder else 0

    @cached_property
    def queries(self) -> pl.DataFrame:
        """QUERIES, in order of first appearance."""
        return self._table("queries", QUERIES)

    @cached_property
    def clusters(self) -> pl.DataFrame:
        """cluster, covered_by, and the columns of `discovery.describe.summary.DESCRIPTION`."""
        columns = {"cluster": pl.Int64(), "covered_by": pl.String(), "suggested_name": pl.String()}
        return self._table("clusters", pl.Schema(columns))

    @cached_property
    def known(self) -> pl.DataFrame:
        return self._table("known", KNOWN)

    @cached_property
    def clicks(self) -> pl.DataFrame:
        """key, site and clicks of the queries that this run fitted."""
        columns = {"key": pl.String(), "site": pl.String(), "clicks": pl.Int64()}
        return self._table("clicks", pl.Schema(columns))

    @property
    def traffic(self) -> pl.LazyFrame:
        """key, day, url, count and clicks."""
        assert self.folder is not None
        return Ledger(self.folder).scan()

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon() if self.folder is None else Lexicon.load(self.folder)

    @cached_property
    def _about(self) -> Any:
        return self.folder and json.loads((self.folder / "run.json").read_bytes())

    def _table(self, name: str, empty: pl.Schema) -> pl.DataFrame:
        if self.folder is None:
            return pl.DataFrame(schema=empty)
        return pl.read_parquet(self.folder / f"{name}.parquet", glob=False)


def write_snapshot(
    folder: Path, settings: Settings, decided: int, lexicon: Lexicon, **tables: pl.DataFrame
) -> None:
    stored = {Settings.SCHEMA[field]: value for field, value in asdict(settings).items()}
    about = {"settings": stored, "decided": decided}
    (folder / "run.json").write_text(json.dumps(about), encoding="utf-8")
    lexicon.save(folder)
    for name, table in tables.items():
        table.write_parquet(folder / f"{name}.parquet")
