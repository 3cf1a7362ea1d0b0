"""Accuracy after some answers, beside random labelling and scikit-activeml on the same vectors.

python -m benchmarks.questions --data DATA [SET ...] [--curves NAME ...] [--kept FILE] [--plot FILE]

A simulated reviewer fills in the exported questions from the log's true labels.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import parser, peer, print_table, read
from intentory.encoder import encode, open_encoder
from intentory.review.questions import estimate
from intentory.review.questions.labelling import labelling_of
from intentory.text.key import query_key

ROUND = 20
ANSWERS = {
    "banking77": [100, 200, 400],
    "clinc150": [100, 200, 300],
    "simplequestions": [60, 100, 200],
    "kuake_qic": [60, 100, 200],
}
ERRORS = {"intentory": 0.0, "erring": 0.1}
PEERS = ["random", "margin"]
LEGEND = {
    "intentory": "intentory",
    "erring": "intentory, one answer in ten wrong",
    "random": "Random labelling",
    "margin": "scikit-activeml, margin",
}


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
    """How many inferred examples are right, and how many there are."""
    rows = work.examples.filter(origin="inferred").select("text", "label").rows()
    return sum(truth.get(query_key(text)) == label for text, label in rows), len(rows)


def own_curve(log, test, at, errors, folder):
    """Through `export --format questions`, `review --apply` and `train`."""
    work = intentory.discover(log.select("text"), folder / f"work-{errors}")
    truth = {query_key(text): label for text, label in log.select("text", "label").iter_rows()}
    names, random = sorted(set(truth.values())), np.random.default_rng(0)

    def reply(text):
        right = truth.get(query_key(text), "?")
        wrong = [name for name in names if name != right]
        return str(random.choice(wrong)) if random.random() < errors else right

    for count in range(ROUND, max(at) + 1, ROUND):
        file = folder / f"questions-{errors}-{count}.csv"
        intentory.export(work, "questions", file, count=ROUND)
        asked = pl.read_csv(file, infer_schema=False)
        asked.with_columns(intent=pl.Series(map(reply, asked["text"]))).write_csv(file)
        work.apply(file)
        if count in at:
            guesses = intentory.train(work).answers(test["text"].to_list()).best_guess
            guessed = estimate(work.state)
            yield {
                "answers": count,
                "accuracy": (test["label"] == pl.Series(guesses)).mean(),
                "inferred": inferred_correctly(work, truth),
                "log": labelled_correctly(work, truth),
                "estimate": [guessed.share, guessed.low, guessed.high],
            }


def peer_curve(python, strategy, name, log, test, at, folder):
    encoder = open_encoder("multilingual" if name == "kuake_qic" else "small")
    vectors = [encode(encoder, part["text"].to_list()) for part in (log, test)]
    truth, wanted = (part["label"].cast(int).to_numpy() for part in (log, test))
    np.savez(arrays := folder / "arrays.npz", log=vectors[0], test=vectors[1], truth=truth)
    at = sorted({*at, *(2 * count for count in at)})
    job = {"arrays": str(arrays), "strategy": strategy, "at": at, "round": ROUND, "seed": 0}
    for count, guesses in peer(python, "active_learning", **job).items():
        yield {"answers": int(count), "accuracy": (wanted == guesses).mean()}


def report(results):
    for name, curves in results.items():
        counts = sorted({point["answers"] for curve in curves.values() for point in curve})
        found = {c: {p["answers"]: f"{100 * p['accuracy']:.1f}" for p in curves[c]} for c in curves}
        rows = ([LEGEND[c], *(found[c].get(count, "") for count in counts)] for c in curves)
        print_table([name, *map(str, counts)], rows)
    rows = (
        [name, curve, p["answers"], f"{p['log']:.0%}", "{:.0%} ({:.0%} to {:.0%})".format(*guess)]
        for name, curves in results.items()
        for curve in curves
        for p in curves[curve]
        if (guess := p.get("estimate"))
    )
    print_table(["Log", "Reviewer", "Answers", "Labelled correctly", "Estimate"], rows)
    rows = (
        [name, p["answers"], "{:,} of {:,}".format(*p["inferred"])]
        for name, curves in results.items()
        for p in curves.get("intentory", [])
    )
    print_table(["Log", "Answers", "Inferred examples that are right"], rows)


def plot(results, file):
    import matplotlib.pyplot as plt

    figure, panels = plt.subplots(1, len(results), figsize=(12, 3.6), squeeze=False)
    for panel, (name, curves) in zip(panels[0], results.items(), strict=True):
        for number, (curve, label) in enumerate(LEGEND.items()):
            points = [(p["answers"], 100 * p["accuracy"]) for p in curves.get(curve, [])]
            style = "o-" if curve in ERRORS else ".--"
            panel.plot(*zip(*points, strict=True), style, color=f"C{number}", label=label)
        panel.set(title=name, xlabel="Answers")
        panel.grid(alpha=0.3)
    panels[0, 0].set_ylabel("Accuracy")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="lower center", ncols=4)
    figure.tight_layout(rect=(0, 0.08, 1, 1))
    figure.savefig(file, dpi=90)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("sets", nargs="*", default=list(ANSWERS))
    arguments.add_argument("--curves", nargs="*", default=list(LEGEND), choices=list(LEGEND))
    arguments.add_argument("--kept", type=Path, help="a JSON file that gathers several runs")
    arguments.add_argument("--plot", type=Path)
    options = arguments.parse_args()
    results = json.loads(options.kept.read_text()) if options.kept and options.kept.exists() else {}
    for name in options.sets:
        log, test = log_and_test(options.data, name)
        for curve in options.curves:
            with tempfile.TemporaryDirectory() as scratch:
                at, folder = ANSWERS[name], Path(scratch)
                if curve in PEERS:
                    points = peer_curve(options.peers, curve, name, log, test, at, folder)
                else:
                    points = own_curve(log, test, at, ERRORS[curve], folder)
                results.setdefault(name, {})[curve] = list(points)
            if options.kept:
                options.kept.write_text(json.dumps(results))
    report(results)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
