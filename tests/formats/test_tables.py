import gzip
import io
import json
import logging
import os
import threading
import zipfile

import polars as pl
import pytest
import xlsxwriter

from intentory import IntentoryError, ReadOptions, limits
from intentory.formats.bots.bot import Example
from intentory.formats.bots.dialogflow import dump_dialogflow
from intentory.formats.entities import read_entities
from intentory.formats.examples import read_examples
from intentory.formats.graphs import read_graph
from intentory.formats.passages import read_passages
from intentory.formats.sources import each_source
from intentory.formats.tables.opening import open_table
from intentory.formats.tables.table import LINE
from intentory.formats.tags import read_tags

PLAIN = ReadOptions()


def rows(source, **options):
    return open_table(source, ReadOptions(**options)).lazy().collect().rows()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, lines in sheets.items():
            sheet = book.add_worksheet(name)
            for number, line in enumerate(lines):
                sheet.write_row(number, 0, line)
    return path


def test_cells_are_trimmed_and_numbered_but_kept_as_they_are_for_predict(file):
    path = file("t.csv", 'Title\n\ntext,id,,id\n" a\nb ",007,,x\n\nc, ,y,\n')
    numbered = open_table(path, PLAIN).lazy(numbered=True).rename({LINE: "line"})
    assert numbered.collect().to_dict(as_series=False) == {
        "text": ["a\nb", "c"],
        "id": ["007", None],
        "column_3": [None, "y"],
        "id_4": ["x", None],
        "line": [4, 7],
    }
    assert pl.concat(open_table(path, PLAIN).batches())["text"].to_list() == [" a\nb ", "c"]


def test_a_lazy_frame_takes_any_query(file, blocks):
    frame = open_table(file("t.csv", "text,n\na,1\nb,2\nc,2\nd,2\n"), PLAIN).lazy()
    found = frame.filter(pl.col("n") == "2").select("text").head(2).collect()
    assert found.rows() == [("b",), ("c",)]
    assert frame.head(3).filter(pl.col("n") == "2").select(pl.len()).collect().item() == 2


@pytest.mark.parametrize("delimiter", "\t,;")
def test_triples_with_no_header(delimiter, file, tmp_path):
    triples = [("Alien", "genre", "horror"), ("Heat", "genre", "crime")]
    text = "".join(delimiter.join(triple) + "\n" for triple in triples)
    for path in (file("t.csv", text), workbook(tmp_path / "t.xlsx", A=triples)):
        assert read_graph(path, PLAIN).triples.rows() == triples


def test_the_user_says_that_there_is_no_header(file, tmp_path):
    for path in (file("t.csv", 'a\n"b, c"\n'), workbook(tmp_path / "t.xlsx", A=[["a"], ["b, c"]])):
        found = open_table(path, ReadOptions(header_line=0)).lazy().collect()
        assert found["text"].to_list() == ["a", "b, c"]
    options = ReadOptions("column_2", "column_1", header_line=0)
    found = read_examples(file("t.tsv", "my\xa0intent\ta, b\n"), options)
    assert found.rows() == [("a, b", "my intent")]


def test_the_sheet_with_queries_is_found(tmp_path):
    data = [["Report"], [], [None, "text", "n"], [None, "NA", 3.0], [], [None, "007", 1e5]]
    path = workbook(tmp_path / "t.xlsx", Notes=[["About this file"]], Data=data, Empty=[])
    assert rows(path) == [("NA", "3"), ("007", "100000")]


def test_several_sheets_ask_for_one(tmp_path):
    path = workbook(tmp_path / "t.xlsx", May=[["text"], ["a"]], June=[["text"], ["b"]])
    assert rows(path, sheet="june") == [("b",)]
    for sheet in (None, "July"):
        with pytest.raises(IntentoryError, match="--sheet: `May`, `June`"):
            rows(path, sheet=sheet)


def test_merged_labels_apply_to_all_their_rows_and_no_others(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C2", "Examples")
        sheet.write_row("B3", ["Intent", "Utterance"])
        sheet.merge_range("B4:B6", "refund")
        sheet.write_column("C4", ["a", "b", "c", "not yet labelled"])
    assert read_examples(path, PLAIN).rows() == [(text, "refund") for text in "abc"]


def test_examples_say_what_was_read(file, caplog):
    path = file("e.csv", "文本,意图\nnull,NA\n007,1e5\nb,\n,c\nd, none \n")
    with caplog.at_level(logging.INFO, "intentory"):
        found = read_examples(path, PLAIN).rows()
    assert found == [("null", "NA"), ("007", "1e5"), ("d", "none")]
    assert caplog.messages == [
        "Read e.csv (`文本` as text, `意图` as label): 3 examples, 1 skipped (no label), "
        "1 skipped (no text)."
    ]


def test_no_break_spaces_in_passages_are_spaces():
    passages = read_passages(["It is a\xa0classic", "It is a classic"], ReadOptions())
    assert passages.rows() == [("", "It is a classic")]


@pytest.mark.parametrize("reader", [read_passages, read_entities, read_tags, read_graph])
def test_records_where_a_text_belongs_are_refused(reader):
    nested = pl.Series([[{"a": 1}]])
    table = pl.DataFrame(dict.fromkeys(["text", "subject", "relation", "object"], nested))
    with pytest.raises(IntentoryError, match="holds lists or records, not text"):
        reader(table, PLAIN)


def test_the_keys_of_wide_records_keep_their_order(file):
    record = {f"key {number}": number for number in range(50)}
    assert open_table(file("a.jsonl", json.dumps(record)), PLAIN).schema.names() == list(record)


def test_exported_examples_keep_their_origin(file):
    path = file("e.csv", "text,label,origin\na,x,inferred\nb,x,Paris\nc,x,\n")
    origins = read_examples(path, PLAIN, origins=True)["origin"]
    assert origins.to_list() == ["inferred", "given", "given"]


NLU = "nlu:\n- intent: yes\n  examples: |\n    - sure\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("e.yml", NLU),
        ("e.yaml.gz", gzip.compress(NLU.encode(), mtime=0)),
        ("e.zip", dump_dialogflow([Example("sure", "yes")], "en")),
        ("e.txt", "__label__yes sure\n"),
        ("e.train", "__label__yes sure\n"),
        ("e.jsonl", '{"text": "sure", "labels": ["yes"]}\n'),
        ("e.json", '{"data": [{"text": "sure", "intent": "yes"}]}'),
    ],
)
def test_example_formats(name, content, file):
    assert read_examples(file(name, content), PLAIN).rows() == [("sure", "yes")]


