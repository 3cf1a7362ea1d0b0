import shutil
import subprocess
import sys
from contextlib import contextmanager

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory


def _discovered(folder, encoder):
    """Four clusters of 30 queries, with traffic of 120, 90, 60 and 30. The second is known."""
    counts = {"track_order": 4, "refund": 3, "password": 2, "opening_hours": 1}
    log = labelled().select("text", count=pl.col("label").replace_strict(counts))
    work = intentory.discover(
        log, folder / "work", known=labelled("refund"), encoder=encoder, clusters=4
    )
    assert work.clusters["traffic"].to_list() == [120, 90, 60, 30]
    return work.path


@pytest.fixture(scope="session")
def made_with_object(tmp_path_factory):
    return _discovered(tmp_path_factory.mktemp("object"), FakeEncoder())


@pytest.fixture(scope="session")
def made_with_folder(tmp_path_factory, tiny_encoder):
    return _discovered(tmp_path_factory.mktemp("folder"), tiny_encoder)


@pytest.fixture
def work(tmp_path, made_with_object):
    return intentory.Workspace(shutil.copytree(made_with_object, tmp_path / "work"))


@pytest.fixture
def ids(work):
    """The clusters of track_order, refund, password and opening_hours."""
    return work.clusters["cluster"].to_list()


@pytest.fixture(scope="session")
def reviewing():
    """Runs `intentory review` on a free loopback port, and gives its process and address."""

    @contextmanager
    def reviewing(path, port=0):
        command = [sys.executable, "-m", "intentory", "review", path, "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process, process.stdout.readline().split()[-1]
            finally:
                process.kill()

    return reviewing
