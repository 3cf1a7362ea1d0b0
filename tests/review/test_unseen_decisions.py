"""No decision is made for a person: not by an old or foreign table, nor about later queries."""

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError


def exported(work, path):
    intentory.export(work, "clusters", path, force=True)
    return pl.read_csv(path, infer_schema=False)


def edited(table, cluster, intent):
    mine = pl.col("cluster") == str(cluster)
    return table.with_columns(intent=pl.when(mine).then(pl.lit(intent)).otherwise("intent"))


def test_a_table_from_another_workspace_is_refused(work, ids, tmp_path):
    other = intentory.discover(
        labelled("password", "opening_hours")["text"].to_list(),
        tmp_path / "other",
        encoder=FakeEncoder(),
    )
    table = exported(other, tmp_path / "other.csv").with_columns(intent=pl.lit("x"))
    for given in (table, table.drop("exported_from")):
        with pytest.raises(IntentoryError, match="another workspace"):
            work.apply(given)
    assert work.history.is_empty()


def test_an_old_table_applies_only_what_was_edited(work, ids, tmp_path):
    work.name(ids[0], "first")
    table = exported(work, tmp_path / "clusters.csv")
    work.name(ids[0], "second")
    intentory.discover(["refund money soon"], work.path, encoder=FakeEncoder())
    assert work.apply(edited(table, ids[2], "login")) == 1
    assert work.state.verdicts == {ids[0]: "second", ids[2]: "login"}
    with pytest.raises(IntentoryError, match=r"'third' here, but has become 'second' since"):
        work.apply(edited(table, ids[0], "third"))
    assert work.apply(edited(table, ids[0], "second")) == 0


def test_a_later_query_is_an_example_only_through_a_later_decision(work, ids, tmp_path):
    later = [f"parcel delivery {word}" for word in ("track", "where", "my", "is", "track late")]
    table = exported(work, tmp_path / "clusters.csv")
    intentory.discover(later, work.path, encoder=FakeEncoder())
    work.apply(edited(table, ids[0], "track"))  # the table did not show them
    assert set(work.queries.filter(pl.col("text").is_in(later))["intent"]) == {"track"}
    work.rename_intent("track", "parcel")
    assert not set(later) & set(work.examples["text"]) and work.state.unreviewed(ids[0]) == 5
    work.name(ids[0], "parcel")
    assert set(later) & set(work.examples["text"])
    work.undo()
    assert not set(later) & set(work.examples["text"])


def test_junk_that_is_named_none_is_trained_on(tmp_path):
    junk = ["asdfgh", "qwerqwer", "???", "zxcvb zxcv"]
    work = intentory.discover([*labelled()["text"], *junk], tmp_path, encoder=FakeEncoder())
    work.name(work.queries.filter(text="asdfgh")["cluster"].item(), "none")
    assert {"asdfgh", "qwerqwer"} <= set(work.examples.filter(label="none")["text"])
