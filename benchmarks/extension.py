"""What naming new clusters gives a bot, and what it costs its known intents.

python -m benchmarks.extension --data DATA [--split dev] [--draws 3]

The review is simulated.
"""

import tempfile

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, encoder_for, parser, print_table, read, some_intents

SETS = ("banking77", "clinc150", "snips", "smp2017")
GIVEN, PURE = 10, 0.6
HEADER = ["Set", "Known, before", "Known, after", "Added", "Reviewed", "Unnamed, rejected"]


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


def right(model, test, intents, answer=None):
    """The share of these intents' rows that get their label, or else this `answer`."""
    rows = test.filter(pl.col("label").is_in(intents))
    if rows.is_empty():
        return np.nan
    return (pl.Series(model.answers(rows["text"]).intent) == (answer or rows["label"])).mean()


def figures(train, test, encoder, seed):
    """The columns of HEADER, for one draw of the known intents."""
    intents = some_intents(train, None, seed)
    known = intents[: len(intents) // 2]
    with tempfile.TemporaryDirectory() as folder:
        shuffled = train.sample(fraction=1, shuffle=True, seed=seed)
        given, work = reviewed(shuffled, known, encoder, folder)
        added = sorted(set(work.intents) - set(known))
        before, after = (intentory.train(each, encoder=encoder) for each in (given, work))
        logged = work.queries.join(train, on="text").filter(pl.col("label").is_in(added))
    return (
        right(before, test, known),
        right(after, test, known),
        right(after, test, added),
        logged["intent"].eq_missing(logged["label"]).mean(),
        right(after, test, sorted(set(intents) - {*known, *added}), "none"),
    )


def rows(data, split, draws):
    for name in SETS:
        files = read(data, name, "train"), read(data, name, split)
        each = [figures(*files, Remembered(encoder_for(name)), seed) for seed in range(draws)]
        means = pl.DataFrame(100 * np.array(each), orient="row").fill_nan(None).mean().row(0)
        cells = ["" if mean is None else f"{mean:.1f}" for mean in means]
        cells[2] += f" ({', '.join(f'{100 * draw[2]:.0f}' for draw in each)})"
        yield name, *cells


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="test", choices=["dev", "test"])
    arguments.add_argument("--draws", type=int, default=3, help="of the known intents")
    options = arguments.parse_args()
    print_table(HEADER, rows(options.data, options.split, options.draws))
