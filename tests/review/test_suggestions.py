"""Answers suggest a name for the undecided cluster that they are in."""

import polars as pl
import pytest
from fakes import labelled

from intentory.reports.exports.tables import clusters_table
from intentory.review.table import STAMP
from intentory.web.review.views import overview

PARCELS = labelled("track_order")["text"].to_list()


def names(work, cluster):
    """On the page and in the table."""
    (shown,) = (row for row in overview(work.state)["clusters"] if row["cluster"] == cluster)
    return {shown["name"], clusters_table(work.state).filter(cluster=cluster)["suggested_name"][0]}


@pytest.mark.parametrize(
    ("answers", "suggested"),
    [
        (["100000_parcels"], "100000_parcels"),  # a person's name for it is not redacted
        (["parcel", "parcel", "late"], "parcel"),
        (["parcel", "late"], None),
        (["parcel", "none", "none"], None),
        (["parcel|late"], None),
        (["-"], None),
    ],
)
def test_answers_that_agree_are_the_suggested_name(work, ids, answers, suggested):
    own, other = names(work, ids[0]), names(work, ids[2])
    work.answer(dict(zip(PARCELS, answers, strict=False)))
    assert names(work, ids[0]) == ({suggested} if suggested else own)
    assert names(work, ids[2]) == other
    assert work.clusters.filter(cluster=ids[0])["status"].item() == "open"
    work.undo()
    assert names(work, ids[0]) == own


def test_a_covered_cluster_keeps_its_name(work, ids):
    own = names(work, ids[1])
    work.answer({"refund money back": "money"})
    assert names(work, ids[1]) == own


def test_a_table_of_such_names_applies_without_its_stamp(work, ids):
    probes = {PARCELS[0]: "parcel", "reset login password": "login", "store hours sunday": "hours"}
    work.answer(probes)
    table = clusters_table(work.state).filter(pl.col("covered_by").is_null()).drop(STAMP)
    work.apply(table.with_columns(intent="suggested_name"))
    assert work.state.verdicts == {ids[0]: "parcel", ids[2]: "login", ids[3]: "hours"}
