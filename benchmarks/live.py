"""Out-of-scope traffic: small models, fitting to a log, and the coverage of `discover`."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, parser, print_table, read, some_intents, timed
from benchmarks.harm import answer_questions
from benchmarks.live_logs import HELD_OUT, TUNING, Scenario, simulate
from intentory.labels import NONE
from intentory.reports.figures import Figures
from intentory.text.key import query_key

BOTS = ["hint3_sofmattress", "hint3_curekart"]
FILES = "train", "test"
ANSWERS = 0, 30, 100
THRESHOLD_SETS = "banking77", "clinc150", "stackoverflow", "smp2017"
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
        guess=pl.Series(found.best_guess),
        confidence=pl.Series(found.confidence),
        right=pl.Series(found.intent) == pl.col("label"),
    )


def f1(said, labels):
    """Twice the right answers, over the answers given plus the messages in scope."""
    given = said.fill_null(NONE) != NONE
    return 2 * (given & (said == labels)).sum() / (given.sum() + (labels != NONE).sum())


def best_f1(rows):
    rows = rows.sort("confidence", descending=True)
    right = (rows["guess"] == rows["label"]).cum_sum().to_numpy()
    return max(2 * right / (np.arange(1, len(rows) + 1) + (rows["label"] != NONE).sum()))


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


def outcome(known, log, test, encoder):
    """F1 and the best F1, then the shares answered and wrong, each beside what was expected."""
    model = intentory.train(known, log=log, encoder=encoder)
    rows, expected = answers(model, test), model.about.decision.expected
    given = rows.filter(pl.col("intent") != NONE)
    answered, wrong = len(given) / len(rows), 1 - given["right"].mean()
    scores = f1(rows["intent"], rows["label"]), best_f1(rows)
    return *scores, answered, expected.answered, wrong, expected.wrong


OUTCOME = "F1", "Best threshold", "Answered", "Expected", "Wrong", "Expected"


def traffic(data):
    """Each half of the real messages is scored by a model that had the other half, unlabelled."""
    yield "Bot", "Log", *OUTCOME
    for name in BOTS:
        known, test = read(data, name, "train"), read(data, name, "test")
        halves, encoder = (test[::2], test[1::2]), Remembered("small")
        yield name, "none", *percents(*outcome(known, None, test, encoder))
        runs = [outcome(known, a["text"].to_list(), b, encoder) for a, b in (halves, halves[::-1])]
        yield name, "the other half", *percents(*np.mean(runs, axis=0))


def thresholds(data):
    """Ten random examples of half of each set's intents, in three draws that were not tuned on."""
    yield "Out of scope", *OUTCOME
    for outside in (0.1, 0.3, 0.5, 0.65, 0.8):
        runs = []
        for name, seed in product(THRESHOLD_SETS, range(100, 103)):
            scenario = Scenario(name, 0.5, "random", 10, outside, 0.3, 600)
            known, log, test = simulate(data, scenario, seed)
            runs.append(outcome(known, log["text"].to_list(), test, scenario.encoder))
        yield f"{outside:.0%}", *percents(*np.mean(runs, axis=0))


def covered(known, log, encoder):
    """F1 of `covered_by`, the true share of the requests, and its estimates as answers come."""
    with tempfile.TemporaryDirectory() as folder:
        work = intentory.discover(log["text"].to_list(), folder, known=known, encoder=encoder)
        keyed = log.with_columns(key=pl.col("text").map_elements(query_key, pl.String))
        rows, shares = keyed.join(work.queries, on="key"), []
        for count in np.diff([0, *ANSWERS]):
            answer_questions(work, log, count)
            shares.append(Figures(work.state).covered)
    truth = (rows.filter(kind="request")["label"] != NONE).mean()
    return f1(rows["covered_by"], rows["label"]), truth, shares


def coverage(data):
    yield "Bot", "F1 of `covered_by`", "Truly covered", *(f"After {n} answers" for n in ANSWERS)
    for name in BOTS:
        *figures, shares = covered(*(read(data, name, f) for f in FILES), Remembered("small"))
        yield name, *percents(*figures), *("{} ({} to {})".format(*percents(*s)) for s in shares)


def intervals(data):
    """Logs of every style, in draws that were not tuned on."""
    yield "Sets", "Logs", "Answers", "Holds the truth", "Width", "Error"
    for title, names, draws in (("Tuned on", TUNING, 4), ("Held out", HELD_OUT, 12)):
        runs = []
        for name, seed in product(names, range(100, 100 + draws)):
            known, *halves = simulate(data, scenario := Scenario.drawn(name, seed), seed)
            _, truth, shares = covered(known, pl.concat(halves), scenario.encoder)
            runs.append([(a <= truth <= b, b - a, abs(share - truth)) for share, a, b in shares])
        for count, means in zip(ANSWERS, np.mean(runs, axis=0), strict=True):
            yield title, len(runs), count, *percents(*means)


def gains(data):
    """F1 on one half of the messages after true answers about the other, in six halvings."""
    yield "Bot", "Known examples alone", *(f"Gain after {n} (least)" for n in ANSWERS)
    for name in BOTS:
        (known, messages), runs = (read(data, name, f) for f in FILES), []
        for seed in range(6):
            shuffled = messages.sample(fraction=1, shuffle=True, seed=seed // 2)
            log, test = shuffled[seed % 2 :: 2], shuffled[1 - seed % 2 :: 2]
            with tempfile.TemporaryDirectory() as folder:
                how = {"encoder": Remembered("small")}
                work = intentory.discover(log["text"].to_list(), folder, known=known, **how)
                models = [intentory.train(known, **how)]
                for count in np.diff([0, *ANSWERS]):
                    answer_questions(work, log, count)
                    models.append(intentory.train(work, **how))
            runs.append([f1(answers(model, test)["intent"], test["label"]) for model in models])
        alone, *after = np.array(runs).T
        gained = [percents((each - alone).mean(), (each - alone).min()) for each in after]
        yield name, *percents(alone.mean()), *(f"{mean} ({least})" for mean, least in gained)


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
    for table in (small, traffic, thresholds, coverage, intervals, gains, retraining)
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="+", choices=TABLES)
    asked = arguments.parse_args()
    for table in asked.tables:
        rows = TABLES[table](asked.data)
        print_table(next(rows), rows)
