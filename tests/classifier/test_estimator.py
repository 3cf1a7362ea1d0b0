import pickle

import numpy as np
import polars as pl
import pytest
from fakes import FakeEncoder, labelled
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks

from intentory import IntentClassifier, IntentoryError

X, Y = (column.to_list() for column in labelled())


@pytest.fixture(params=["hybrid", "fast"])
def classifier(request):
    return IntentClassifier(request.param, encoder=FakeEncoder())


@pytest.mark.parametrize(
    "check", ["no_attributes_set_in_init", "get_params_invariance", "set_params", "estimator_repr"]
)
def test_scikit_learns_own_checks(check):
    getattr(estimator_checks, f"check_{check}")("IntentClassifier", IntentClassifier())


def test_cross_validation_search_and_pipelines(classifier):
    assert cross_val_score(classifier, X, Y, cv=3).mean() > 0.9
    assert cross_val_predict(classifier, X, Y, cv=2, method="predict_proba").shape == (120, 4)
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), classifier)
    search = GridSearchCV(pipeline, {"intentclassifier__threshold": [1, 0.1]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"intentclassifier__threshold": 0.1}


def test_probabilities_follow_the_classes(classifier):
    for extra in [], ["none"]:
        classifier.fit(pl.Series(X + extra), np.array(Y + extra))
        assert list(classifier.classes_) == sorted({*Y, *extra})
        chances = classifier.predict_proba(["forgot password", ""])
        assert chances.sum(axis=1) == pytest.approx(1)
        assert classifier.classes_[chances[0].argmax()] == "password"
        assert list(classifier.predict(["forgot password", ""])) == ["password", "none"]


def test_labels_may_be_numbers_or_lists(classifier):
    numbers = np.unique(Y, return_inverse=True)[1] * 5
    assert classifier.fit(X, numbers).predict(["forgot password"]).tolist() == [5]
    classifier.fit([*X, "both"], [*([label] for label in Y), ["refund", "password"]])
    assert classifier.predict(["both"]).tolist() == ["password|refund"]
    with pytest.raises(IntentoryError, match="not nan"):
        classifier.fit(["a"], [float("nan")])


def test_copies(classifier):
    classifier.fit(X, Y)
    assert list(pickle.loads(pickle.dumps(classifier)).predict(["refund it"])) == ["refund"]
    with pytest.raises(NotFittedError):
        clone(classifier).predict(["refund it"])
