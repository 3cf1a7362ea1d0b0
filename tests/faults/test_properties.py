"""Seeded, so that a run in CI is the same every time."""

import gzip
import io
import os
import zipfile
from contextlib import suppress

import polars as pl
import pytest
from fakes import FakeEncoder, labelled
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import intentory
from intentory import IntentoryError, ReadOptions
from intentory.formats.bots.bot import Example
from intentory.formats.bots.dialogflow import dump_dialogflow
from intentory.formats.examples import read_examples
from intentory.formats.logs import read_log
from intentory.formats.tables.opening import open_table
from intentory.formats.writing import write_table
from intentory.text.key import query_key
from intentory.text.normalize import normalize
from intentory.text.redaction import redact_all

PLAIN = ReadOptions()


def seeded(examples):
    scale = int(os.environ.get("MORE_EXAMPLES", "1"))
    return settings(
        max_examples=examples * scale,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


AWKWARD = [
    *"\"',;\t\n =+-@|\\<>&_[](){}#:/0aé退🙂\x01\u2028",
    "x000D_",
    "NA",
    "<r>",
    "</r>",
    "text",
]
awkward = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6).map("".join)
filled = awkward.filter(str.strip)


@seeded(400)
@given(st.text() | awkward | st.text("一二两三十百千万亿零点〇０1 .,第年個臺ßİǅ¨"))
def test_normalising_twice_changes_nothing(text):
    assert query_key(query_key(text)) == query_key(text)
    assert normalize(normalize(text)) == normalize(text)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"])
@seeded(40)
@given(st.lists(st.tuples(filled, filled), min_size=1, max_size=5))
def test_tables_read_back(tmp_path, suffix, rows):
    write_table(
        pl.DataFrame(rows, ["text", "label"], orient="row"), path := tmp_path / f"t{suffix}"
    )
    if suffix == ".tsv":  # the one stated exception
        rows = [tuple(c.replace("\t", " ") for c in r) if "\n" in "".join(r) else r for r in rows]
    assert pl.concat(open_table(path, PLAIN).batches()).rows() == rows


@pytest.mark.parametrize(
    ("format", "name"),
    [("examples", "e.csv"), ("rasa", "e.yml"), ("dialogflow", "e.zip"), ("fasttext", "e.txt")],
)
@seeded(6)
@given(st.lists(filled, min_size=1, max_size=4, unique_by=query_key), filled)
def test_exports_read_back_or_are_refused(tmp_path_factory, format, name, texts, label):
    folder = tmp_path_factory.mktemp("export")
    known = pl.DataFrame({"text": texts, "label": f"a{label}z".replace("|", "")})
    work = intentory.discover(["a query", "another"], folder / "work", method="cim", known=known)
    try:
        intentory.export(work, format, folder / name, everything=format != "examples")
    except IntentoryError:
        assert not (folder / name).exists()
        return
    found = {(query_key(text), label) for text, label in read_examples(folder / name, PLAIN).rows()}
    shown = redact_all(texts, work.state.snapshot.corpus)  # random letters are no ordinary words
    assert found == {(query_key(text), known["label"][0]) for text in shown}


@pytest.mark.parametrize("method", ["joint", "cim"])
def test_row_order_does_not_change_clusters(method, tmp_path):
    log = labelled().select("text", url=pl.format("{}.example.com", "label"), count=pl.lit(2))
    log = pl.concat([log, log[::7].with_columns(url=pl.lit("other.example.org"))])
    groupings = []
    for seed in range(3):
        known, rows = (
            table.sample(fraction=1, shuffle=True, seed=seed) for table in (labelled()[:40:3], log)
        )
        encoder = FakeEncoder() if method == "joint" else None
        work = intentory.discover(
            rows, tmp_path / str(seed), known=known, method=method, encoder=encoder
        )
        groupings.append(sorted(work.queries.select("text", "cluster", "covered_by").rows()))
    assert groupings[0] == groupings[1] == groupings[2]


def _samples():
    table = pl.DataFrame(
        {"text": ["a, b", 'c\n"d"'], "label": "x", "url": "a.com", "count": 12, "date": "3/15/24"}
    )
    table.write_parquet(parquet := io.BytesIO())
    table.write_excel(workbook := io.BytesIO())
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("Queries.csv", table.write_csv())
    return {
        "t.csv": table.write_csv().encode(),
        "t.tsv": table.write_csv(separator="\t").encode(),
        "t.txt": b"__label__a one\n__label__b two\n",
        "t.jsonl": table.write_ndjson().encode(),
        "t.json": table.write_json().encode(),
        "api.json": b'{"rows": [{"keys": ["a", "http://a.com"], "clicks": 1.0}, {"keys": []}]}',
        "t.yml": b"nlu:\n- intent: a\n  examples: |\n    - one [two](x)\n",
        "t.csv.gz": gzip.compress(table.write_csv().encode(), mtime=0),
        "t.parquet": parquet.getvalue(),
        "t.xlsx": workbook.getvalue(),
        "t.zip": packed.getvalue(),
        "agent.zip": dump_dialogflow([Example("one", "a")], "en"),
    }


SAMPLES = _samples()
pieces = st.sampled_from([*AWKWARD, "\r", "\0", "null", "[]", "{}", "1e99", "*", "^$"]).map(
    str.encode
)
edits = st.lists(
    st.tuples(st.integers(0, 9_999), st.integers(0, 9), pieces | st.binary(max_size=3))
)


@pytest.mark.parametrize("name", SAMPLES)
@seeded(25)
@given(edits)
def test_no_reader_raises_anything_but_our_error(tmp_path, name, changes):
    content = bytearray(SAMPLES[name])
    for place, length, piece in changes:
        start = place % (len(content) + 1)
        content[start : start + length] = piece
    (path := tmp_path / name).write_bytes(content)
    with suppress(IntentoryError):
        assert read_log(path, PLAIN).rows.collect()["count"].null_count() == 0
    with suppress(IntentoryError):
        assert read_examples(path, PLAIN).null_count().row(0) == (0, 0)
