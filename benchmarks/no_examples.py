"""Starting from intents' names, or from articles."""

import tempfile

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, parser, print_table, read

ENCODER = Remembered("small")


def names(data, name):
    """The training texts are the log, without their labels."""
    log, test = read(data, name, "train"), read(data, name, "test")
    intents = log.select(intent="label").unique().sort("intent")
    for logged in None, log["text"].to_list():
        model = intentory.train(intents, log=logged, encoder=ENCODER)
        pairs = list(zip(model.predict(test["text"].to_list()), test["label"], strict=True))
        own = pl.DataFrame({"text": model.examples.texts, "given": model.examples.labels})
        own = own.join(log, on="text")
        shares = (
            np.mean([answer.best_guess == label for answer, label in pairs]),
            np.mean([answer.intent == label for answer, label in pairs]),
            np.mean([answer.intent not in (label, "none") for answer, label in pairs]),
            (own["given"] == own["label"]).mean() if logged else np.nan,
        )
        yield [name, "yes" if logged else "no", *(f"{100 * share:.1f}" for share in shares)]


def articles(data):
    known, log = read(data, "covid_q", "articles"), read(data, "covid_q", "log")
    with tempfile.TemporaryDirectory() as folder:
        work = intentory.discover(
            log["text"].to_list(), f"{folder}/w", known=known["title", "body"], encoder=ENCODER
        )
        found = log.join(work.queries, on="text").drop_nulls("covered_by")
    right = (found["label"].replace(known["id"], known["title"]) == found["covered_by"]).sum()
    given, wanted = len(found), (log["label"] != "none").sum()
    return [f"{100 * right / n:.1f}" for n in (given, wanted, (given + wanted) / 2)]


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    print_table(["Precision", "Recall", "F1"], [articles(data)])
    rows = [row for name in ("banking77", "clinc150") for row in names(data, name)]
    print_table(["Set", "Log", "Guessed", "Right", "Wrong", "Inferred, right"], rows)
