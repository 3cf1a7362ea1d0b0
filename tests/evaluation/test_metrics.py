import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.preprocessing import MultiLabelBinarizer

from intentory.evaluation.baseline import Change, compare, with_baseline
from intentory.evaluation.metrics import confusion_matrix, measure
from intentory.labels import split_labels


def table(labels, intents, **columns):
    usual = {"confidence": 0.5, "best_guess": "a"}
    return pl.DataFrame({"label": labels, "intent": intents, **usual, **columns})


@pytest.mark.parametrize("cells", [["a", "b", "c", "none"], ["a", "a|b", "b|c", "c", "none"]])
def test_figures_agree_with_scikit_learn(cells):
    random = np.random.default_rng(0)
    labels = random.choice([*cells, "unanswered"], 300)
    intents = np.where(random.random(300) < 0.6, labels, random.choice([*cells, "extra"], 300))
    intents[intents == "unanswered"] = "a"
    confidence = random.random(300).round(1)
    found = measure(table(labels, intents, confidence=confidence))

    coder = MultiLabelBinarizer(classes=["a", "b", "c", "extra", "unanswered"])
    truth, given = (coder.fit_transform(map(split_labels, each)) for each in (labels, intents))
    for average, scores in [("macro", found.macro), ("micro", found.micro)]:
        expected = precision_recall_fscore_support(truth, given, average=average, zero_division=0)
        assert (scores.precision, scores.recall, scores.f1) == pytest.approx(expected[:3])
    each = np.transpose(precision_recall_fscore_support(truth, given, zero_division=0))
    assert [list(vars(s).values()) for s in found.intents.values()] == pytest.approx(each)
    none = precision_recall_fscore_support(labels == "none", intents == "none", average="binary")
    scope = found.out_of_scope
    assert (scope.precision, scope.recall, scope.f1) == pytest.approx(none[:3])
    assert scope.auroc == pytest.approx(roc_auc_score(labels != "none", confidence))
    right = int((labels == intents).sum())
    assert found.accuracy == pytest.approx(right / 300)
    interval = binomtest(right, 300).proportion_ci(method="wilson")
    assert found.accuracy_interval == pytest.approx(tuple(interval), abs=1e-4)


def test_a_rejected_row_is_wrong_but_its_best_guess_counts():
    rows = table(
        ["a", "a", "b", "none"], ["a", "none", "a", "none"], confidence=[1.0, 0.2, 0.8, 0.1]
    )
    found = measure(rows)
    assert (found.accuracy, found.best_guess_accuracy) == (0.5, pytest.approx(2 / 3))
    assert found.out_of_scope.in_scope_rejected == pytest.approx(1 / 3)
    assert found.calibration_error == pytest.approx((0 + 0.8 + 0.8) / 3)


def test_what_the_rows_cannot_give_is_none():
    assert measure(table(["a"], ["a"])).out_of_scope.f1 is None
    outside = measure(table(["none"], ["none"]))
    assert (outside.best_guess_accuracy, outside.out_of_scope.auroc) == (None, None)


def test_several_labels_pair_what_was_missed_with_what_was_added():
    cells = confusion_matrix(table(["a|b", "a|b", "a", "none"], ["a|c", "a", "a|c", "none"]))
    wrong = {("b", "c"): 1, ("b", "none"): 1, ("none", "c"): 1}
    assert cells == {("a", "a"): 3, ("none", "none"): 1, **wrong}


def test_a_comparison_counts_fixed_and_broken_rows():
    rows = [("a", "a", "b")] * 9 + [("b", "a", "b"), ("b", "b", "b"), ("a", "a", None)]
    answers = pl.DataFrame(rows, ["label", "intent", "old"], orient="row")
    found = compare(with_baseline(answers, answers["old"].to_list(), ["a", "b"]))
    assert (found.rows, found.fixed, found.broken) == (11, 9, 1)
    assert list(found.intents.items()) == [("b", Change(0, 1)), ("a", Change(9, 0))]
    assert found.p_value == pytest.approx(binomtest(9, 10).pvalue)
    assert str(found).startswith("Better than the baseline. Right answers change by +72.7")
    assert found.lost == pytest.approx(1 / 11)


def test_silence_raises_accuracy_and_is_not_called_better():
    rows = [("none", "none", "a")] * 60 + [("a", "none", "a")] * 25 + [("a", "a", "a")] * 77
    answers = pl.DataFrame(rows, ["label", "intent", "old"], orient="row")
    found = compare(with_baseline(answers, answers["old"].to_list(), ["a"]))
    assert found.new_accuracy > found.accuracy and "better" not in str(found).lower()
    assert str(found).startswith("Gives fewer right answers and fewer wrong ones.")
    assert (found.shift.before.right, found.shift.after.right) == (102 / 162, 77 / 162)
    assert (found.shift.after.wrong, found.shift.after.unanswered) == (0, 85 / 162)


def test_an_intent_that_cross_validation_cannot_test_does_not_lower_the_average():
    answers = table(["a", "a", "b"], ["a", "inferred_only", "b"])
    assert measure(answers).macro.recall == pytest.approx(0.5)
    assert measure(answers, cross_validated=True).macro.recall == pytest.approx(0.75)
