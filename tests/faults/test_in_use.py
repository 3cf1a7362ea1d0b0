"""Windows refuses to replace a file that a reader has open."""

import os
from itertools import count

import pytest

from intentory import IntentoryError
from intentory.storage import POINTER, Store


def save(store, content):
    with store.new_version() as folder:
        (folder / "a").write_text(content)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    save(store := Store(tmp_path / "model", "model"), "old")
    return store


def refuse(monkeypatch, times):
    replace, calls = os.replace, count()

    def refusing(source, target):
        if next(calls) < times:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)


def test_a_reader_is_waited_for(store, monkeypatch):
    refuse(monkeypatch, 3)
    save(store, "new")
    assert (store.current() / "a").read_text() == "new"


def test_a_reader_that_stays_costs_no_version(store, monkeypatch):
    refuse(monkeypatch, 1000)
    with pytest.raises(IntentoryError, match=r"kept as .*intentory\.new\.json"):
        save(store, "new")
    assert (store.current() / "a").read_text() == "old"
    (store.path / POINTER).unlink()
    (store.path / "intentory.new.json").rename(store.path / POINTER)
    assert (store.current() / "a").read_text() == "new"
