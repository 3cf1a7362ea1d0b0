"""A real scheduler and two worker processes, on loopback."""

import json
import subprocess
import sys
import time

import polars as pl
import pytest
from distributed import Client
from fakes import labelled

import intentory
from intentory.commands.predict import predict_files
from intentory.progress import watching


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers' processes."""
    card = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *common, "--scheduler-file", card]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        deadline = time.monotonic() + 120
        while not card.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        with Client(scheduler_file=str(card), timeout=60) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(card.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def parts(tmp_path):
    tails = pl.DataFrame({"tail": [f"w{n}" for n in range(12)]})
    log = labelled().join(tails, how="cross").sample(fraction=1, shuffle=True, seed=0)
    log = log.select(query=pl.col("text") + " " + pl.col("tail"), url=pl.col("label") + ".example")
    (tmp_path / "parts").mkdir()
    for number, part in enumerate(log.iter_slices(120)):
        part.write_parquet(tmp_path / "parts" / f"part-{number:02}.parquet")
    return tmp_path / "parts"


def killing(worker, during):
    """A watcher that kills the worker when that step is half done."""

    def watch(doing, done, total):
        if doing == during and done == total // 2 + 1:
            worker.kill()

    return watch


def test_discover_gives_the_local_answer_though_a_worker_dies(
    tmp_path, cluster, parts, tiny_encoder
):
    address, workers = cluster
    options = {"encoder": tiny_encoder, "sample": 300}
    local = intentory.discover(parts, tmp_path / "local", **options)
    with watching(killing(workers[0], "Reading")):
        remote = intentory.discover(parts, tmp_path / "remote", scheduler=address, **options)
    assert workers[0].wait(10) != 0
    assert remote.queries.equals(local.queries)
    assert remote.clusters.equals(local.clusters)


def test_workers_do_the_parts_of_a_large_log_and_of_its_next_week(
    tmp_path, cluster, parts, tiny_encoder, monkeypatch
):
    monkeypatch.setattr("intentory.workspace.plan._CHEAP", 100)
    *year, week = sorted(parts.iterdir())
    found = []
    for name, scheduler in (("local", None), ("remote", cluster[0])):
        options = {"encoder": tiny_encoder, "sample": 200, "scheduler": scheduler}
        for logs in (year, week):
            work = intentory.discover(logs, tmp_path / name, **options)
        found.append(work.queries)
    assert found[0].equals(found[1])


def test_predict_gives_the_local_answer_though_a_worker_dies(
    tmp_path, cluster, parts, tiny_encoder
):
    address, workers = cluster
    intentory.train(labelled(), encoder=tiny_encoder).save(tmp_path / "model")
    predict_files(tmp_path / "model", parts, tmp_path / "local.csv")
    with watching(killing(workers[0], "Predicting")):
        predict_files(tmp_path / "model", parts, tmp_path / "remote.csv", scheduler=address)
    assert workers[0].wait(10) != 0
    assert (tmp_path / "remote.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_a_missing_scheduler_is_a_clear_error(tmp_path):
    with pytest.raises(intentory.IntentoryError, match="dask scheduler"):
        intentory.discover(["a"], tmp_path, scheduler="nonsense://127.0.0.1:0")
