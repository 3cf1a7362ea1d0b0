"""What a review by clusters teaches, and what it costs the known intents.

python -m benchmarks.harm --data DATA [inferred] [taken] [live] [--review WAY] [--split dev]

A simulated reviewer names each cluster after the true label of most of its queries.
"""

import tempfile

import numpy as np
import polars as pl

import intentory
from benchmarks.common import parser, print_table, read, some_intents
from intentory.text.key import query_key

EVEN = ["banking77", "clinc150", "stackoverflow"]
BOTS = ["hint3_curekart", "hint3_sofmattress"]
SHOTS = 10


def with_truth(table, log):
    truth = {query_key(text): label for text, label in log.select("text", "label").iter_rows()}
    return table.with_columns(truth=pl.Series([truth.get(query_key(t)) for t in table["text"]]))


def majorities(work, log):
    """cluster, its commonest label, and that label's share."""
    commonest = pl.col("truth").mode().sort().first()
    return (
        with_truth(work.queries, log)
        .group_by("cluster")
        .agg(label=commonest, share=(pl.col("truth") == commonest).mean())
    )


def review(work, log):
    """Out-of-scope clusters are named as new intents."""
    named = majorities(work, log).select("cluster", "label").iter_rows()
    work.decide({each: f"new_{each}" if label == "none" else label for each, label in named})


def answer_questions(work, log, count=100):
    """The other way to review. Out-of-scope queries are answered with `none`."""
    for done in range(0, count, 20):
        asked = work.questions(int(min(20, count - done)))
        work.answer(dict(with_truth(asked, log).select("text", "truth").iter_rows()))


def label_all(work, log):
    """The ceiling for any review."""
    work.answer(dict(log.select("text", "label").iter_rows()))


REVIEWS = {"clusters": review, "questions": answer_questions, "all": label_all}


def answers(model, test):
    return np.array([answer.intent for answer in model.predict(test["text"].to_list())])


def inferred_row(name, log, folder):
    work = intentory.discover(log.select("text"), folder, by="topic")
    review(work, log)
    clear = majorities(work, log).filter(pl.col("share") > 0.5)
    members = with_truth(work.queries, log).join(clear, on="cluster")
    chosen = members.filter(pl.col("text").is_in(work.examples["text"].implode()))
    right = [f"{(rows['truth'] == rows['label']).mean():.1%}" for rows in (members, chosen)]
    return name, f"{len(members):,}", right[0], f"{len(chosen):,}", right[1]


def before_and_after(known, log, test, folder, way, by=None):
    """Accuracy from the known examples and after the review, and the share of the rows that were
    correctly given a known intent and now get a new one."""
    work = intentory.discover(log.select("text"), folder, known=known, by=by)
    REVIEWS[way](work, log)
    before, after = (answers(intentory.train(source), test) for source in (known, work))
    truth = test["label"].to_numpy()
    kept = (before == truth) & (truth != "none")
    taken = ~np.isin(after[kept], [*known["label"], "none"])
    after = np.where(np.char.startswith(after, "new_"), "none", after)
    return 100 * np.array([(before == truth).mean(), (after == truth).mean(), taken.mean()])


def taken_row(name, log, test, folder, way):
    """Half of the intents are known, each from a few examples that the log then lacks."""
    intents = some_intents(log, log["label"].n_unique() // 2, 0)
    given = pl.col("label").is_in(intents) & (pl.int_range(pl.len()).over("label") < SHOTS)
    return name, *before_and_after(
        log.filter(given), log.filter(~given), test, folder, way, "topic"
    ).round(1)


def live_row(name, known, traffic, folder, splits, way):
    figures = []
    for seed in range(splits):
        half = pl.Series(np.random.default_rng(seed).permutation(len(traffic)) % 2 == 0)
        log, test = traffic.filter(half), traffic.filter(~half)
        figures.append(before_and_after(known, log, test, f"{folder}-{seed}", way))
    before, after, taken = np.mean(figures, axis=0)
    gains = [each[1] - each[0] for each in figures]
    gain = f"{after - before:.1f} ({min(gains):.1f} to {max(gains):.1f})"
    return name, f"{before:.1f}", f"{after:.1f}", gain, f"{taken:.1f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", default=["inferred", "taken", "live"])
    arguments.add_argument("--review", default="clusters", choices=list(REVIEWS))
    arguments.add_argument("--halvings", type=int, default=5, help="of each bot's traffic")
    arguments.add_argument("--split", default="test", choices=["dev", "test"], help="for `taken`")
    options = arguments.parse_args()

    def files(name, split="test"):
        return read(options.data, name, "train"), read(options.data, name, split)

    with tempfile.TemporaryDirectory() as scratch:
        if "inferred" in options.parts:
            rows = (inferred_row(n, files(n)[0], f"{scratch}/{n}") for n in EVEN)
            print_table(["Log", "Members", "Right", "Examples", "Right"], rows)
        if "taken" in options.parts:
            rows = (
                taken_row(n, *files(n, options.split), f"{scratch}/{n}-2", options.review)
                for n in EVEN
            )
            print_table(["Log", "Before", "After", "Taken %"], rows)
        if "live" in options.parts:
            ways = options.halvings, options.review
            rows = (live_row(n, *files(n), f"{scratch}/{n}", *ways) for n in BOTS)
            print_table(["Bot", "Before", "After", "Gain", "Taken %"], rows)


if __name__ == "__main__":
    main()
