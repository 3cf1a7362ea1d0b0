import csv
import zipfile
from datetime import UTC, datetime

import polars as pl
import pytest

from intentory import IntentoryError, ReadOptions, limits
from intentory.formats.tables.opening import open_table
from intentory.formats.writing import write_batches, write_table

SUFFIXES = [".csv", ".tsv", ".parquet", ".jsonl", ".xlsx"]
TEXTS = [
    *("=1+1", "+cmd", "-", "-5", "@sum(A1)", "'=1", "'", " =1", "007", "1e5", "null", "NA"),
    *("TRUE", '"open', 'close"', '"both"', "two\nlines", "a\tb", "a,b;c", "http://a.com"),
    *("{=A1}", "<r>x</r>", "退款 🙂"),
]


def read_back(path):
    return pl.concat(open_table(path, ReadOptions()).batches())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_tables_read_back(suffix, tmp_path):
    table = pl.DataFrame({"text": TEXTS, "=label": TEXTS[::-1]})
    table = table.filter(pl.concat_str(pl.all()).str.count_matches("[\t\n]") < 2)
    write_table(table, path := tmp_path / f"t{suffix}")
    assert read_back(path).equals(table)


def test_a_csv_runs_no_formula_and_keeps_numbers(tmp_path):
    write_table(pl.DataFrame({"=a": ["=1+1", "@x", "-2+3", "-5", "-", "007"]}), tmp_path / "t.csv")
    cells = [row[0] for row in csv.reader((tmp_path / "t.csv").read_text("utf-8").splitlines())]
    assert cells == ["\ufeff'=a", "'=1+1", "'@x", "'-2+3", "-5", "-", "007"]


def test_a_workbook_holds_text_as_text(tmp_path):
    write_table(pl.DataFrame({"text": TEXTS, "id": 2**60, "n": 3}), path := tmp_path / "t.xlsx")
    with zipfile.ZipFile(path) as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in sheet
    assert "hyperlink" not in sheet
    assert sheet.count("<v>3</v>") == sheet.count("<v>") == len(TEXTS)
    assert read_back(path)["id"][0] == str(2**60)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_batches_may_differ_in_columns_and_hold_anything(suffix, tmp_path):
    first = pl.DataFrame({"text": "a", "tags": [["x"]], "at": datetime(2024, 1, 2, tzinfo=UTC)})
    write_batches([first, pl.DataFrame({"text": [7]})], tmp_path / f"t{suffix}", first.schema)
    found = read_back(tmp_path / f"t{suffix}")
    assert found["text"].to_list() == ["a", "7"]
    assert found["tags"].to_list() in ([["x"], None], ['["x"]', None])
    assert str(found["at"][0]).startswith("2024-01-02")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failure_half_way_leaves_the_earlier_file(suffix, file, tmp_path):
    def batches():
        yield pl.DataFrame({"text": ["a"]})
        raise IntentoryError("bad row")

    path = file(f"t{suffix}", "earlier")
    with pytest.raises(IntentoryError, match="bad row"):
        write_batches(batches(), path, {"text": pl.String})
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_standard_output_is_tsv(capfd):
    write_table(pl.LazyFrame({"text": ["@you", "a\nb"], "n": 1}), "-")
    assert capfd.readouterr().out == 'text\tn\n@you\t1\n"a\nb"\t1\n'


def test_what_excel_cannot_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "XLSX_ROWS", 2)
    for texts, limit in ((["a"] * 3, "2 rows"), (["a" * 50_000], "32,767 characters")):
        with pytest.raises(IntentoryError, match=f"{limit}.*parquet"):
            write_table(pl.DataFrame({"text": texts}), tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(IntentoryError, match=r"\.csv, \.tsv"):
        write_table(pl.DataFrame({"text": ["a"]}), tmp_path / "t.doc")
