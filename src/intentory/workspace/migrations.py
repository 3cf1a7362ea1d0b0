"""What older releases stored, as the present format has it. Files are never changed in place:
they are migrated as they are read, and the next run writes the present format.

Models need no step here: see `storage/parts.py`.
"""

import json
import re
from pathlib import Path
from typing import Any

import polars as pl

from intentory.traffic.entry import Content, Entry
from intentory.traffic.ledger import INDEX, Ledger

_DEFAULTS = {"kind": pl.lit("request"), "arrived": pl.lit(0), "mixed": pl.lit(False)}


def migrated_run(about: dict[str, Any], name: str) -> dict[str, Any]:
    """`run.json` of the run with this name."""
    if "runs" not in about:  # format 1
        settings = {f"settings.{name}": value for name, value in about["settings"].items()}
        return settings | {"decided": about["decided"], "runs": [name], "covers_queries": False}
    return about


def migrated_table(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """With the columns that came after it was written."""
    missing = {name: _DEFAULTS.get(name, pl.lit(None)) for name in schema if name not in table}
    return table.with_columns(**missing).select(schema.names()).cast(schema)


def migrated_junk(table: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    """Format 1 had no kinds, but a cluster by this name."""
    junk = pl.col("cluster").is_in(clusters.filter(suggested_name="junk")["cluster"].implode())
    return table.with_columns(kind=pl.when(junk).then(pl.lit("junk")).otherwise("kind"))


def migrated_description(row: dict[str, Any]) -> dict[str, Any]:
    """A cluster as the journal recorded it."""
    return {"title": None, "group": None, "kind": "request", "mixed": False} | row


def migrated_logs(folder: Path) -> dict[str, Any]:
    """The index of a `traffic` folder.

    Format 1 kept only the sums of the rows that still counted, so those stand for the log.
    """
    if (folder / INDEX).is_file():
        index: dict[str, Any] = json.loads((folder / INDEX).read_bytes())
        return index
    listed = json.loads((folder / "entries.json").read_bytes())
    ledger, streams = Ledger(folder, last_id=len(listed)), dict[str, int]()
    for old in (old for old in listed if old["rows"]):  # the others were read again since
        number, rows, checksum = old["number"], old["rows"], old["checksum"]
        if (order := folder / f"{number}-order.parquet").is_file():  # also the rows of a window
            checksums = pl.read_parquet(order, glob=False).to_series().cast(pl.Int64)
            rows, checksum = len(checksums), checksums.sum()
        sums = pl.scan_parquet(folder / f"{number}.parquet", glob=False)
        traffic = sums.select(pl.sum("count")).collect().item()
        content = Content(
            *(old["name"], old["file"], rows, traffic, checksum, None, sorted(old["days"]), {}),
            is_tally=traffic > rows,
            conversations=False,
            whole=False,
        )
        source = None if re.fullmatch(r"#\d+", old["source"]) else old["source"]
        stream = streams.setdefault(old["source"], number)
        ledger.entries.append(
            Entry(number, content, source, runs=[0], stream=stream, counted=traffic)
        )
    return ledger.index()
