"""Discovery with the real `small` encoder, on model-written queries."""

from itertools import product
from pathlib import Path

import polars as pl
import pytest
from sklearn.metrics import homogeneity_score, normalized_mutual_info_score

import intentory
from intentory.encoder import open_encoder

SAMPLE = Path(__file__).parents[2] / "sample"
OPPOSITES = [
    (["turn on", "enable"], ["turn off", "disable"], ["notifications", "alerts", "reminders"]),
    (["lock", "freeze"], ["unlock", "unfreeze"], ["my card", "the debit card", "my visa card"]),
    (["raise", "increase"], ["lower", "reduce"], ["my limit", "the daily limit", "the card limit"]),
]
OPENINGS = ["i want to", "can you", "how do i", "i need to", "is it possible to"]


@pytest.fixture(scope="module")
def small():
    return open_encoder("small")


@pytest.mark.parametrize("columns", [["query"], ["query", "url", "count"]])
def test_the_samples_fourteen_intents_are_found_and_named(tmp_path, small, columns):
    log = pl.read_csv(SAMPLE / "log.csv").select(columns)
    work = intentory.discover(log, tmp_path / "work", encoder=small)
    labels = pl.read_csv(SAMPLE / "answers.csv").select("text", label="intent")
    both = labels.filter(pl.col("label") != "none").join(work.queries, on="text")
    assert normalized_mutual_info_score(both["label"], both["cluster"]) > 0.85
    assert 12 <= both["cluster"].n_unique() <= (20 if "url" in columns else 23)
    assert {"cancel_order", "discount_code"} <= set(work.clusters["suggested_name"])


def test_opposites_are_different_intents(tmp_path, small):
    rows = [
        (f"{opening} {verb} {thing}", verbs[0])
        for *sides, things in OPPOSITES
        for verbs in sides
        for opening, verb, thing in product(OPENINGS, verbs, things)
    ]
    log = pl.DataFrame(rows, ["text", "label"], orient="row")
    work = intentory.discover(log["text"].to_list(), tmp_path / "work", encoder=small)
    both = log.join(work.queries, on="text")
    assert homogeneity_score(both["label"], both["cluster"]) > 0.97
