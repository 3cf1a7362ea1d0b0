"""From a workspace's decisions to examples, a model and Turtle. The queries are model-written."""

from itertools import product

import polars as pl
import pytest
from fakes import ENDINGS, FakeEncoder, labelled
from pyoxigraph import RdfFormat, parse

import intentory
from intentory import IntentoryError
from intentory.knowledge.extension import missing_labels
from intentory.review.examples import examples_of

PRODUCTS = ["rain jacket", "yoga mat"]


def discover(folder, log, **settings):
    return intentory.discover(log, folder, encoder=FakeEncoder(), **settings)


def name(work, words, intent):
    """Accept every cluster that has a query with these words."""
    clusters = work.queries.filter(pl.col("text").str.contains(words))["cluster"]
    work.decide(dict.fromkeys(clusters, intent))


@pytest.fixture
def work(tmp_path):
    log = labelled("refund", "password", "opening_hours")["text"].to_list()
    return discover(tmp_path / "work", log, known=labelled("track_order"), clusters=4)


def labels_by_origin(examples):
    return set(examples["origin", "label"].rows())


def test_only_accepted_clusters_are_added(work):
    assert labels_by_origin(examples_of(work.state)) == {("given", "track_order")}
    name(work, "refund", "refund")
    name(work, "password", "-")
    name(work, "hours", "none")
    assert labels_by_origin(examples_of(work.state)) == {
        ("given", "track_order"),
        ("inferred", "refund"),
        ("inferred", "none"),
    }


def test_the_added_queries_are_capped_and_varied(work):
    name(work, "refund", "refund")
    added = examples_of(work.state, 15).filter(origin="inferred")["text"]
    assert len(added) == 15
    assert {text.split()[0] for text in added} == {"refund", "want", "claim"}
    assert examples_of(work.state, 0).filter(origin="inferred").is_empty()


def test_a_moved_query_outranks_a_known_example_and_the_cap(tmp_path):
    known = labelled("track_order", "refund")
    work = discover(tmp_path / "work", labelled()["text"].to_list(), known=known)
    work.move("parcel delivery late", to="refund")
    rows = examples_of(work.state, 0).filter(text="parcel delivery late")
    assert rows["label", "origin"].rows() == [("refund", "confirmed")]


def test_labels_are_completed_both_ways():
    known = [(f"genre films {end}", ("genre",)) for end in ENDINGS]
    known += [(f"films with actor {end}", ("cast",)) for end in ENDINGS]
    known += [("genre films rated pg", ("genre",))]
    clustered = [(f"is it rated pg {end}", ("age",)) for end in ENDINGS]
    clustered += [("actor rated pg", ("age",)), ("is it long", ())]
    to_known, to_clustered = missing_labels(known, clustered)
    assert to_known == [()] * 20 + [("age",)]
    assert ["cast" in labels for labels in to_clustered] == [False] * 10 + [True, False]


@pytest.mark.parametrize(("several", "labels"), [(True, ["refund|password"]), (False, [])])
def test_a_query_keeps_both_labels_only_where_intents_combine(tmp_path, several, labels):
    known = labelled("track_order", "password").to_dicts()
    known += [{"text": "parcel login", "label": "track_order|password"}] * several
    both = "claim refund money back refund money login password"
    log = [*labelled("refund")["text"], both]
    work = discover(tmp_path / "work", log, known=pl.DataFrame(known), clusters=3)
    name(work, "refund", "refund")
    assert examples_of(work.state).filter(text=both)["label"].to_list() == labels


def test_a_known_example_in_a_new_cluster_gets_its_name_too(tmp_path):
    log = labelled("refund")["text"]
    known = labelled("password").to_dicts() + [{"text": t, "label": "money|shop"} for t in log]
    work = discover(tmp_path / "work", log.to_list(), known=pl.DataFrame(known))
    name(work, "refund", "refund")
    rows = examples_of(work.state).filter(text="claim refund money")
    assert rows["label", "origin"].rows() == [("money|shop|refund", "inferred")]


def test_workspaces_files_and_frames_mix_and_entities_come_along(tmp_path):
    sources = [labelled("password")]
    for good in PRODUCTS:
        log = [f"{good} reviews {end}" for end in ENDINGS]
        sources.append(discover(tmp_path / good, log, known=labelled("refund"), entities=[good]))
    labelled("opening_hours").write_csv(tmp_path / "more.csv")
    model = intentory.train([*sources, tmp_path / "more.csv"], method="fast")
    (answer,) = model.predict(["claim refund money for Yoga  Mat, rain jacket"])
    assert model.intents == ["opening_hours", "password", "refund"]
    assert answer.intents == ("refund",)
    assert [(e.start, e.value) for e in answer.entities] == [(23, "Yoga  Mat"), (34, "rain jacket")]


def test_a_workspace_with_nothing_named_cannot_be_trained_on(tmp_path):
    with pytest.raises(IntentoryError, match="name some clusters"):
        intentory.train(discover(tmp_path / "work", labelled()["text"].to_list()))


def test_the_command_trains_boost_and_keeps_its_input(run_here, work, tmp_path):
    name(work, "refund", "refund")
    with pytest.raises(IntentoryError, match="is the input"):
        run_here("train", "work", "-o", "work")
    done = run_here("train", "work", "--method", "boost", "--per-intent", 12, "-o", "model")
    assert "12 inferred" in done.stderr
    assert intentory.load(tmp_path / "model").predict(["refund money"])[0].best_guess == "refund"


def test_new_intents_are_exported_as_masked_turtle(tmp_path):
    log = [f'{good} reviews "{end}" 0123456789' for good, end in product(PRODUCTS, ENDINGS)]
    entities = pl.DataFrame({"name": PRODUCTS, "type": "sports good"})
    work = discover(tmp_path / "work", log * 2, known=labelled("refund"), entities=entities)
    with pytest.raises(IntentoryError, match="no new intents"):
        intentory.export(work, "rdf", tmp_path / "new.ttl")
    name(work, "reviews", "read 评论")
    intentory.export(work, "rdf", tmp_path / "new.ttl")
    facts = {
        (each.predicate.value.split("#")[-1], each.object.value)
        for each in parse(path=tmp_path / "new.ttl", format=RdfFormat.TURTLE)
    }
    assert facts >= {
        ("label", "read 评论"),
        ("domain", "urn:intentory:type:sports%20good"),
        ("urn:intentory:traffic", "40"),
    }
    examples = [value for predicate, value in facts if predicate == "example"]
    assert examples
    assert all(text.endswith('" <number>') for text in examples)
