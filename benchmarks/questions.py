"""Accuracy after some answers, beside random labelling and scikit-activeml on the same vectors.

python -m benchmarks.questions --data DATA [SET ...] [--no-peers]

A simulated reviewer fills in the exported questions from the log's true labels.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import parser, peer, print_table, read
from intentory.encoder import encode, open_encoder
from intentory.review.questions.labelling import labelling_of
from intentory.text.key import query_key

ROUND = 20
ANSWERS = {"banking77": [200, 400], "clinc150": [300], "simplequestions": [200], "kuake_qic": [200]}


def log_and_test(data, name):
    """Every label becomes a bare id, `none` included, so that no name helps."""
    if name == "kuake_qic":
        rows, held = read(data, name, "train"), pl.int_range(pl.len()) % 5 == 0
        log, test = rows.filter(~held), rows.filter(held)
    else:
        log = read(data, name, "dev" if name == "simplequestions" else "train")
        test = read(data, name, "test")
    ids = {label: str(n) for n, label in enumerate(sorted({*log["label"], *test["label"]}))}
    return [part.with_columns(pl.col("label").replace(ids)) for part in (log, test)]


def labelled_correctly(work, truth):
    """The figure that the workspace estimates."""
    labelling = labelling_of(work.state)
    best = labelling.scores(np.arange(len(labelling.pool))).argmax(axis=1)
    right = np.array(labelling.labels)[best] == [truth.get(key) for key in labelling.queries["key"]]
    requests = labelling.where(pl.col("kind") == "request")
    return np.average(right, weights=labelling.pool.traffic * requests)


def inferred_correctly(work, truth):
    rows = work.examples.filter(origin="inferred").select("text", "label").rows()
    return np.mean([truth.get(query_key(text)) == label for text, label in rows])


def own_rows(name, log, test, folder):
    """Through `export --format questions`, `review --apply` and `train`."""
    intentory.discover(log.select("text"), folder / "work")
    work = intentory.Workspace(folder / "work", report=False)
    truth = {query_key(text): label for text, label in log.select("text", "label").iter_rows()}
    for count in range(ROUND, max(ANSWERS[name]) + 1, ROUND):
        intentory.export(work, "questions", file := folder / f"{count}.csv", count=ROUND)
        asked = pl.read_csv(file, infer_schema=False)
        answers = [truth.get(query_key(text), "?") for text in asked["text"]]
        asked.with_columns(intent=pl.Series(answers)).write_csv(file)
        work.apply(file)
        if count in ANSWERS[name]:
            guesses = intentory.train(work).answers(test["text"].to_list()).best_guess
            guessed = work.estimate
            yield (
                name,
                count,
                f"{(test['label'] == pl.Series(guesses)).mean():.1%}",
                f"{inferred_correctly(work, truth):.1%}",
                f"{labelled_correctly(work, truth):.0%}",
                f"{guessed.share:.0%} ({guessed.low:.0%} to {guessed.high:.0%})",
            )


def peer_rows(python, name, log, test, folder):
    encoder = open_encoder("multilingual" if name == "kuake_qic" else "small")
    vectors = [encode(encoder, part["text"].to_list()) for part in (log, test)]
    truth, wanted = (part["label"].cast(int).to_numpy() for part in (log, test))
    np.savez(arrays := folder / "arrays.npz", log=vectors[0], test=vectors[1], truth=truth)
    at = sorted({*ANSWERS[name], *(2 * count for count in ANSWERS[name])})
    for strategy in ("random", "margin"):
        job = {"arrays": str(arrays), "strategy": strategy, "at": at, "round": ROUND, "seed": 0}
        for count, guesses in peer(python, "active_learning", **job).items():
            yield name, strategy, count, f"{(wanted == guesses).mean():.1%}"


def rows(options, measure):
    for name in options.sets:
        with tempfile.TemporaryDirectory() as scratch:
            yield from measure(name, *log_and_test(options.data, name), Path(scratch))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("sets", nargs="*", default=list(ANSWERS))
    arguments.add_argument("--no-peers", action="store_true")
    options = arguments.parse_args()
    header = ["Log", "Answers", "intentory", "Inferred examples that are right"]
    print_table([*header, "Labelled correctly", "Estimate"], rows(options, own_rows))
    if not options.no_peers:
        header = ["Log", "Strategy", "Answers", "Accuracy"]
        print_table(header, rows(options, partial(peer_rows, options.peers)))


if __name__ == "__main__":
    main()
