"""The logs of an earlier workspace."""

import json
import re
from pathlib import Path

import polars as pl

from intentory.traffic.entry import Content, Entry
from intentory.traffic.ledger import INDEX, Ledger


def earlier_ledger(folder: Path) -> Ledger:
    """Format 1 kept only the sums of the rows that still counted, so those stand for the log."""
    if (folder / INDEX).is_file():
        return Ledger.open(folder)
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
    return ledger
