"""What a review by clusters teaches, and what it costs the known intents.

python -m benchmarks.harm --data DATA

A simulated reviewer names each cluster after the true label of most of its queries.
"""

import tempfile

import numpy as np
import polars as pl

import intentory
from benchmarks.common import parser, print_table, read, some_intents
from intentory.text.key import query_key

EVEN = ["banking77", "stackoverflow"]
BOTS = ["hint3_curekart", "hint3_sofmattress"]
SHOTS = 10


def with_truth(table, log):
    truth = {query_key(text): label for text, label in log.select("text", "label").iter_rows()}
    return table.with_columns(truth=pl.Series([truth.get(query_key(t)) for t in table["text"]]))


def name_clusters(work, log):
    """Out-of-scope clusters are named as new intents."""
    commonest = pl.col("truth").mode().sort().first()
    named = with_truth(work.queries, log).group_by("cluster").agg(commonest).rows()
    work.decide({each: f"new_{each}" if label == "none" else label for each, label in named})


def answer_questions(work, log, count=100):
    """The other way to review. Out-of-scope queries are answered with `none`."""
    for done in range(0, count, 20):
        asked = work.questions(int(min(20, count - done)))
        work.answer(dict(with_truth(asked, log).select("text", "truth").iter_rows()))


def before_and_after(known, log, test, folder, by=None):
    """The shares that are answered rightly, and the share that new intents have taken."""
    work = intentory.discover(log.select("text"), folder, known=known, by=by)
    name_clusters(work, log)
    models = intentory.train(known), intentory.train(work)
    before, after = (np.array(model.answers(test["text"].to_list()).intent) for model in models)
    truth, old = test["label"].to_numpy(), known["label"].unique().to_list()
    is_known = np.isin(truth, old) & (truth != "none")
    is_new = ~is_known & (truth != "none")
    taken = ~np.isin(after[is_known & (before == truth)], [*old, "none"])
    right = (before == truth)[is_known], (after == truth)[is_known], (after == truth)[is_new]
    return [f"{each.mean():.1%}" if len(each) else "" for each in (*right, taken)]


def rows(data, scratch):
    for name in EVEN:  # half of the intents are known, from examples that the log then lacks
        log, test = read(data, name, "train"), read(data, name, "dev")
        intents = some_intents(log, log["label"].n_unique() // 2, 0)
        given = pl.col("label").is_in(intents) & (pl.int_range(pl.len()).over("label") < SHOTS)
        known, log = log.filter(given), log.filter(~given)
        yield name, *before_and_after(known, log, test, f"{scratch}/{name}", "topic")
    for name in BOTS:
        known, traffic = read(data, name, "train"), read(data, name, "test")
        half = pl.Series(np.random.default_rng(0).permutation(len(traffic)) % 2 == 0)
        log, test = traffic.filter(half), traffic.filter(~half)
        yield name, *before_and_after(known, log, test, f"{scratch}/{name}")


if __name__ == "__main__":
    header = ["Log", "Known intents' rows, before", "After", "New intents' rows", "Taken"]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(header, rows(parser(__doc__).parse_args().data, scratch))
