"""Discover, decide, train, predict; and the same again a week later."""

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError


def texts(*intents):
    return labelled(*intents)["text"].to_list()


def cluster_of(work, text):
    return work.queries.filter(text=text)["cluster"].item()


def test_the_loop_from_the_command_line(tmp_path, run, tiny_encoder):
    labelled().select(query="text").write_csv(tmp_path / "log.csv")
    labelled("refund").write_csv(tmp_path / "known.csv")
    options = "--known", "known.csv", "--clusters", 4, "--encoder", tiny_encoder
    said = run("discover", "log.csv", "-o", "work", *options).stdout
    assert "intentory review work" in said
    assert (tmp_path / "work/report.html").is_file()

    run("export", "work", "--format", "clusters", "-o", "clusters.csv")
    clusters = pl.read_csv(tmp_path / "clusters.csv")
    assert clusters["covered_by"].drop_nulls().to_list() == ["refund"]
    name = pl.when(pl.col("top_terms").str.contains("password")).then(pl.lit("log_in"))
    clusters.with_columns(intent=name).write_csv(tmp_path / "decisions.csv")
    run("review", "work", "--apply", "decisions.csv")
    run("train", "work", "-o", "work/model")
    run(
        "predict", "work/model", "-", "-o", "out.csv", stdin="forgot login password\nrefund money\n"
    )
    assert pl.read_csv(tmp_path / "out.csv")["best_guess"].to_list() == ["log_in", "refund"]


def test_a_later_log_keeps_ids_and_decisions_and_encodes_only_what_is_new(tmp_path, encoder):
    first = texts("refund", "password", "track_order")
    work = intentory.discover(first, tmp_path, encoder=encoder, clusters=3)
    work.name(cluster_of(work, "refund money back"), "refund")
    before, encoder.seen = work.queries.select("text", "cluster", "intent"), []

    work = intentory.discover(texts("opening_hours", "refund"), tmp_path, encoder=encoder)
    assert work.queries.select(before.columns).head(len(before)).equals(before)
    assert cluster_of(work, "store opening hours") not in before["cluster"]
    assert not set(encoder.seen) & set(first)
    assert work.clusters.filter(intent="refund").select("traffic", "added").row(0) == (60, 30)


def test_regrouping_spares_decided_clusters_and_never_reuses_an_id(tmp_path, encoder):
    work = intentory.discover(texts(), tmp_path, encoder=encoder, clusters=4)
    kept, old = cluster_of(work, "refund money back"), set(work.clusters["cluster"])
    work.name(kept, "refund")
    work = intentory.discover(None, tmp_path, encoder=encoder, clusters=7)
    assert len(work.clusters) == 7
    assert kept in work.clusters["cluster"] and min(set(work.clusters["cluster"]) - old) > max(old)
    assert work.clusters.filter(intent="refund")["queries"].item() == 30


def test_a_decision_made_during_a_run_is_kept(tmp_path, encoder):
    work = intentory.discover(texts(), tmp_path, encoder=encoder, clusters=4)

    class Interrupted(FakeEncoder):
        def encode(self, batch):
            if "one more query" in batch:
                work.name(cluster_of(work, "refund money back"), "refund")
            return super().encode(batch)

    after = intentory.discover(["one more query"], tmp_path, encoder=Interrupted(), clusters=7)
    assert set(after.queries.filter(intent="refund")["text"]) == set(texts("refund"))


def test_known_examples_given_again_replace_their_earlier_copy(tmp_path, encoder):
    known = tmp_path / "known.csv"
    for intent in ("refund", "password"):
        labelled(intent).write_csv(known)
        work = intentory.discover(texts(), tmp_path / "work", known=known, encoder=encoder)
    assert set(work.clusters["covered_by"].drop_nulls()) == {"password"}


@pytest.mark.parametrize("method", ["joint", "cim"])
def test_one_thread_or_two_give_the_same_export(tmp_path, run, tiny_encoder, method):
    labelled().write_csv(tmp_path / "log.csv")
    for threads in "12":
        names = "INTENTORY_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"
        options = "--method", method, "--encoder", tiny_encoder, "--seed", 3
        run("discover", "log.csv", "-o", threads, *options, env=dict.fromkeys(names, threads))
        intentory.export(
            intentory.Workspace(tmp_path / threads), "queries", tmp_path / f"{threads}.csv"
        )
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()


def test_a_folder_of_another_kind_is_left_alone(tmp_path):
    model = intentory.train(labelled(), method="fast")
    model.save(tmp_path / "model")
    with pytest.raises(IntentoryError, match="is a model, not a workspace"):
        intentory.discover(texts(), tmp_path / "model", method="cim")
    with pytest.raises(IntentoryError, match="left alone"):
        model.save(tmp_path)
    assert intentory.load(tmp_path / "model").intents == model.intents
