"""Prediction against fastText, training against sentence-transformers, and training at scale."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import COMMAND, ROOT, measured, parser, peer, print_table, read, timed
from intentory import IntentClassifier
from intentory.encoder import open_encoder
from intentory.encoder.named import NAMED

REPEATS = 10
SIZES = 50_000, 100_000, 200_000


def lists(asked, name, *splits):
    table = read(asked.data, name, *splits)
    return table["text"].to_list(), table["label"].to_list()


def accuracy(guesses, labels):
    return f"{100 * np.mean(np.array(guesses) == labels):.1f}"


def processor_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def prediction(asked, name, *training):
    texts, labels = lists(asked, name, *training)
    tests, truth = lists(asked, name, "test")
    job = {"texts": texts, "labels": labels, "tests": tests, "repeats": REPEATS}
    theirs = peer(asked.peers, "classifier", peer="fasttext", **job)
    their_rate = REPEATS * len(tests) / theirs["seconds"]
    yield name, "fastText", "Either", accuracy(theirs["labels"], truth), f"{their_rate:,.0f}", "1.0"
    model = IntentClassifier("fast").fit(texts, labels).model_
    ours = accuracy(model.answers(tests).best_guess, truth)
    for kind, many in ("Each once", tests), (f"Each {REPEATS} times", tests * REPEATS):
        seconds = min(
            processor_seconds(lambda many=many: [each.intent for each in model.predict(many)])
            for _ in range(5)
        )
        rate = len(many) / seconds
        yield name, "`fast`", kind, ours, f"{rate:,.0f}", f"{rate / their_rate:.1f}"


def predicting(asked):
    rows = [
        *prediction(asked, "banking77", "train", "dev"),
        *prediction(asked, "clinc150", "train"),
    ]
    print_table(["Set", "Classifier", "Texts", "Accuracy", "Texts/s", "Against fastText"], rows)


def training(asked):
    texts, labels = lists(asked, "banking77", "train", "dev")
    tests, truth = lists(asked, "banking77", "test")
    job = {"texts": texts, "labels": labels, "tests": tests}
    job |= {"model": NAMED["small"].repository, "revision": NAMED["small"].revision}
    theirs = peer(asked.peers, "classifier", peer="logistic", **job)
    IntentClassifier().fit(texts[:9], labels[:9])  # imports, as the peer's are not counted either
    seconds, fitted = timed(lambda: IntentClassifier().fit(texts, labels))
    rows = [
        ("sentence-transformers, logistic regression", theirs["labels"], theirs["seconds"]),
        ("`hybrid`", fitted.model_.answers(tests).best_guess, seconds),
    ]
    print_table(
        ["Training on banking77", "Accuracy", "Seconds"],
        [(name, accuracy(guesses, truth), f"{took:.1f}") for name, guesses, took in rows],
    )


def command(asked):
    """The whole `predict` command against a process that only encodes the same texts."""
    texts, _ = lists(asked, "clinc150", "dev", "test", "oos_test")
    source = NAMED["small"]
    job = {"texts": texts, "model": source.repository.split("/")[1], "revision": source.revision}
    with tempfile.TemporaryDirectory() as scratch:
        model, rows = asked.model or Path(scratch, "model"), Path(scratch, "texts.csv")
        if not asked.model:
            intentory.train(read(asked.data, "clinc150", "train")).save(model)
        pl.DataFrame({"text": texts}).write_csv(rows)
        predict = [*COMMAND, "predict", model, rows, "-o", Path(scratch, "answers.csv")]
        ours = min(measured(*predict)[0] for _ in range(2))
    theirs, _ = measured(asked.peers, ROOT / "benchmarks/peers/encoder.py", stdin=json.dumps(job))
    print_table(
        ["Rows", "`predict`, seconds", "sentence-transformers, seconds", "Times as fast"],
        [(f"{len(texts):,}", f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}")],
    )


def scale(asked):
    """Simulated examples: clinc150's, each with two random words of its intent put after it."""
    source = read(asked.data, "clinc150", "train")
    pool = source.group_by("label").agg(words=pl.col("text").str.split(" ").explode())
    rows = source.join(pool, on="label").rows()
    random = np.random.default_rng(0)

    def run(size, folder):
        made = [
            (" ".join([text, *(words[i] for i in random.integers(len(words), size=2))]), label)
            for text, label, words in (rows[i] for i in random.integers(len(rows), size=size))
        ]
        pl.DataFrame(made, ["text", "label"], orient="row").write_parquet(folder / "in.parquet")
        seconds, peak = measured(*COMMAND, "train", folder / "in.parquet", "-o", folder / "model")
        return f"{size:,}", f"{seconds:.0f}", f"{peak:,.0f}"

    with tempfile.TemporaryDirectory() as folder:
        runs = (run(size, Path(folder)) for size in asked.sizes)
        print_table(["Examples", "Seconds", "Peak MiB"], runs)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (predicting, training, command, scale)}
    arguments = parser(__doc__)
    arguments.add_argument("table", choices=tables)
    arguments.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="for `scale`")
    arguments.add_argument("--model", help="for `command`: one trained on clinc150 already")
    asked = arguments.parse_args()
    open_encoder("small")  # its download and conversion are not part of any timing
    tables[asked.table](asked)
