"""Starting from intents' names, or from articles. `--weights` fits those of `zero_shot.py`."""

import tempfile
from itertools import product

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

import intentory
from benchmarks.common import Remembered, parser, print_table, read
from intentory.classifier.training.zero_shot import Match
from intentory.text.lexicon import Lexicon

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


def weights(data):
    """An article is simulated as five training texts. Part of the intents are known."""
    random, features, right = np.random.default_rng(0), [], []
    for name in "banking77", "clinc150", "stackoverflow":
        rows, dev = read(data, name, "train"), read(data, name, "dev")
        rows = rows.group_by("label", maintain_order=True).agg(
            name=pl.first("label").str.replace_all("[_-]", " "),
            article=pl.col("text").head(5).str.join("\n"),
        )
        for form, share, size in product(["name", "article"], [1, 0.6, 0.3], [300, 1_000]):
            known = rows.sample(fraction=share, seed=int(random.integers(99)))
            known = known.select("label", text=form, form=pl.lit(form))
            log = dev.sample(size, seed=int(random.integers(99)))
            match = Match.of(known, Lexicon().prepare(log["text"]), Lexicon(), ENCODER)
            best = match.chances.argmax(axis=1)
            features.append(np.transpose([each[np.arange(size), best] for each in match.features]))
            right.append(np.array(match.intents)[best] == log["label"].to_numpy())
    fitted = LogisticRegression(C=100).fit(np.vstack(features), np.concatenate(right))
    print("Weights:", fitted.coef_[0].round(1), "Constant:", fitted.intercept_.round(1))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--weights", action="store_true")
    given = arguments.parse_args()
    if given.weights:
        weights(given.data)
    else:
        print_table(["Precision", "Recall", "F1"], [articles(given.data)])
        rows = [row for name in ("banking77", "clinc150") for row in names(given.data, name)]
        print_table(["Set", "Log", "Guessed", "Right", "Wrong", "Inferred, right"], rows)
