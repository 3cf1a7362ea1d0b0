from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

import intentory
from intentory.discovery.fitting.contact_details import parted_by_detail

BOTH = ["change my address"] * 12 + ["change my email address"] * 12 + ["i have a new inbox"]
VARIED = [
    f"{verb} {whose} {detail}"
    for verb in ("change", "update", "correct", "replace")
    for whose in ("my", "our", "the")
    for detail in ("address", "email", "order")
]
KNOWN = pl.DataFrame({"text": VARIED[::3], "label": "contact"})


def parted(texts, divisible=True):
    points = np.array([[1, "mail" in text or "inbox" in text] for text in texts], np.float32)
    clusters = np.zeros(len(texts), int)
    return parted_by_detail(clusters, points, texts, np.full(len(texts), divisible))


def test_different_contact_details_get_a_cluster_each():
    assert parted(BOTH).tolist() == [0] * 12 + [1] * 13


def test_a_cluster_that_must_stay_whole_and_a_few_mentions_part_nothing():
    assert not parted(BOTH, divisible=False).any()
    assert not parted(BOTH[:15]).any()


@pytest.mark.parametrize(
    ("settings", "wanted"), [({}, 3), ({"clusters": 2}, 2), ({"known": KNOWN}, 2)]
)
def test_a_given_number_and_a_known_intent_part_nothing(tmp_path, settings, wanted):
    alike = SimpleNamespace(encode=lambda texts: np.eye(2)[[int("order" in t) for t in texts]])
    work = intentory.discover(VARIED, tmp_path / "work", encoder=alike, **settings)
    assert len(work.clusters) == wanted
