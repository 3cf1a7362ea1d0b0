"""The classifier as a scikit-learn estimator."""

import os
from collections.abc import Iterable
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from intentory.arrays import Floats
from intentory.classifier.recipe import Recipe
from intentory.classifier.training.fit import fit_model
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.labels import NONE, join_labels, split_labels
from intentory.text.lexicon import Lexicon
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.tags import Tags


class IntentClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Fit it to strings and labels (`a`, `a|b`, `none`, or lists of intents).

    `predict` answers as the command does: an intent, several joined by `|`, or `none`.
    `threshold=0` makes a single-label model always give its best guess, as it does when the
    labels are numbers, among which there is no `none`.

    `tags` is a tag repository or its path, and `entities` maps names to their types.
    After fitting, `model_` is the `Model` and `classes_` are the columns of `predict_proba`.
    """

    def __init__(
        self,
        method: str = "hybrid",
        *,
        encoder: EncoderChoice = None,
        tags: Tags | str | os.PathLike[str] | None = None,
        entities: dict[str, str] | None = None,
        threshold: float | None = None,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.encoder = encoder
        self.tags = tags
        self.entities = entities
        self.threshold = threshold
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        tags = Tags.load(self.tags) if isinstance(self.tags, str | os.PathLike) else self.tags
        lexicon = Lexicon(Gazetteer(self.entities) if self.entities else None, tags)
        recipe = Recipe(self.method, self.encoder, lexicon, self.random_state)
        labels = [_label(each) for each in y]
        self.model_ = fit_model(list(X), list(map(str, labels)), recipe)
        names = self.model_.intents
        if not all(isinstance(label, str) for label in labels):
            self.classes_ = np.unique(labels)
        elif self.model_.multi_label or all(map(split_labels, filter(str.strip, set(labels)))):
            self.classes_ = np.array(names, dtype=object)
        else:
            self.classes_ = np.array(sorted([*names, NONE]), dtype=object)
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        check_is_fitted(self)
        if self.classes_.dtype != object:
            return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])
        return np.array(self.model_.answers(X, threshold=self.threshold).intent, dtype=object)

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Shape (texts, classes). Rows add up to 1, unless the model is multi-label."""
        check_is_fitted(self)
        chances = self.model_.probabilities(X).astype(np.float64)
        if self.model_.multi_label:
            return chances
        columns = dict(zip(self.model_.intents, chances.T, strict=True))
        columns[NONE] = np.maximum(1 - chances.sum(axis=1), 0)
        chances = np.column_stack([columns[str(name)] for name in self.classes_]) + 1e-30
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _label(given: Any) -> Any:
    if isinstance(given, str) or (isinstance(given, Real | np.bool_) and given == given):
        return given
    if isinstance(given, Iterable) and all(isinstance(name, str) for name in given):
        return join_labels(tuple(sorted(given)))
    raise IntentoryError(
        f"A label must be a string, a number or a list of intents' names, not {given!r:.60}."
    )
