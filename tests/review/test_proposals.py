"""What an LLM's answers suggest for clusters, as a person goes on deciding."""

import polars as pl
import pytest
from fakes import ENDINGS, FakeEncoder

import intentory
from intentory.review.proposals import Findings, propose
from intentory.review.questions import labelling


@pytest.fixture
def reviewed(work, ids):
    names = {ids[0]: "track", ids[2]: "login", ids[3]: "hours"}
    members = work.state.members(names, "id", "cluster").gather_every(3).rows()
    findings = Findings("big", {id: names[cluster] for id, cluster in members}, {}, {})
    work.do(lambda state: propose(state, findings))
    return work


def suggested(work, cluster):
    return work.clusters.filter(cluster=cluster)["suggested_name"].item()


def test_suggestions_follow_renames_without_being_predicted_again(reviewed, ids, monkeypatch):
    assert suggested(reviewed, ids[0]) == "track"
    monkeypatch.setattr(labelling, "labelling_of", None)
    reviewed.rename_intent("track", "parcel")
    reviewed.merge_intents("login", into="hours")
    assert [suggested(reviewed, ids[n]) for n in (0, 2, 3)] == ["parcel", "hours", "hours"]


def test_accepting_names_no_cluster_against_a_persons_answers(reviewed, ids):
    reviewed.answer({reviewed.queries.filter(cluster=ids[0])["text"][0]: "other"})
    reviewed.accept()
    assert reviewed.clusters["intent"].to_list() == [None, None, "login", "hours"]


def test_a_cluster_that_came_after_the_review_gets_none_of_its_intents(reviewed):
    later = [f"parcel insurance cover price {word}" for word in ENDINGS]
    intentory.discover(later, reviewed.path, encoder=FakeEncoder(), clusters=5)
    (cluster,) = reviewed.queries.filter(pl.col("text").is_in(later))["cluster"].unique()
    assert suggested(reviewed, cluster) not in reviewed.intents
    reviewed.accept()
    assert reviewed.clusters.filter(cluster=cluster)["intent"].item() is None
