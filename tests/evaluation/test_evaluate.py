import json

import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory import IntentoryError
from intentory.evaluation.folds import assign_folds

TRAIN, TEST = labelled()[::2], labelled()[1::2]
MISLABELLED = ("claim refund money kindly", "password")


def rows(*pairs):
    return pl.DataFrame(pairs, ["text", "label"], orient="row")


@pytest.fixture(scope="module")
def model():
    return intentory.train(TRAIN, method="fast")


def test_seen_texts_and_unknown_intents_are_warned_of(model):
    assert intentory.evaluate(model, TEST).warnings == []
    test = pl.concat([TRAIN[:3], rows((TRAIN["text"][4].upper(), "track_order"), ("hi", "greet"))])
    result = intentory.evaluate(model, test)
    assert (result.accuracy, result.seen_in_training, result.unseen_accuracy) == (0.8, 4, 0)
    assert "4 of 5 test texts were in the training data" in result.warnings[0]
    assert "greet" in result.warnings[1]


def test_the_threshold_changes_answers_but_not_best_guesses(model):
    result = intentory.evaluate(model, rows(("my money, a refund", "refund")), threshold=1)
    assert (result.accuracy, result.best_guess_accuracy) == (0, 1)


@pytest.mark.parametrize("extra", [[], [("refund money and reset login", "refund|password")]])
def test_the_curve_is_what_each_threshold_gives(extra):
    model = intentory.train([TRAIN, *([rows(*extra)] if extra else [])], method="fast")
    vague = [("money", "refund"), ("store money", "none"), ("late login", "track_order")]
    test = pl.concat([TEST, rows(*vague, ("login refund money", "password|refund"))])
    curve = intentory.evaluate(model, test).by_threshold
    assert curve["right"].n_unique() > 1 and model.threshold in curve["threshold"]
    for threshold, *shares in curve[::3].iter_rows():
        found = intentory.evaluate(model, test, threshold=threshold).outcomes
        assert shares == pytest.approx([found.right, found.wrong, found.unanswered])


def test_a_models_own_mistakes_are_not_blamed_on_the_labels(model):
    both = "refund money parcel delivery"  # the model can only be right about one of these
    unsure = [(both, "track_order"), (both, "refund"), ("claim refund money", "greet")]
    result = intentory.evaluate(model, pl.concat([TEST, rows(*unsure, MISLABELLED)]))
    assert len(result.wrong) >= 3 and result.label_errors["text"].to_list() == [MISLABELLED[0]]


def test_many_rows_of_one_mistake_are_a_confusion_and_no_slips(model):
    confused = TEST.with_columns(pl.col("label").replace({"refund": "password"}))
    result = intentory.evaluate(model, confused)
    assert result.confused_pairs[0].count == 15 and result.label_errors.is_empty()


def test_an_older_model_as_the_baseline(model):
    older = intentory.train(TRAIN.filter(pl.col("label") != "refund"), method="fast")
    better = intentory.evaluate(model, TEST, baseline=older).baseline
    worse = intentory.evaluate(older, TEST, baseline=model).baseline
    assert better.intents["refund"].fixed == worse.intents["refund"].broken == 15
    assert str(worse).startswith("Worse")
    (lost,) = intentory.evaluate(older, TEST, baseline=model).to_dict()["baseline"]["lost_answers"]
    assert (lost["intent"], len(lost["answers"])) == ("refund", 15)
    with pytest.raises(IntentoryError, match="test file"):
        intentory.evaluate(model, baseline=older)


def test_a_table_as_the_baseline_is_matched_by_text(model):
    other = TEST.select(
        pl.col("text").str.to_uppercase(),
        "label",
        intent=pl.col("label").replace({"refund": None}),
    )
    result = intentory.evaluate(model, TEST, baseline=other[2:].reverse())
    assert (result.baseline.rows, list(result.baseline.intents)) == (58, ["refund"])
    assert "lacks 2 test texts" in result.warnings[0]
    with pytest.raises(IntentoryError, match="none of the test texts"):
        intentory.evaluate(model, TEST, baseline=rows(("other", "refund")))


def test_cross_validation_finds_a_wrong_label_and_encodes_once(encoder):
    examples = pl.concat([labelled(), rows(MISLABELLED, ("hello there", "greet"))])
    result = intentory.evaluate(examples, encoder=encoder)
    assert (result.folds, result.rows) == (5, 121)
    assert result.label_errors.select("text", "label").rows() == [MISLABELLED]
    assert "only text" in result.warnings[0]
    assert len(encoder.seen) == len(set(encoder.seen))


def test_with_several_labels_only_an_added_intent_casts_doubt():
    both = "refund money and reset login"
    model = intentory.train([TRAIN, rows((both, "refund|password"))], method="fast")
    test = rows((both, "password|refund"), (both, "refund"), (both, "refund|password|track_order"))
    result = intentory.evaluate(model, test)
    assert (len(result.wrong), result.label_errors["label"].to_list()) == (2, ["refund"])


