from itertools import count

import polars as pl
import pytest

from intentory.formats.options import ReadOptions
from intentory.formats.sources import each_source
from intentory.traffic.counting import Counter
from intentory.traffic.ledger import Ledger
from intentory.workers import Workers
from intentory.workspace.intake import Logs, add_logs


class Traffic:
    """The counting of a workspace, run after run, without its clustering."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.ledger, self._runs = folder, Ledger(folder), count()

    def write(self, name, header, *rows):
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        path.write_text("\n".join([header, *rows]) + "\n", "utf-8")
        return path

    def add(self, logs, source=None, replace=False, **options):
        given = Logs(each_source(logs), ReadOptions(**options), source, replace)
        return self._run(lambda ledger, run: add_logs(given, ledger, run, Workers()))

    def remove(self, id):
        return self._run(lambda ledger, _: Counter(ledger).remove(id))

    def _run(self, change):
        run = next(self._runs)
        change(ledger := self.ledger.carried_to(self.folder / f".run-{run}"), run)
        self.ledger = ledger
        counts = dict(ledger.counted().group_by("key").agg(pl.sum("count")).collect().iter_rows())
        assert sum(counts.values()) == sum(entry.counted for entry in ledger.entries)
        return counts


@pytest.fixture
def traffic(tmp_path):
    return Traffic(tmp_path)


@pytest.fixture
def new_traffic(tmp_path):
    return lambda name: Traffic(tmp_path / name)
