import json
import os

import pytest

from intentory import IntentoryError
from intentory.storage import POINTER, Store, atomic_file, keeping_copy, refuse_overwrite


def save(store, text):
    with store.new_version() as folder:
        (folder / "data").write_text(text)


def test_a_killed_runs_scratch_file_is_swept_but_not_a_live_one(tmp_path):
    stale, other = tmp_path / ".a[1].0123abcd.partial.csv", tmp_path / ".b.0123abcd.partial.csv"
    stale.touch()
    other.touch()
    with atomic_file(path := tmp_path / "a[1].csv") as slow:
        slow.write_text("slow")
        with atomic_file(path) as quick:
            quick.write_text("quick")
    assert sorted(tmp_path.iterdir()) == [other, path]
    assert path.read_text() == "slow"


@pytest.mark.skipif(os.name != "posix", reason="modes, links and pipes")
def test_modes_and_links_stay_and_a_pipe_is_not_replaced(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    with atomic_file(link) as scratch:
        scratch.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(IntentoryError, match="a pipe"), atomic_file(tmp_path / "pipe"):
        pass


def test_an_input_is_known_under_any_name(tmp_path):
    (log := tmp_path / "log.csv").touch()
    os.link(log, tmp_path / "hard.csv")
    for output in (log, tmp_path / "hard.csv", tmp_path / "new" / ".." / "log.csv"):
        with pytest.raises(IntentoryError, match="is the input"):
            refuse_overwrite(output, ["-", None, ["a query"], str(log)])
    with pytest.raises(IntentoryError, match="lies inside"):
        refuse_overwrite(tmp_path / "new" / "out.csv", [tmp_path])
    refuse_overwrite(tmp_path / "out.csv", [log, tmp_path / "missing"])


def test_a_first_run_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(KeyError), Store(tmp_path / "model", "model").new_version():
        raise KeyError
    assert not list(tmp_path.iterdir())


def test_only_the_last_two_versions_are_kept(tmp_path):
    store = Store(tmp_path, "model")
    for text in "abc":
        save(store, text)
    assert sorted(file.read_text() for file in tmp_path.glob("*/data")) == ["b", "c"]
    assert (store.current() / "data").read_text() == "c"


def test_someone_elses_folder_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(IntentoryError, match="left alone"):
        save(Store(tmp_path, "model"), "a")
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize("change", [{"current": "../elsewhere"}, {"files": 3}, {"format": None}])
def test_a_damaged_pointer(change, tmp_path):
    save(store := Store(tmp_path, "model"), "a")
    pointer = tmp_path / POINTER
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | change))
    with pytest.raises(IntentoryError, match="damaged"):
        store.current()


def test_a_file_that_changes_keeps_each_earlier_self(tmp_path):
    path = tmp_path / "known.csv"
    for text in ("edited", "mined", "mined", "mined again"):
        with keeping_copy(path):
            path.write_text(text)
    kept = {file.name: file.read_text() for file in tmp_path.glob("known.csv.*")}
    assert kept == {"known.csv.~1~": "edited", "known.csv.~2~": "mined"}