def test_folds_keep_copies_together_whatever_the_order():
    copies = TRAIN.with_columns(pl.col("text").str.to_uppercase(), origin=pl.lit("inferred"))
    guessed = TEST.with_columns(origin=pl.lit("inferred"))
    examples = pl.concat([TRAIN.with_columns(origin=pl.lit("given")), copies, guessed])
    folds = assign_folds(examples, 5, seed=0).to_list()
    assert folds[:60] == folds[60:120]
    assert folds[120:] == [None] * 60
    assert sorted(folds[:15]) == sorted([*range(5)] * 3)
    assert assign_folds(examples.reverse(), 5, seed=0).to_list() == folds[::-1]


def test_inferred_rows_are_never_test_data(model, tmp_path, encoder):
    known = labelled("password", "refund")[::3]
    log = labelled("opening_hours")["text"].to_list()
    work = intentory.discover(log, tmp_path / "work", known=known, clusters=3, encoder=encoder)
    work.name(work.clusters["cluster"][0], "opening_hours")
    intentory.export(work, "examples", tmp_path / "examples.csv")
    redacted = pl.read_csv(tmp_path / "examples.csv").filter(origin="given")
    assert len(redacted) == len(known)
    for result, tested in [
        (intentory.evaluate(work, method="fast", folds=2), known),
        (intentory.evaluate(intentory.train(work, method="fast"), folds=2), redacted),
        (intentory.evaluate(model, work), known),
        (intentory.evaluate(model, tmp_path / "examples.csv"), redacted),
    ]:
        assert sorted(result.answers["text"]) == sorted(tested["text"])
        assert "inferred" in result.warnings[0]


def test_what_cannot_be_evaluated_is_refused(model):
    with pytest.raises(IntentoryError, match="nothing to cross-validate"):
        intentory.evaluate(rows(("a", "one"), ("b", "two")), method="fast")
    with pytest.raises(IntentoryError, match="labelled"):
        intentory.evaluate(model, rows(("a", "")))
    with pytest.raises(IntentoryError, match="is not a model"):
        intentory.evaluate(TRAIN, TEST)
    with pytest.raises(IntentoryError, match="--method"):
        intentory.evaluate(model, method="hybrid")


def test_the_terminal_redacts_wrong_entities(run_here, tmp_path):
    marked = TRAIN.with_columns(pl.col("text").str.replace("sunday", "[sunday](day)"))
    intentory.train(marked, method="fast").save(tmp_path / "model")
    rows(("refund to jo@example.com [soon](day)", "refund")).write_csv(tmp_path / "test.csv")
    printed = run_here("evaluate", "model", "test.csv").stdout
    assert "Wrong entities" in printed and "jo@example" not in printed


def test_the_command_and_its_files(run_here, model, tmp_path):
    model.save(tmp_path / "model")
    private = "claim refund money <script> jo@example.com"
    pl.concat([TEST, rows((private, "<b>x</b>"))]).write_csv(tmp_path / "test.csv")
    files = ["--report", "report.html", "--errors", "wrong.csv", "--baseline", "model"]
    printed = run_here("evaluate", "model", "test.csv", "--json", *files).stdout
    assert json.loads(printed)["accuracy"] == pytest.approx(60 / 61)
    assert pl.read_csv(tmp_path / "wrong.csv")["text"].to_list() == [private]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;script&gt; &lt;email&gt;" in page
    assert "Confusion matrix" in page
    assert not any(part in page for part in ("<b>x", "jo@example", "://"))
    assert "jo@example" not in printed
    assert "5-fold" in run_here("evaluate", "model").stdout
    with pytest.raises(IntentoryError, match="is the input"):
        run_here("evaluate", "model", "test.csv", "--errors", "test.csv")


@pytest.mark.parametrize("as_table", [False, True])
def test_a_none_row_that_a_newer_intent_answers_is_not_broken(model, as_table):
    older = intentory.train(TRAIN.filter(pl.col("label") != "refund"), method="fast")
    stale = TEST.with_columns(pl.col("label").replace({"refund": "none"}))
    baseline = stale.rename({"label": "prediction"}) if as_table else older
    result = intentory.evaluate(model, stale, baseline=baseline)
    assert (result.baseline.broken, result.baseline.new_intents) == (0, {"refund": 15})
    assert str(result.baseline).startswith("No clear change")
    assert "test file is older" in result.warnings[-1] and "refund (15)" in result.warnings[-1]
    # A file that has the intent was labelled with it in mind.
    current = pl.concat([stale, rows(("claim a refund", "refund"))])
    assert intentory.evaluate(model, current, baseline=baseline).baseline.broken >= 12


def test_says_what_was_evaluated(model, tmp_path):
    model.save(tmp_path / "bot")
    TEST.write_csv(tmp_path / "test.csv")
    result = intentory.evaluate(tmp_path / "bot", tmp_path / "test.csv", baseline=model)
    assert result.about == {
        "Model": "bot (fast)",
        "Tested on": "test.csv",
        "Baseline": "given in Python",
        "Threshold": f"{model.threshold:.2f}",
    }
