"""Two systems on one log, and the gain that a judged sample shows."""

import json
import shlex

import numpy as np
import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory import IntentoryError, ReadOptions
from intentory.evaluation.judging import Judgement, in_sample_order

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


def test_the_command_draws_scores_and_reports(models, tmp_path, run_here):
    models[0].save(tmp_path / "old")
    models[1].save(tmp_path / "new")
    LOG[:3].write_csv(tmp_path / "log.csv")
    arguments = "compare", "old", "new", "log.csv"
    assert "40.0% before, 0.0% now" in run_here(*arguments, "-o", "sample.csv").stdout
    sample = pl.read_csv(tmp_path / "sample.csv")
    assert sample.columns == ["text", "old", "new", "intent"]
    with pytest.raises(IntentoryError, match="--force"):
        run_here(*arguments, "-o", "sample.csv")
    truth = pl.when(pl.col("text").str.contains("locked")).then(pl.lit("Password")).otherwise("old")
    sample.with_columns(intent=truth).write_csv(tmp_path / "sample.csv")
    said = run_here(*arguments, "--judged", "sample.csv", "--json", "--report", "gain.html").stdout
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
        label = pl.when(pl.int_range(pl.len()) < 150).then("truth")
        ordered = in_sample_order(rows, seed).with_columns(label=label)
        gain = Judgement.of(ordered, "a person").gain
        held += gain.low <= counts @ change / counts.sum() <= gain.high
        widths.append(gain.high - gain.low)
    assert held >= 184 and max(widths) < 0.3


def test_the_next_command_reads_the_log_in_the_same_way(models, tmp_path, run_here):
    models[0].save(tmp_path / "old")
    models[1].save(tmp_path / "new")
    log = LOG.rename({"text": "what was said"}).with_columns(site=pl.Series(["a", "a", "b", "a"]))
    log.write_csv(tmp_path / "log.csv")
    options = "--where", "site!=b", "--text-column", "what was said", "--quotes", "--seed", 3
    said = run_here("compare", "old", "new", "log.csv", *options, "-o", "sample.csv").stdout
    sample = pl.read_csv(tmp_path / "sample.csv")
    sample.with_columns(intent=pl.lit("password")).write_csv(tmp_path / "sample.csv")
    _, *arguments = shlex.split(said.splitlines()[-1])
    result = json.loads(run_here(*arguments, "--json").stdout)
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


def changes(*kinds):
    """A comparison and its true labels, from (rows, old, new, label)."""
    rows = [kind[1:] for kind in kinds for _ in range(kind[0])]
    rows = pl.DataFrame(rows, ["old", "new", "truth"], orient="row").with_columns(
        text=pl.format("parcel{}", " now" + pl.int_range(pl.len()).cast(pl.String)),
        count=1,
        trained=False,
        guesses=["a"],
        chances=[0.5],
    )
    result = intentory.Comparison(rows.with_columns(key="text"), {*"ab"}, {*"ab"}, 0.5, {})
    return result, dict(rows["text", "truth"].rows())


def of_sample(result, truths, rows=150):
    return result.judged({text: truths[text] for text in result.sample["text"][:rows]})


def test_a_model_that_falls_silent_is_never_called_better():
    silent = changes((60, "a", "none", "none"), (25, "a", "none", "a"), (115, "a", "a", "a"))
    result = of_sample(*silent)
    said = result.to_dict()
    assert (said["gain"], said["lost"], said["verdict"]) == (0.175, 0.125, "mixed")
    assert said["before"] == {"right": 0.125, "wrong": 0.3, "unanswered": 0, "unjudged": 0.575}
    assert said["after"] == {"right": 0, "wrong": 0, "unanswered": 0.425, "unjudged": 0.575}
    assert [(each["intent"], each["rows"]) for each in said["lost_answers"]] == [("a", 25)]
    assert "fewer right answers" in result.sentences()[0] and "better" not in repr(result)
    assert not result.shows("better") and not result.shows("not-worse")
    whole = silent[0].judged(silent[1]).judgement.shift
    assert (whole.before.right, whole.after.right, whole.after.unjudged) == (0.7, 0.575, 0)


def test_a_few_judged_rows_show_nothing():
    result, truths = changes((450, "none", "b", "b"), (50, "a", "b", "a"), (500, "a", "a", "a"))
    assert of_sample(result, truths).shows("better")
    few = of_sample(result, truths, 3)
    assert few.verdict == "unclear" and not few.shows("not-worse")
    assert "95% interval" in few.sentences()[1]


def test_the_labels_of_an_earlier_sample_cannot_hide_a_new_fault():
    earlier, truths = changes((100, "none", "b", "b"), (200, "none", "none", "none"))
    later, _ = changes((100, "none", "b", "b"), (200, "none", "b", "none"))
    reused = later.judged({text: truths[text] for text in earlier.sample["text"]})
    assert not reused.shows("not-worse") and "No judged row stands for" in reused.method()
    assert 30 < reused.sample["intent"].count() < 70


def test_the_judge_is_named_and_a_broken_example_is_marked(models):
    judged = {LOG["text"][1]: "none"}
    result = intentory.compare(*models, LOG, judged=judged, judge="some-llm")
    assert (
        result.to_dict()["judge"] == "some-llm" and "person" not in repr(result) + result.method()
    )
    assert result.changes["marks"][0][0] == "broken"
    assert "judged by some-llm" in (page := result.render_report()) and ">broken<" in page


def test_inferred_examples_are_drawn(models):
    origin = pl.when(label="password").then(pl.lit("inferred")).otherwise(pl.lit("given"))
    examples = labelled("refund", "track_order", "password").with_columns(origin=origin)
    new = intentory.train(examples, method="fast")
    assert "reset login password" in intentory.compare(models[0], new, LOG).sample["text"]


def test_the_gate_and_the_threshold(models, tmp_path, run, run_here):
    for model, folder in zip(models, ("live", "next"), strict=True):
        model.save(tmp_path / folder / "model")
    LOG[:3].select("text", "count", intent="truth").write_csv(tmp_path / "log.csv")
    forward, back = ("live/model", "next/model", "log.csv"), ("next/model", "live/model", "log.csv")
    judged = "--judged", "log.csv"
    run_here("compare", *forward, *judged, "--require", "better", "--report", "gain.html")
    assert "<b>next/model</b>" in (tmp_path / "gain.html").read_text("utf-8")
    worse = run("compare", *back, *judged, "--require", "not-worse", "--json", status=1)
    assert json.loads(worse.stdout)["lost"] == 0.4 and "not met" in worse.stderr
    assert "--judged" in run_here("compare", *forward, "--require", "not-worse", status=1).stderr
    run_here("compare", "live/model", "live/model", "log.csv", "--require", "not-worse")
    said = json.loads(run_here("compare", *forward, "--threshold", 1, "--json").stdout)
    assert said["fallback_after"] == said["by_threshold"][-1]["unanswered"] > 0


def test_a_model_against_itself(models):
    result = intentory.compare(models[1], models[1], LOG, judged={})
    assert (result.lost, result.shows("not-worse"), result.shows("better")) == (0, True, False)
    assert "0.0% of the traffic gets another answer" in result.render_report()
