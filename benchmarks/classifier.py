"""Accuracy, rejection and calibration of `hybrid` and `fast`, with default settings."""

import string
from dataclasses import replace

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.common import Remembered, parser, print_table, read
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.labels import NONE, split_labels

MODELS = {
    "hybrid": Recipe("hybrid", Remembered("small")),
    "best": Recipe("hybrid", Remembered("best")),
    "fast": Recipe("fast"),
}
SETS = {  # the folder, the training files and the test files
    "banking77": ("banking77", ["train", "dev"], ["test"]),
    "banking77-10": ("banking77", ["train_10"], ["test"]),
    "banking77-5": ("banking77", ["train_5"], ["test"]),
    "clinc150": ("clinc150", ["train"], ["test", "oos_test"]),
    "clinc150-10": ("clinc150", ["train_10"], ["test", "oos_test"]),
    "hint3": ("hint3_sofmattress", ["train"], ["test"]),
    "nlupp": ("nlupp_banking", ["train"], ["test"]),
}


def gibberish():
    """200 strings of 6 to 18 letters, from a seed that training does not use."""
    random, letters = np.random.default_rng(2027), list(string.ascii_lowercase)
    return ["".join(random.choice(letters, size)) for size in random.integers(6, 19, 200)]


def calibration_error(confidence, right):
    bins = np.minimum(confidence * 15, 14).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def figures(model, test):
    found = model.answers(test["text"].to_list())
    truths = [set(split_labels(label or NONE)) for label in test["label"]]
    pairs = list(zip(map(set, found.intents), truths, strict=True))
    inside, rejected = np.array([[bool(truth), not said] for said, truth in pairs]).T
    right = np.array([guess in t for guess, t in zip(found.best_guess, truths, strict=True)])
    confidence = np.array(found.confidence)
    micro = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    has_none = not inside.all() and not model.multi_label
    return [
        f"{100 * right[inside].mean():.2f}",
        f"{100 * np.mean([said == truth for said, truth in pairs]):.1f}",
        f"{100 * micro:.1f}" if model.multi_label else "",
        f"{100 * rejected[inside].mean():.1f}",
        f"{calibration_error(confidence[inside], right[inside]):.3f}",
        f"{roc_auc_score(inside, confidence):.3f}" if has_none else "",
        f"{f1_score(~inside, rejected):.3f}" if has_none else "",
        f"{100 * model.answers(gibberish()).intent.count(NONE) / 200:.1f}",
    ]


def rows(data, sets, models, shortcut):
    for name in sets:
        folder, training, testing = SETS[name]
        train, test = read(data, folder, *training), read(data, folder, *testing)
        texts, labels = train["text"].to_list(), train["label"].fill_null(NONE).to_list()
        for kind in models:
            model = fit_model(texts, labels, MODELS[kind], quiet=True)
            yield [name, kind, *figures(model, test)]
            if shortcut and kind != "fast":
                learner = replace(model.scorer.learner, sure=None)
                always = replace(model, scorer=replace(model.scorer, learner=learner))
                yield [name, f"{kind}, always encoding", *figures(always, test)]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    arguments.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    arguments.add_argument("--shortcut", action="store_true", help="also without the shortcut")
    asked = arguments.parse_args()
    header = ["Set", "Model", "Best guess", "All rows", "Micro F1", "In scope rejected", "ECE"]
    header += ["AUROC", "F1 of none", "Gibberish rejected"]
    print_table(header, rows(asked.data, asked.sets, asked.models, asked.shortcut))
