"""How good a model's answers are."""

from collections.abc import Sequence

from intentory.classifier.model import Prediction
from intentory.labels import split_labels


def measure(predictions: Sequence[Prediction], labels: Sequence[str]) -> dict[str, float]:
    pairs = [(p, split_labels(label)) for p, label in zip(predictions, labels, strict=True)]
    in_scope = [p.best_guess in truth for p, truth in pairs if truth]
    return {
        "accuracy": sum(set(p.intents) == set(truth) for p, truth in pairs) / max(len(pairs), 1),
        "best_guess_accuracy": sum(in_scope) / max(len(in_scope), 1),
    }
