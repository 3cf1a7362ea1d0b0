"""Discovery with the real `small` encoder, on model-written queries."""

from itertools import product
from pathlib import Path

import polars as pl
import pytest
from sklearn.metrics import homogeneity_score, normalized_mutual_info_score

import intentory
from intentory.encoder import open_encoder

SAMPLE = Path(__file__).parents[2] / "sample/log.csv"
OPPOSITES = [
    (["turn on", "enable"], ["turn off", "disable"], ["notifications", "alerts", "reminders"]),
    (["lock", "freeze"], ["unlock", "unfreeze"], ["my card", "the debit card", "my visa card"]),
    (["raise", "increase"], ["lower", "reduce"], ["my limit", "the daily limit", "the card limit"]),
]
OPENINGS = ["i want to", "can you", "how do i", "i need to", "is it possible to"]


@pytest.fixture(scope="module")
def small():
    return open_encoder("small")


def test_the_samples_clusters_follow_the_pages_that_people_click(tmp_path, small):
    """The clicks are withheld, and serve as labels. Some go astray, so 1 is out of reach."""
    log = (
        pl.read_csv(SAMPLE).drop_nulls("url").group_by(text="query").agg(pl.col("url").mode().min())
    )
    work = intentory.discover(sorted(log["text"]), tmp_path / "work", encoder=small)
    both = log.join(work.queries, on="text")
    assert normalized_mutual_info_score(both["url"], both["cluster"]) > 0.6


def test_clicks_join_the_wordings_of_the_samples_fourteen_intents(tmp_path, small):
    clusters = intentory.discover(SAMPLE, tmp_path / "work", encoder=small).state.clusters
    assert 12 <= len(clusters.filter(kind="request")) <= 18
    assert {"cancel_order", "reset_password"} <= set(clusters["suggested_name"])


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