def test_a_rasa_project_is_one_source_without_its_tests(file, tmp_path):
    file("data/nlu.yml", NLU)
    file("domain.yml", "intents:\n- yes\n")
    file("tests/held_out.yml", NLU.replace("sure", "of course"))
    assert each_source(tmp_path) == [tmp_path]
    assert read_examples(tmp_path, PLAIN).rows() == [("sure", "yes")]


def test_options_for_a_log_do_not_break_the_examples_beside_it(file):
    options = ReadOptions(text_column="said", where={"role": "user"}, layout="orcas")
    path = file("e.csv", "text,label\na,b\n")
    assert read_examples(path, options.beside_log()).rows() == [("a", "b")]
    with pytest.raises(IntentoryError, match="no column `said`"):
        read_examples(path, ReadOptions(text_column="said"))


def test_folders_and_patterns_become_their_files(file, tmp_path):
    wanted = [file("logs/a [1].csv", "x"), file("logs/day=2/b.tsv.gz", "x")]
    for other in ("_SUCCESS", ".a.csv", "~$a.xlsx", "README.txt", "work/intentory.json"):
        file(f"logs/{other}", "x")
    assert each_source(tmp_path / "logs") == wanted
    assert each_source([f"{tmp_path}/logs/**/*.gz", wanted[0]]) == wanted[::-1]


def test_an_unpacked_search_console_export_is_its_queries(file, tmp_path):
    queries = file("Queries.csv", "x")
    file("Pages.csv", "x")
    assert each_source(tmp_path) == [queries]


def test_partition_folders_give_columns(tmp_path):
    (folder := tmp_path / "lang=en").mkdir()
    pl.DataFrame({"text": ["a"]}).write_parquet(folder / "0.parquet")
    assert rows(folder / "0.parquet") == [("a", "en")]


def test_mistyped_paths_are_not_queries(file):
    real = str(file("a.csv", "x"))
    for paths in (["lgo.csv"], [real, "logs/b.tsv.gz"], [real, "lgos"], "lgo"):
        with pytest.raises(IntentoryError, match="There is no file"):
            each_source(paths)
    queries = ["open report.csv", "a/b", "x" * 9_000, "\0", ""]
    assert each_source(queries) == [queries]


def test_what_is_in_memory():
    assert rows(["a", None, float("nan")]) == [("a",), (None,), (None,)]
    assert rows([{"text": "a"}]) == rows({"text": ["a"]}) == [("a",)]
    with pytest.raises(IntentoryError, match="not this int"):
        rows(3)


def test_pandas():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"text": ["a", None], "count": [2, None]})
    assert rows(frame) == [("a", 2), (None, None)]
    assert rows(frame["text"]) == [("a",), (None,)]


@pytest.mark.parametrize(
    ("piped", "expected"),
    [
        ("a, b\nmessage\n", [("a, b",), ("message",)]),
        ("question, please\n", [("question, please",)]),
        ("Title\n\nquery;n\na;1\n", [("a", "1")]),
        ('{"text": "a"}\n', [("a",)]),
    ],
)
def test_standard_input_can_be_read_twice(piped, expected, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    assert rows("-") == rows("-") == expected


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["text,n\na,1\n"]).start()
    assert rows(pipe) == [("a", "1")]


def test_limit_on_expansion(file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 1_000_000)
    bomb = b"text\n" + b"a\n" * 1_000_000
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", bomb)
    as_workbook = file("t.xlsx", (tmp_path / "t.zip").read_bytes())
    for path in (file("t.csv.gz", gzip.compress(bomb)), tmp_path / "t.zip", as_workbook):
        with pytest.raises(IntentoryError, match="200 times its size"):
            rows(path)


def test_limit_on_a_line(file):
    with pytest.raises(IntentoryError, match="line 2, is longer than the limit"):
        rows(file("t.txt", "a\n" + "b" * (limits.LINE_BYTES + 1)))


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
@pytest.mark.parametrize("depth", [60, 100_000])
def test_limit_on_nesting(name, depth, file):
    with pytest.raises(IntentoryError, match="limit of 50 levels"):
        rows(file(name, '{"a": [], "b":' + "[" * depth + "]" * depth + "}"))


def test_limit_on_a_sheet(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1000000", "stray")
    with pytest.raises(IntentoryError, match="1,000,000 rows and 16,384 columns"):
        rows(path)


def test_a_missing_file_with_a_space_in_its_name_is_no_query():
    with pytest.raises(IntentoryError, match="no file no such"):
        each_source(["no such.csv"])
    assert each_source(["open report.csv", "hi"]) == [["open report.csv", "hi"]]
