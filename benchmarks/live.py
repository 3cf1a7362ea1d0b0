"""Out-of-scope traffic: small models, fitting to a log, and the coverage of `discover`."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, parser, print_table, read, some_intents, timed
from benchmarks.live_logs import SCENARIOS, simulate
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.classifier.training.traffic import Traffic
from intentory.discovery.known.covered_share import covered_share
from intentory.labels import NONE
from intentory.text.key import query_key

BOTS = ["hint3_sofmattress", "hint3_curekart"]
SMALL = [  # data, encoder, intents, examples of each
    ("banking77", "small", 1, 10),
    ("banking77", "small", 5, 10),
    ("banking77", "small", 5, 60),
    ("banking77", "small", 10, 10),
    ("clinc150", "small", 10, 10),
    ("smp2017", "chinese", 5, 10),
]
RANK = pl.int_range(pl.len()).over("label")


def answers(model, rows):
    found = model.answers(rows["text"].to_list())
    return rows.with_columns(
        intent=pl.Series(found.intent),
        confidence=pl.Series(found.confidence),
        right=pl.Series(found.intent) == pl.col("label"),
    )


def small(data):
    """Means over ten draws of the intents. The others' requests are 300 of the test file."""
    yield "Data", "Intents", "Examples each", "In-scope recall", "Others accepted", "At 0.9"
    for name, encoder, intents, examples in SMALL:
        train, test, runs = read(data, name, "train"), read(data, name, "test"), []
        for seed in range(10):
            chosen = pl.col("label").is_in(some_intents(train, intents, seed))
            known = train.sample(fraction=1, shuffle=True, seed=seed).filter(
                chosen, examples > RANK
            )
            model = intentory.train(known, encoder=Remembered(encoder))
            others = answers(model, test.filter(~chosen).sample(300, seed=seed))
            accepted = others.filter(pl.col("intent") != NONE)["confidence"]
            recall = 100 * answers(model, test.filter(chosen))["right"].mean()
            runs.append([recall, len(accepted), (accepted >= 0.9).sum()])
        yield name, intents, examples, *(f"{mean:.1f}" for mean in np.mean(runs, axis=0))


def traffic(data):
    """Each half of the real messages is scored by a model that had the other half, unlabelled."""
    yield "Bot", "Log", "Accuracy", "Right at 0.9", "Answers at 0.9", "Out of scope", "Estimated"
    for name in BOTS:
        known, test = read(data, name, "train"), read(data, name, "test")
        halves = test[::2], test[1::2]
        for given in ("none", "the other half"):
            logs = [None if given == "none" else half["text"].to_list() for half in halves[::-1]]
            models = [intentory.train(known, log=log, encoder=Remembered("small")) for log in logs]
            rows = pl.concat(map(answers, models, halves))
            sure = rows.filter(pl.col("confidence") >= 0.9)["right"]
            share = np.mean([model.about.decision.scope.out_of_scope for model in models])
            figures = rows["right"].mean(), sure.mean(), len(sure) / len(rows)
            yield name, given, *percents(*figures, (rows["label"] == NONE).mean(), share)


def covered(known, log, encoder):
    """F1 of `covered_by`, the true and the reported share, and agreement with `train`."""
    with tempfile.TemporaryDirectory() as folder:
        work = intentory.discover(log["text"].to_list(), folder, known=known, encoder=encoder)
        rows = answers(intentory.train(work, encoder=encoder), log)
        rows = rows.with_columns(key=pl.col("text").map_elements(query_key, pl.String))
        rows = rows.join(work.queries.select("key", "covered_by"), on="key", how="left")
        share = covered_share(work.queries)
    said, inside = rows["covered_by"], rows["label"] != NONE
    f1 = 2 * (said == rows["label"]).sum() / (said.count() + inside.sum())
    return percents(f1, inside.mean(), *share, (said.fill_null(NONE) == rows["intent"]).mean())


def coverage(data):
    yield "Log", "F1 of `covered_by`", "Truly covered", "Reported", "From", "To", "As `train` says"
    for name in BOTS:
        yield (
            name,
            *covered(read(data, name, "train"), read(data, name, "test"), Remembered("small")),
        )


def simulated_coverage(data):
    yield "Log", "F1 of `covered_by`", "Truly covered", "Reported", "From", "To", "As `train` says"
    for scenario in SCENARIOS:
        known, *halves = simulate(data, scenario, 0)
        yield title(scenario), *covered(known, pl.concat(halves), scenario.encoder)


def simulated(data):
    """Accuracy as each step is added, and the share that is out of scope. Means of two draws."""
    yield "Log", "Examples alone", "With the stock", "The log's share", "Self-training", "Estimated"
    for scenario in SCENARIOS:
        runs = []
        for known, log, test in (simulate(data, scenario, seed) for seed in range(2)):
            recipe = Recipe(encoder=scenario.encoder)
            fit = partial(fit_model, *(c.to_list() for c in known), recipe, quiet=True)
            texts = log["text"].to_list()
            models = [fit(closed=True), fit()]
            models += [fit(traffic=each) for each in (Traffic(decided=texts), Traffic(texts))]
            share = models[-1].about.decision.scope.out_of_scope
            runs.append([*(answers(model, test)["right"].mean() for model in models), share])
        yield title(scenario), *percents(*np.mean(runs, axis=0))


def title(scenario):
    data, intents, style, outside, _ = scenario
    return f"{data}, {intents} intents, {style}, {outside:.0%} outside"


def retraining(data):
    """On banking77's 10,003 queries, with ten examples of 58 intents, and five clusters named."""
    yield "Training", "Seconds"
    log, known = read(data, "banking77", "train", "dev"), read(data, "banking77", "train_10")
    known = known.filter(pl.col("label").is_in(some_intents(known, 58, 0)))
    with tempfile.TemporaryDirectory() as folder:
        work = intentory.discover(log["text"].to_list(), Path(folder, "work"), known=known)
        new = work.clusters.filter(status="open")["cluster"]
        for title, clusters in (("First", new[:2]), ("After three more decisions", new[2:5])):
            for cluster in clusters:
                work.name(cluster, f"intent_{cluster}")
            seconds, _ = timed(lambda: intentory.train(work).save(Path(folder, "model")))
            yield title, f"{seconds:.1f}"


def percents(*shares):
    return [f"{100 * share:.1f}" for share in shares]


TABLES = {
    table.__name__: table
    for table in (small, traffic, coverage, simulated, simulated_coverage, retraining)
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="+", choices=TABLES)
    asked = arguments.parse_args()
    for table in asked.tables:
        rows = TABLES[table](asked.data)
        print_table(next(rows), rows)
