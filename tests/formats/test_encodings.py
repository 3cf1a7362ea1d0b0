"""One encoding for a log, and another for the files beside it."""

import pytest

import intentory
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions

ROWS = "text,label\ncafé hours,hours\nrefund,\n"


@pytest.fixture
def known_texts(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text(ROWS, encoding="cp1252")

    def known_texts(known, **options):
        options = ReadOptions(encoding="cp1252", **options)
        work = intentory.discover(log, tmp_path / "w", known=known, method="cim", options=options)
        return work.snapshot.known["text"].to_list()

    return known_texts


def test_a_file_beside_the_log_is_utf8(known_texts, tmp_path):
    (known := tmp_path / "known.csv").write_text(ROWS, encoding="utf-8")
    assert known_texts(known) == ["café hours"]


def test_the_error_names_the_option_that_settles_it(known_texts, tmp_path):
    (known := tmp_path / "known.csv").write_text(ROWS, encoding="cp1252")
    with pytest.raises(IntentoryError, match=r"known\.csv, line 2.*--other-encoding"):
        known_texts(known)
    assert known_texts(known, other_encoding="cp1252") == ["café hours"]


def test_the_log_as_its_own_examples_needs_one_option(known_texts, tmp_path):
    assert known_texts(tmp_path / "log.csv") == ["café hours"]
