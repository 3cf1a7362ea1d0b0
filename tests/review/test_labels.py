"""Labels and kinds belong to queries, and intents are things of their own."""

import re

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError


def query(work, text, *columns):
    return work.queries.filter(text=text).select(columns).row(0)


def again(work, log=None, **options):
    return intentory.discover(log, work.path, encoder=FakeEncoder(), **options)


@pytest.mark.parametrize("aside", ["none", "-"])
def test_what_was_set_aside_stays_so_when_its_cluster_is_named(work, ids, aside):
    work.move("store hours sunday", to=aside)
    work.name(ids[2], aside)
    work.move("store opening hours", to=ids[2])
    work.decide({ids[2]: "login", ids[3]: "hours"})
    for text in ("store hours sunday", "store opening hours"):
        assert query(work, text, "intent", "origin") == (aside, "confirmed")
    assert not work.examples.filter(origin="confirmed")["label"].is_in(["login", "hours"]).any()


def test_an_out_of_scope_cluster_that_is_merged_labels_no_other_query(work, ids):
    work.name(ids[3], "none")
    work.merge(ids[3], into=ids[2])
    assert work.queries["intent"].drop_nulls().to_list() == ["none"] * 30
    work.name(ids[2], "login")
    assert dict(work.queries["intent"].drop_nulls().value_counts().rows()) == {
        "none": 30,
        "login": 30,
    }


def test_a_corrected_kind_outlasts_a_merge_a_split_and_a_move(work, ids):
    work.set_kind(ids[3], "small_talk")
    work.merge(ids[3], into=ids[2])
    work.split(ids[2])
    work.move("store hours sunday", to=ids[0])
    assert set(work.queries.filter(kind="small_talk")["text"]) == set(
        labelled("opening_hours")["text"]
    )


def test_an_undone_kind_is_gone_at_once_also_after_a_run(work, ids):
    work.set_kind(ids[0], "junk")
    again(work, regroup=True)
    work.undo()
    assert set(work.queries["kind"]) == {"request"}


def test_small_talk_that_is_given_an_intent_counts(work):
    again(work, pl.DataFrame({"text": ["hello"], "count": 100}))
    assert query(work, "hello", "kind") == ("small_talk",)
    work.move("hello", to="greet")
    assert work.intent_table.filter(intent="greet")["traffic", "share"].row(0) == (100, 0.25)


def test_a_removed_example_that_is_moved_is_trained_on(work):
    work.remove_example("store hours sunday")
    work.move("store hours sunday", to="hours")
    assert (
        work.examples.filter(label="hours", origin="confirmed")["text"].item()
        == "store hours sunday"
    )


def test_a_known_intent_outlasts_its_last_example(work):
    work.remove_example(labelled("refund")["text"])
    assert work.intent_table["intent", "known", "examples"].rows() == [("refund", True, 0)]
    work.rename_intent("refund", "money")
    assert set(work.queries["covered_by"]) == {"money", None}


def test_undoing_a_deletion_after_a_regroup_brings_coverage_back(work):
    before = work.queries["covered_by"]
    work.delete_intent("refund")
    assert again(work, regroup=True).queries["covered_by"].count() == 0
    work.undo()
    assert work.queries["covered_by"].equals(before)


def test_the_last_table_of_answers_stands(work):
    for name in "aba":
        table = {"text": ["login password locked"], "suggestion": "x", "intent": name}
        assert work.apply(pl.DataFrame(table)) == 1
        assert query(work, "login password locked", "intent") == (name,)


def test_an_answer_stays_an_example_when_its_log_is_replaced(work, tmp_path):
    (log := tmp_path / "log.txt").write_text("Gift card balance\nrefund money soon\n")
    again(work, log).answer({"gift card balance": "gift"})
    log.write_text("refund money soon\nparcel lost\n")
    assert again(work, log, replace=True).queries.filter(key="gift card balance").is_empty()
    assert work.examples.filter(label="gift")["text"].to_list() == ["Gift card balance"]


def test_the_report_names_an_intent_once_and_adds_only_what_has_none(work, ids):
    work.name(ids[0], "track")
    work.answer({"reset login password": "login", "store hours sunday": "login"})
    lead = (work.path / "report.html").read_text("utf-8").partition("</header>")[0]
    assert lead.count("<bdi>login</bdi>") == 1
    assert re.findall(r"<bdi>([\d.]+)%</bdi>", lead)[1:] == ["41.0", "29.0"]  # beside 30 known


def test_intents_are_exported_with_their_descriptions(work, ids, tmp_path):
    work.name(ids[0], "track")
    work.describe_intent("track", "Where a parcel is")
    work.rename_intent("track", "parcel")
    work.answer({"reset login password": "parcel|refund"})  # its traffic is 2
    intentory.export(work, "intents", tmp_path / "intents.csv")
    table = pl.read_csv(tmp_path / "intents.csv")
    assert table.columns == [
        *("intent", "description", "known", "traffic", "share", "queries", "examples"),
        *("failed", "failure_rate"),
    ]
    assert table["intent", "description", "known", "traffic", "queries"].rows() == [
        ("parcel", "Where a parcel is", False, 121, 31),
        ("refund", None, True, 91, 31),
    ]


def test_an_old_table_cannot_name_a_cluster_that_has_become_another(work, ids, tmp_path):
    intentory.export(work, "clusters", tmp_path / "clusters.csv")
    (merged,) = again(work, clusters=2).clusters.filter(queries=90)["cluster"]
    table = pl.read_csv(tmp_path / "clusters.csv").filter(cluster=merged)
    with pytest.raises(IntentoryError, match="mostly other queries"):
        work.apply(table.with_columns(intent=pl.lit("x")))


def test_a_moved_query_that_returns_elsewhere_does_not_follow_that_cluster(work, ids):
    again(work, [text := "refund money back soon"]).move(text, to=ids[3])
    intentory.remove_log(work, 2, encoder=FakeEncoder())
    again(work, [text]).name(ids[1], "refund")
    assert query(work, text, "cluster", "origin") == (ids[1], "inferred")


def test_what_was_set_aside_stays_so_in_a_named_cluster(work, ids):
    work.decide({ids[0]: "track", ids[3]: "-"})
    work.merge(ids[3], into=ids[0])
    assert work.intent_table.filter(intent="track")["queries"].item() == 30


def test_a_new_name_for_an_intents_only_cluster_renames_the_intent(work, ids):
    work.name(ids[0], "trak")
    work.describe_intent("trak", "Where a parcel is")
    work.name(ids[0], "track")
    assert work.intent_table["intent", "description"].rows() == [
        ("track", "Where a parcel is"),
        ("refund", None),
    ]


def test_a_named_intent_that_becomes_known_takes_the_files_spelling(work, ids):
    work.name(ids[3], "Opening_Hours")
    assert again(work, known=labelled("opening_hours", "refund")).intents == [
        "opening_hours",
        "refund",
    ]


def test_undoing_a_deletion_labels_no_query_that_a_run_has_put_beside_its_own(work, ids):
    work.name(ids[3], "hours")
    work.delete_intent("hours")
    again(work, clusters=2).undo()
    assert work.intent_table.filter(intent="hours")["queries"].item() == 30
