"""After a kill, a full disk or Ctrl-C, what was there before is whole, or what is new is."""

import itertools
import os
import shutil
import signal
from functools import cache

import numpy as np
import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory.storage import Store

pytest.importorskip("resource")
from faults import victim

COMMANDS = {
    "discover": "discover week2.csv -o work --known known.csv",
    "train": "train all.csv -o model --method fast",
    "review": "review work --apply decisions.csv",
    "export": "export work --force --format queries -o queries.csv",
    "export xlsx": "export work --force --format queries -o queries.xlsx",
    "export parquet": "export work --force --format queries -o queries.parquet",
}
VERBS = list(COMMANDS)[:4]
# Every moment takes minutes, so by default the long commands are hit at a spread of them.
STEP = {} if os.environ.get("EVERY_MOMENT") else {"discover": 7, "train": 3}


@pytest.fixture(scope="module")
def before(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("before")
    labelled().write_csv(folder / "all.csv")
    labelled("refund").write_csv(folder / "known.csv")
    labelled("opening_hours").write_csv(folder / "week2.csv")
    log = labelled("refund", "password", "track_order").select("text")
    work = intentory.discover(log, folder / "work", encoder=tiny_encoder, clusters=3)
    first, *others = work.clusters["cluster"]
    work.name(first, "decided_before")
    pl.DataFrame({"cluster": others, "intent": ["a", "b"]}).write_csv(folder / "decisions.csv")
    intentory.train(labelled("refund", "password"), method="fast").save(folder / "model")
    for suffix in ("csv", "xlsx", "parquet"):
        (folder / f"queries.{suffix}").write_text("last week's export")
    return folder


class Trial:
    """Runs a command on fresh copies of one folder."""

    def __init__(self, before, scratch, command):
        self.before, self.folder, self.output = before, scratch / "copy", scratch / "output"
        self.command = command
        assert self.run() == 0
        self.old, self.new = self.state(before), self.state()
        assert self.old != self.new
        files = (file for file in self.folder.rglob("*") if file.is_file() and self.is_new(file))
        self.sizes = sorted({file.stat().st_size for file in files})  # of what it writes

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.before, self.folder)

    def run(self, fresh=True, **fault):
        if fresh:
            self.reset()
        self.output.write_text("")
        status = victim.finish(victim.start(self.folder, COMMANDS[self.command].split(), **fault))
        assert "Traceback" not in self.output.read_text(errors="replace")
        return status

    def state(self, folder=None):
        folder = folder or self.folder
        if self.command == "train":
            found = intentory.load(folder / "model").predict(labelled()["text"][::10].to_list())
            return [(each.intent, round(each.confidence, 4)) for each in found]
        if self.command.startswith("export"):
            path = folder / COMMANDS[self.command].split()[-1]
            content = path.read_bytes()
            return pl.read_excel(path).rows() if content.startswith(b"PK") else content
        assert (folder / "work/report.html").read_text("utf-8").rstrip().endswith("</html>")
        assert all(
            np.load(file).size
            for file in Store(folder / "work", "workspace").current().glob("*.npy")
        )
        queries = intentory.Workspace(folder / "work").queries
        return sorted(queries.select("text", "count", pl.col("intent").fill_null("")).rows())

    def is_new(self, file):
        earlier = self.before / file.relative_to(self.folder)
        return not earlier.exists() or earlier.read_bytes() != file.read_bytes()

    def leftovers(self):
        versions = [len(list(self.folder.glob(f"{name}/version-*"))) for name in ("work", "model")]
        return [*self.folder.rglob("*.partial*"), *(count for count in versions if count > 2)]


@pytest.fixture(scope="module")
def trials(before, tmp_path_factory):
    return cache(lambda command: Trial(before, tmp_path_factory.mktemp("trial"), command))


@pytest.fixture
def trial(trials, command):
    trials(command).reset()
    return trials(command)


@pytest.mark.parametrize("command", VERBS)
def test_kill(trial, command):
    kills = 0
    for moment in itertools.count(1, STEP.get(command, 1)):
        if (status := trial.run(moment=moment)) == 0:
            break
        assert status == -signal.SIGKILL
        assert trial.state() in (trial.old, trial.new), moment
        kills += 1
    assert kills >= 3
    print(f"{command}: killed at {kills} moments")


@pytest.mark.parametrize("command", VERBS)
def test_the_run_after_a_kill_in_the_middle_of_a_write_finishes_the_job(trial):
    assert trial.run(room=1_500, die_when_full=True) == -signal.SIGXFSZ
    assert trial.state() == trial.old
    assert trial.run(fresh=False) == 0
    assert trial.state() == trial.new
    assert not trial.leftovers()


@pytest.mark.parametrize("command", COMMANDS)
def test_full_disk(trial, command):
    """Room runs out at the last byte of each file, where a library is likeliest to miss it."""
    rooms = [size - 1 for size in trial.sizes if size > 1_000]
    refused = 0
    for room in {900, *rooms[-3 if STEP else 0 :]}:
        status, said = trial.run(room=room), trial.output.read_text()
        if status:
            assert status == 2, said
            assert "File too large" in said or "disk" in said
            refused += 1
        assert trial.state() in ([trial.old, trial.new] if status else [trial.new])
        assert not trial.leftovers()
    assert refused


@pytest.mark.parametrize("command", VERBS)
def test_ctrl_c(trial, command):
    for moment in itertools.count(2, 2 * STEP.get(command, 1) if STEP else 1):
        if (status := trial.run(moment=moment, send=signal.SIGINT)) == 0:
            break
        assert status == 130
        assert trial.state() in (trial.old, trial.new)
        assert not list(trial.folder.rglob("*.partial*"))
    assert moment > 2


@pytest.mark.parametrize("command", ["discover"])
def test_a_second_writer_is_refused_and_a_decision_made_meanwhile_is_kept(trial):
    psutil = pytest.importorskip("psutil")
    first = victim.start(trial.folder, COMMANDS["discover"].split(), moment=12, send=signal.SIGSTOP)
    try:
        while psutil.Process(first.pid).status() != psutil.STATUS_STOPPED:
            first.join(0.02)
        assert trial.run(fresh=False) == 2
        assert "Another run is writing" in trial.output.read_text()
        assert intentory.Workspace(trial.folder / "work").apply(trial.folder / "decisions.csv")
    finally:
        os.kill(first.pid, signal.SIGCONT)
    assert victim.finish(first) == 0
    assert {intent for *_, intent in trial.state()} >= {"decided_before", "a", "b"}
    assert len(trial.state()) == len(trial.new)


@pytest.mark.parametrize("command", ["discover"])
def test_racing_writers_lose_nothing_that_they_reported_done(trial):
    racers = {}
    for name in ("ant", "bee", "cat"):
        (trial.folder / f"{name}.txt").write_text(f"{name} one\n{name} two\n")
        racers[name] = victim.start(trial.folder, ["discover", f"{name}.txt", "-o", "work"])
    statuses = {name: victim.finish(process) for name, process in racers.items()}
    assert 0 in statuses.values()
    texts = {text for text, *_ in trial.state()}
    assert statuses == {name: 0 if f"{name} one" in texts else 2 for name in racers}
