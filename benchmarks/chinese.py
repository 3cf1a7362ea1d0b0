"""Each method's macro F1 on smp2017 and kuake_qic: by cross-validation, and on a test file."""

import numpy as np
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import StratifiedKFold

from benchmarks.common import Remembered, parser, peer, print_table, read
from intentory import build_tags
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.text.lexicon import Lexicon

TARGETS = {
    "stuic --tags": 0.945,
    "fast": None,
    "fast --tags": 0.945,
    "hybrid --encoder multilingual": None,
    "hybrid": 0.955,
    "hybrid --tags": 0.955,
}


def guess(recipe, known, asked):
    model = fit_model(known["text"].to_list(), known["label"].to_list(), recipe, quiet=True)
    return [result.best_guess for result in model.predict(asked["text"].to_list())]


def cross_validate(recipe, known, folds):
    labels = known["label"].to_numpy()
    guesses = np.empty_like(labels)
    for train, held in StratifiedKFold(folds, shuffle=True, random_state=0).split(labels, labels):
        guesses[held] = guess(recipe, known[train], known[held])
    return guesses


def scores(rows, guesses):
    truth = rows["label"].to_list()
    f1 = f1_score(truth, list(guesses), average="macro")
    return f"{f1:.3f}", f"{accuracy_score(truth, list(guesses)):.3f}"


def fasttext(given, log):
    train, dev, test = (read(given.data, "smp2017", split) for split in ("train", "dev", "test"))
    job = {"train": train.rows(), "dev": dev.rows(), "test": test["text"].to_list(), "log": log}
    return peer(given.peers, "fasttext_jieba", **job)


def recipes(given):
    tags = build_tags(given.data / "tags")
    for name in given.only or TARGETS:
        encoder = Remembered("multilingual" if "multilingual" in name else "chinese")
        yield (
            name,
            Recipe(name.split()[0], encoder, Lexicon(tags=tags if "--tags" in name else None)),
        )


def smp2017(given):
    known, test = read(given.data, "smp2017", "train", "dev"), read(given.data, "smp2017", "test")
    for name, recipe in recipes(given):
        on_test = scores(test, guess(recipe, known, test))
        crossed = scores(known, cross_validate(recipe, known, 10)) if given.cv else ("", "")
        yield f"`{name}`", TARGETS[name] or "", *on_test, *crossed
    if not given.only:
        yield "fastText with jieba", "", *scores(test, fasttext(given, [])["guesses"]), "", ""


def kuake_qic(given):
    """Its `none` is a class like any other here, since `best_guess` is scored."""
    known = read(given.data, "kuake_qic", "train")
    known = known.with_columns(known["label"].replace({"none": "其他"}))
    for name, recipe in recipes(given):
        yield f"`{name}`", *scores(known, cross_validate(recipe, known, 5))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", action="append", choices=TARGETS, help="just this row")
    arguments.add_argument("--kuake", action="store_true", help="kuake_qic in place of smp2017")
    arguments.add_argument("--cv", action="store_true", help="also cross-validate on smp2017")
    given = arguments.parse_args()
    if given.kuake:
        print_table(["Method", "F1, CV", "Accuracy, CV"], kuake_qic(given))
    else:
        header = ["Method", "Target F1", "F1, test", "Accuracy, test", "F1, CV", "Accuracy, CV"]
        print_table(header, smp2017(given))


if __name__ == "__main__":
    main()
