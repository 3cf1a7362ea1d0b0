import json

import polars as pl
import pytest
from fakes import labelled

from intentory.classifier.training.fit import Recipe, fit_model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    fit_model(*(column.to_list() for column in labelled()), Recipe("fast")).save(folder)
    return folder


def test_texts_print_as_a_table_of_one_line_each(run, model):
    texts = ["--text", "forgot\tthe\npassword\x1b", "--text", "qzxv"]
    header, *rows = run("predict", model, *texts, "--explain").stdout.splitlines()
    first, second = (dict(zip(header.split("\t"), row.split("\t"), strict=True)) for row in rows)
    assert (first["text"], first["intent"]) == ("forgot the password ", "password")
    assert "forgot (+" in first["why"]
    assert second["intent"] == "none" and float(second["confidence"]) < float(first["confidence"])


def test_texts_print_as_json(run_here, model):
    line = json.loads(run_here("predict", model, "--text", "a refund", "--json").stdout)
    assert line["intents"] == ["refund"] and line["ranking"]["refund"] == line["confidence"]


def test_texts_go_to_the_output_file(run_here, model, tmp_path):
    run_here(
        "predict", model, "--text=a refund", "--text", "", "--threshold=1", "-o", "out.parquet"
    )
    written = pl.read_parquet(tmp_path / "out.parquet")
    assert written["intent"].to_list() == ["none", "none"] and written["best_guess"][0] == "refund"


def test_either_files_or_texts(run, model):
    assert "either files or --text" in run("predict", model, status=2).stderr
