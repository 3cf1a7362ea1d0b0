"""Two systems on one log, and the gain that a judged sample shows."""

import json
import shlex

import numpy as np
import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory import IntentoryError, ReadOptions
from intentory.evaluation.judging import gain_of, with_design

LOG = pl.DataFrame(
    [
        ("i want my refund money back", 6, "refund"),
        ("my login password is locked", 3, "password"),
        ("so i forgot my login password, mail a.b@example.com", 1, "password"),
        ("reset login password", 10, "password"),  # which the new model is trained on
    ],
    ["text", "count", "truth"],
    orient="row",
)


@pytest.fixture(scope="module")
def models():
    old = intentory.train(labelled("refund", "track_order"), method="fast")
    return old, intentory.train(labelled("refund", "track_order", "password"), method="fast")


def test_without_labels_it_says_what_changes(models):
    result = intentory.compare(*models, LOG)
    assert (result.fallback_before, result.fallback_after, result.changed) == (0.7, 0, 0.7)
    assert result.new_intents.select("intent", "traffic", "taken_from").rows() == [
        ("password", 14, [{"old": "none", "traffic": 14}])
    ]
    assert set(result.sample["text"]) == set(LOG["text"][1:3]) and result.gain is None


def test_a_live_bots_table_may_answer_one_text_in_two_ways(models, caplog):
    live = LOG[[0, 0, 1]].select("text", count=pl.Series([2, 1, 1]))
    live = live.with_columns(intent=pl.Series(["refund", "nlu_fallback", "refund"]))
    result = intentory.compare(
        live, models[1], LOG, judged=dict(LOG[:2].select("text", "truth").rows())
    )
    assert "lack 11 of the log's 20" in caplog.text
    assert result.fallback_before == pytest.approx(2 / 9)
    assert result.gain_interval == pytest.approx((5 / 9, 5 / 9))


def test_a_sample_for_other_models_or_another_log_is_refused(models):
    with pytest.raises(IntentoryError, match="The log lacks 1"):
        intentory.compare(*models, LOG, judged={"something else": "refund"})
    with pytest.raises(IntentoryError, match="one answer from both"):
        intentory.compare(*models, LOG, judged={LOG["text"][0]: "refund"})


def test_judged_names_are_checked(models, caplog):
    text = LOG["text"][1]
    assert intentory.compare(*models, LOG, judged={text: "Pass word"}).gain > 0
    assert intentory.compare(*models, LOG, judged={text: "pasword"}).gain == 0
    assert "Neither model has 'pasword'" in caplog.text
    twice = pl.DataFrame({"text": [text, text], "intent": ["password", "none"]})
    with pytest.raises(IntentoryError, match="'none' here and 'password' above"):
        intentory.compare(*models, LOG, judged=twice)


def test_the_command_draws_scores_and_reports(models, tmp_path, run):
    models[0].save(tmp_path / "old")
    models[1].save(tmp_path / "new")
    LOG[:3].write_csv(tmp_path / "log.csv")
    arguments = "compare", "old", "new", "log.csv"
    assert "40.0% before, 0.0% now" in run(*arguments, "-o", "sample.csv").stdout
    sample = pl.read_csv(tmp_path / "sample.csv")
    assert sample.columns == ["text", "old", "new", "intent"]
    assert "--force" in run(*arguments, "-o", "sample.csv", status=2).stderr
    truth = pl.when(pl.col("text").str.contains("locked")).then(pl.lit("Password")).otherwise("old")
    sample.with_columns(intent=truth).write_csv(tmp_path / "sample.csv")
    said = run(*arguments, "--judged", "sample.csv", "--json", "--report", "gain.html").stdout
    assert json.loads(said)["gain"] == pytest.approx(0.2)
    page = (tmp_path / "gain.html").read_text("utf-8")
    assert "The new model is better" in page and "a.b@example" not in page + said


def test_the_interval_holds_the_truth_about_nineteen_times_in_twenty():
    random, held, widths = np.random.default_rng(1_000), 0, []
    counts = np.minimum(random.zipf(2, 1_000), 300)
    change = random.choice([1, -1, 0], 1_000, p=[0.6, 0.2, 0.2])
    truth = np.array(["other", "new", "old"])[change]
    rows = pl.DataFrame({"key": range(1_000), "count": counts, "truth": truth})
    rows = rows.with_columns(old=pl.lit("old"), new=pl.lit("new"), trained=False)
    for seed in range(200):
        design = with_design(rows, seed).with_columns(intent=pl.when("drawn").then("truth"))
        assert 149 <= design["drawn"].sum() <= 150
        gain = gain_of(design, counts.sum())
        held += gain.low <= counts @ change / counts.sum() <= gain.high
        widths.append(gain.high - gain.low)
    assert held >= 184 and max(widths) < 0.3


def test_the_next_command_reads_the_log_in_the_same_way(models, tmp_path, run):
    models[0].save(tmp_path / "old")
    models[1].save(tmp_path / "new")
    log = LOG.rename({"text": "what was said"}).with_columns(site=pl.Series(["a", "a", "b", "a"]))
    log.write_csv(tmp_path / "log.csv")
    options = "--where", "site!=b", "--text-column", "what was said", "--quotes", "--seed", 3
    said = run("compare", "old", "new", "log.csv", *options, "-o", "sample.csv").stdout
    sample = pl.read_csv(tmp_path / "sample.csv")
    sample.with_columns(intent=pl.lit("password")).write_csv(tmp_path / "sample.csv")
    _, *arguments = shlex.split(said.splitlines()[-1])
    result = json.loads(run(*arguments, "--json").stdout)
    assert (result["traffic"], result["judged"]) == (19, 1)


def test_the_count_column_holds_for_the_old_answers_too(models, tmp_path):
    live = LOG[[0, 0]].select("text", n=pl.Series([3, 1]), intent=pl.Series(["refund", "none"]))
    live.write_csv(file := tmp_path / "live.csv")
    result = intentory.compare(file, models[1], file, options=ReadOptions(count_column="n"))
    assert result.fallback_before == 0.25
    live.with_columns(volume=pl.lit("loud")).write_csv(file)
    result = intentory.compare(file, models[1], file, options=ReadOptions(count_column="none"))
    assert result.fallback_before == 0.5


def test_old_answers_with_the_logs_name_keep_their_own_encoding(models, tmp_path):
    (tmp_path / "old").mkdir()
    LOG.select("text", intent=pl.lit("refund")).write_csv(old := tmp_path / "old/log.csv")
    (tmp_path / "log.csv").write_text(LOG.write_csv(), "utf-16")
    options = ReadOptions(encoding="utf-16")
    assert intentory.compare(old, models[1], tmp_path / "log.csv", options=options).traffic == 20


def test_models_with_one_encoder_encode_the_log_once(encoder):
    old = intentory.train(labelled("refund", "track_order"), encoder=encoder)
    new = intentory.train(labelled(), encoder=encoder)
    encoder.seen.clear()
    result = intentory.compare(old, new, LOG)
    assert encoder.seen.count("i want my refund money back") == 1
    live = LOG.select("text", intent=pl.Series(old.answers(LOG["text"]).intent))
    assert len(result.sample) and result.sample.equals(intentory.compare(live, new, LOG).sample)
