"""What accepting new clusters costs the intents that a bot already had. The review is simulated."""

import tempfile

import polars as pl

import intentory
from benchmarks.common import Remembered, encoder_for, parser, print_table, read, some_intents

SETS = ("banking77", "clinc150", "snips", "smp2017")
GIVEN, PURE = 10, 0.6


def reviewed(train, known, encoder, folder):
    """A workspace in which each new cluster that is pure enough has its true name."""
    given = train.filter(pl.col("label").is_in(known)).group_by("label", maintain_order=True)
    given = given.head(GIVEN).select("text", "label")
    log = train.join(given, on="text", how="anti")
    work = intentory.discover(log["text"].to_list(), folder, known=given, encoder=encoder)
    new = work.queries.join(log, on="text").join(work.clusters.filter(status="open"), on="cluster")
    shares = new.select("cluster", "label").filter(
        pl.len().over("cluster", "label") >= PURE * pl.len().over("cluster")
    )
    work.decide(dict(shares.unique().sort("cluster").rows()))
    return given, work


def right(model, test, intents):
    rows = test.filter(pl.col("label").is_in(intents))
    return f"{100 * (pl.Series(model.answers(rows['text']).intent) == rows['label']).mean():.1f}"


def rows(data):
    for name in SETS:
        train, test = read(data, name, "train"), read(data, name, "test")
        intents = some_intents(train, None, 0)
        known, encoder = intents[: len(intents) // 2], Remembered(encoder_for(name))
        with tempfile.TemporaryDirectory() as folder:
            shuffled = train.sample(fraction=1, shuffle=True, seed=0)
            given, work = reviewed(shuffled, known, encoder, folder)
            added = sorted(set(work.intents) - set(known))
            before, after = (intentory.train(each, encoder=encoder) for each in (given, work))
        figures = right(before, test, known), right(after, test, known), right(after, test, added)
        yield name, len(known), len(added), *figures


if __name__ == "__main__":
    header = ["Set", "Known intents", "Added", "Known, before", "Known, after", "Added, after"]
    print_table(header, rows(parser(__doc__).parse_args().data))
