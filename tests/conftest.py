import os
import subprocess
import sys

import pytest
from fakes import FakeEncoder, write_checkpoint
from typer.testing import CliRunner

from intentory import IntentoryError
from intentory.cli import app
from intentory.progress import log


@pytest.fixture(autouse=True)
def errors_as_in_the_shell(monkeypatch):
    """Tests look for an option's name. formats/test_errors.py checks what Python shows for it."""
    monkeypatch.setattr(IntentoryError, "in_shell", True)


@pytest.fixture
def encoder():
    return FakeEncoder()


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A checkpoint folder with random weights, for tests that need `--encoder FOLDER`."""
    return write_checkpoint(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Converted encoders go to a scratch folder, not to the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTENTORY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def run(tmp_path):
    """Run the real command in the test's folder, and check its exit status."""

    def run(*arguments, status=0, stdin=None, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "intentory", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def run_here(tmp_path, monkeypatch):
    """Like `run` but in this process, which saves its imports. Bad input raises its error."""
    monkeypatch.chdir(tmp_path)

    def run_here(*arguments, status=0):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    level = log.level
    yield run_here
    log.setLevel(level)
