"""Decisions from a table, and the rest of the command."""

import re

import polars as pl
import pytest

import intentory
from intentory import IntentoryError
from intentory.formats.examples import read_examples
from intentory.formats.options import ReadOptions
from intentory.formats.tables.opening import open_table
from intentory.formats.writing import write_table


def table(tmp_path, text, encoding="utf-8"):
    (tmp_path / "decisions.csv").write_text(text, encoding=encoding, newline="")
    return tmp_path / "decisions.csv"


def test_the_rules_of_a_table(work, ids, tmp_path):
    a, b, c, d = ids
    work.name(b, "refund")
    assert work.apply(table(tmp_path, f"cluster,intent\n{a},one\n{b},\n{c},one\n{d},-\n")) == 3
    assert work.clusters["intent"].to_list() == ["one", "refund", "one", "-"]
    assert work.apply(pl.DataFrame({"cluster": [a, c, d], "intent": ["refund", "none", "-"]})) == 2
    assert work.clusters["status"].to_list() == ["named", "known", "out_of_scope", "discarded"]
    work.undo()
    assert work.clusters["intent"].to_list() == ["one", "refund", "one", "-"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("99,late", "Line 4: there is no cluster 99"),
        ("seven,late", "Line 4: 'seven' is not a cluster's number"),
        (",late", "Line 4: a blank is not"),
        ("{c},a|b", r"Line 4: 'a\|b' cannot be an intent's name: `\|` joins"),
        ("{c},#NAME?", "Line 4: .*spreadsheet's error"),
        ("{a},other", "Line 4: .* is 'other' here and 'fine' above"),
    ],
)
def test_a_bad_row_changes_nothing_and_is_named(work, ids, tmp_path, row, message):
    rows = f"cluster,intent\n{ids[0]},fine\n\n{row.format(a=ids[0], c=ids[2])}\n"
    with pytest.raises(IntentoryError, match=message):
        work.apply(table(tmp_path, rows))
    assert work.history.is_empty()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_an_edited_clusters_export_is_a_table(work, tmp_path, suffix):
    exported, edited = tmp_path / f"clusters.{suffix}", tmp_path / f"edited.{suffix}"
    intentory.export(work, "clusters", exported)
    names = ["=1+1", None, "查天气", "-"]
    rows = open_table(exported, intentory.ReadOptions()).lazy().collect()
    write_table(rows.with_columns(intent=pl.Series(names)), edited)
    work.apply(edited)
    assert work.clusters["intent"].to_list() == names


def test_as_spreadsheets_save_it(work, ids, tmp_path):
    work.apply(table(tmp_path, f"Cluster;Intent;x\r\n{ids[0]},0; yes ;1\r\n;;\r\n", "utf-8-sig"))
    pl.DataFrame({"cluster": [float(ids[2])], "intent": [404.0]}).write_excel(tmp_path / "d.xlsx")
    work.apply(tmp_path / "d.xlsx")
    assert work.clusters["intent"].to_list() == ["yes", None, "404", None]


def test_a_queries_export_is_not_taken_for_one(work, tmp_path):
    intentory.export(work, "queries", tmp_path / "queries.csv")
    with pytest.raises(IntentoryError, match="a row for each query"):
        work.apply(tmp_path / "queries.csv")


@pytest.mark.parametrize("name", ["intents.csv", "intents.xlsx"])
def test_an_intents_export_is_a_list_of_intents_and_no_answers(work, tmp_path, name):
    work.describe_intent("refund", "money back")
    intentory.export(work, "intents", tmp_path / name)
    with pytest.raises(IntentoryError, match="no column `text` or `cluster`"):
        work.apply(tmp_path / name)
    assert read_examples(tmp_path / name, ReadOptions()).rows() == [
        ("refund: money back", "refund")
    ]


def test_the_command(work, ids, tmp_path, run_here):
    path = table(tmp_path, f"cluster,intent\n{ids[0]},hello\n")
    assert "Newly named: 40.0% of traffic" in run_here("review", "work", "--apply", path).stdout
    said = run_here("review", "work", "--leave-out", "hello", "--leave-out", ids[3]).stdout
    assert re.search(r"Already covered: 60.0% of traffic \(.*\), 50.0% of distinct queries", said)
    assert "Already covered: 30.0%" in run_here("review", "work", "--undo").stdout
    path = table(tmp_path, "cluster,name\n1,x\n")
    with pytest.raises(IntentoryError, match="`intent`"):
        run_here("review", "work", "--apply", path)


def test_a_table_names_the_decisions_that_it_changes(work, ids, caplog):
    work.name(ids[0], "newer")
    work.apply(pl.DataFrame({"cluster": ids[::2], "intent": ["older", "first"]}))
    assert caplog.messages == [f"Cluster {ids[0]} was “newer” and is now “older”."]


def test_a_table_that_nobody_filled_in_says_so(work, tmp_path, caplog):
    intentory.export(work, "clusters", tmp_path / "clusters.csv")
    assert work.apply(tmp_path / "clusters.csv") == 0
    assert "has an `intent`. Fill it in" in caplog.text


def test_a_title_beside_a_body_is_one_text(work):
    work.apply(pl.DataFrame({"title": ["Late"], "body": ["It has not come"], "intent": ["late"]}))
    assert work.examples.filter(label="late")["text"].to_list() == ["Late\n\nIt has not come"]
    with pytest.raises(IntentoryError, match="no column `text` or `cluster`"):
        work.apply(pl.DataFrame({"number": [1], "intent": ["late"]}))
