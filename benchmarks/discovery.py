"""How well `discover` finds the intents of labelled sets. Clicks are simulated."""

import re
import tempfile
import zlib
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import intentory
from benchmarks.clicks import simulated_clicks
from benchmarks.common import (
    Remembered,
    matched_accuracy,
    parser,
    peer,
    print_table,
    read,
    some_intents,
)
from intentory.arrays import unit_rows
from intentory.text.key import query_key
from intentory.text.normalize import normalize

SETS = {  # the splits that are clustered; the last is scored
    "banking77": ("train", "test"),
    "clinc150": ("train", "test"),
    "stackoverflow": ("train", "test"),
    "snips": ("train",),
    "dstc11_insurance": ("all",),
    "smp2017": ("train",),
    "clinc150_discovery": ("train", "test"),
    "simplequestions": ("test",),
    "kuake_qic": ("train",),
}
SEARCHES = ["simplequestions", "kuake_qic"]
PLAIN, WITH_KNOWN = list(SETS)[:6], ["banking77", "clinc150_discovery", "stackoverflow"]
FIGURES = ["Accuracy", "NMI", "ARI", "Clusters"]


def encoder_for(name):
    return "multilingual" if name in ("smp2017", "kuake_qic") else "small"


def tuning_half(texts):
    """KUAKE-QIC has one file. Only these rows' labels were used to choose the defaults."""
    return pl.Series([zlib.crc32(text.encode()) % 2 == 0 for text in texts])


class Bench:
    def __init__(self, given, scratch):
        self.data, self.peers, self.seeds = given.data, given.peers, range(given.seeds)
        self.scratch, self.only = Path(scratch), given.only

    def sets(self, names):
        return [name for name in names if name in (self.only or names)]

    def rows(self, name):
        """text, label, split, scored and key."""
        splits = SETS[name]
        rows = pl.concat(
            read(self.data, name, split).with_columns(split=pl.lit(split)) for split in splits
        )
        keys = pl.Series([query_key(text) for text in rows["text"]])
        scored = (pl.col("split") == splits[-1]) & (pl.col("label") != "none")
        if name == "kuake_qic":
            scored &= ~tuning_half(rows["text"])
        return rows.with_columns(scored=scored, key=keys, name=pl.lit(name))

    def discover(self, rows, seed, encoder="small", log=None, folder=None, **settings):
        """The rows with their cluster and covered_by, and the table of clusters."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as fresh:
            log = rows["text"].to_list() if log is None else log
            if rows["name"][0] == "stackoverflow":  # its labels are subjects
                settings["by"] = "topic"
            work = intentory.discover(
                log, folder or fresh, encoder=Remembered(encoder), seed=seed, **settings
            )
            placed = work.queries.select("key", "cluster", "covered_by")
            return rows.join(placed, on="key", maintain_order="left"), work.clusters

    def bertopic(self, runs):
        """For each (rows, encoder, seed), the accuracy of BERTopic's defaults or of its outliers
        reassigned, whichever is better."""
        jobs = []
        for number, (rows, encoder, seed) in enumerate(runs):
            texts, path = rows["text"].to_list(), self.scratch / f"{number}.npy"
            np.save(path, Remembered(encoder).encode([normalize(text) for text in texts]))
            jobs.append({"texts": texts, "vectors": str(path), "seed": seed})
        results = peer(self.peers, "bertopic_topics", runs=jobs)
        return [
            max(scores(rows.with_columns(cluster=pl.Series(each)))[0] for each in topics)
            for (rows, _, _), topics in zip(runs, results, strict=True)
        ]


def scores(rows):
    scored = rows.filter("scored")
    pair = scored["label"].to_list(), scored["cluster"].to_list()
    agreement = [
        100 * score(*pair) for score in (normalized_mutual_info_score, adjusted_rand_score)
    ]
    return 100 * matched_accuracy(*pair), *agreement, rows["cluster"].n_unique()


def cells(runs):
    return [f"{mean:.1f}" for mean in np.mean(list(runs), axis=0)]


def found(rows, intents):
    """The (intent, cluster) pairs whose precision and recall are both at least a half."""
    sized = rows.with_columns(a=pl.len().over("label"), b=pl.len().over("cluster"))
    pairs = sized.filter(pl.col("label").is_in(intents)).group_by("label", "cluster", "a", "b")
    return pairs.len().filter(2 * pl.col("len") >= pl.max_horizontal("a", "b"))


def defaults(bench):
    yield "Data", "Intents", *FIGURES, "Names"
    for name in bench.sets(PLAIN + SEARCHES):
        rows = bench.rows(name)
        runs = [bench.discover(rows, seed, encoder_for(name)) for seed in bench.seeds]
        named = cells([well_named(*run)] for run in runs) if name in PLAIN[:5] else [""]
        intents = rows.filter("scored")["label"].n_unique()
        yield name, intents, *cells(scores(placed) for placed, _ in runs), *named


def well_named(rows, clusters):
    """Of the clusters that mostly hold one intent, the share whose name is nearest to its name."""

    def vectors(names):
        spoken = [re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower() for name in names]
        return unit_rows(Remembered("small").encode(spoken))

    pairs = rows.group_by("cluster", "label").len()
    pure = pairs.filter(2 * pl.col("len") > pl.sum("len").over("cluster")).join(clusters, "cluster")
    intents = rows["label"].unique().sort()
    nearest = (vectors(pure["suggested_name"]) @ vectors(intents).T).argmax(axis=1)
    return 100 * (intents.gather(nearest) == pure["label"]).mean()


def bertopic(bench):
    yield "Data", "BERTopic's accuracy"
    for name in bench.sets(PLAIN + SEARCHES):
        runs = [(bench.rows(name), encoder_for(name), seed) for seed in bench.seeds]
        yield name, f"{np.mean(bench.bertopic(runs)):.1f}"


def true_count(bench):
    yield "Data", *FIGURES
    for name in bench.sets(PLAIN[:3]):
        rows = bench.rows(name)
        count = rows["label"].n_unique()
        runs = (bench.discover(rows, seed, "best", clusters=count)[0] for seed in bench.seeds)
        yield name, *cells(map(scores, runs))


def with_known(bench, rows, seed, encoder, clusters):
    """The figures, and F1 at telling new queries, when 75% of intents have 10% of their rows."""
    intents = some_intents(rows, round(0.75 * rows["label"].n_unique()), seed)
    pool = rows.filter(pl.col("label").is_in(intents), split="train")
    pool = pool.sample(fraction=1, shuffle=True, seed=seed)
    known = pool.filter((pl.int_range(pl.len()) < (pl.len() / 10).round()).over("label"))
    known = known.select("text", "label")
    placed, _ = bench.discover(rows, seed, encoder, known=known, clusters=clusters)
    scored = placed.filter("scored")
    new, said = ~scored["label"].is_in(intents), scored["covered_by"].is_null()
    return *scores(placed), 200 * (new & said).sum() / (new.sum() + said.sum())


def known(bench):
    yield "Data", "Setting", *FIGURES, "F1 of new queries"
    for name in bench.sets(WITH_KNOWN):
        rows = bench.rows(name)
        runs = [("true count, `best`", "best", rows["label"].n_unique())]
        runs += [("no settings", "small", None)] * (name != "stackoverflow")
        for setting, *how in runs:
            yield name, setting, *cells(with_known(bench, rows, s, *how) for s in bench.seeds)


def thinned(rows, seed):
    """Intents in a random order, cut to the largest size over their rank. All rows are scored."""
    rows = rows.unique("key", keep="first", maintain_order=True)
    rows = rows.sample(fraction=1, shuffle=True, seed=seed).with_columns(scored=True)
    order = some_intents(rows, None, seed)
    largest = len(rows.filter(label=order[0]))
    return pl.concat(
        rows.filter(label=intent).head(max(1, round(largest / rank)))
        for rank, intent in enumerate(order, 1)
    )


def uneven(bench):
    yield "Data", "Queries", *FIGURES, "BERTopic's accuracy", "Rare intent found"
    names, others = ["banking77", "stackoverflow"], bench.rows("clinc150")
    runs = [(thinned(bench.rows(n), seed), "small", seed) for n in names for seed in bench.seeds]
    theirs = np.reshape(bench.bertopic(runs), (len(names), -1)).mean(axis=1)
    for name, peer_accuracy in zip(names, theirs, strict=True):
        logs = [thinned(bench.rows(name), seed) for seed in range(max(5, len(bench.seeds)))]
        figures = cells(scores(bench.discover(logs[seed], seed)[0]) for seed in bench.seeds)
        hits = 0
        for seed, rows in enumerate(logs[:5]):
            rare = others.filter(label=some_intents(others, 1, seed)[0])
            rare = rare.sample(round(0.005 * len(rows)), seed=seed).with_columns(label=pl.lit("+"))
            hits += len(found(bench.discover(pl.concat([rows, rare]), seed)[0], ["+"])) > 0
        size = np.mean([len(logs[seed]) for seed in bench.seeds])
        yield name, f"{size:,.0f}", *figures, f"{peer_accuracy:.1f}", f"{hits} of 5"


def clicks(bench):
    yield "Simulated clicks", *FIGURES
    rows = bench.rows("banking77")
    kinds = {"Many hosts": {}, "One host": {"one_site": True}, "Random": {"specialist": 0}}
    for kind, how in kinds.items():
        logs = (simulated_clicks(rows, seed, **how) for seed in bench.seeds)
        runs = (bench.discover(rows, seed, log=log)[0] for seed, log in enumerate(logs))
        yield kind, *cells(map(scores, runs))


def weeks(bench):
    """Ten equal weeks beside one run. Ten intents begin in week five. In the reviewed runs, a
    simulated reviewer names five clusters after each of the first three: the largest undecided
    ones that mostly hold one intent."""
    yield "Data", "Runs", "Accuracy", "Of 10 late intents, found", "Clusters", "Ids kept, %"
    for name, way in product(bench.sets(PLAIN[:2]), ("One", "Weekly", "Weekly, reviewed")):
        runs = []
        for seed in bench.seeds:
            rows = bench.rows(name).unique("key", keep="first", maintain_order=True)
            rows = rows.sample(fraction=1, shuffle=True, seed=seed)
            late, number = some_intents(rows, 10, seed), pl.int_range(pl.len())
            week = pl.when(pl.col("label").is_in(late)).then(4 + number % 6).otherwise(number % 10)
            rows = rows.with_columns(week=0 if way == "One" else week)
            folder, ids = bench.scratch / f"{name}-{way}-{seed}", []
            for (week,), log in rows.sort("week").group_by("week", maintain_order=True):
                placed, clusters = bench.discover(
                    rows, seed, log=log["text"].to_list(), folder=folder
                )
                ids.append(set(clusters["cluster"]))
                if way == "Weekly, reviewed" and week < 3:
                    names = dict(
                        placed.group_by("cluster").agg(pl.col("label").mode().min()).rows()
                    )
                    pure = found(placed, placed["label"].unique().to_list())["cluster"]
                    nameable = clusters.filter(
                        pl.col("cluster").is_in(pure.implode()), status="open"
                    )
                    largest = nameable["cluster"].head(5)
                    intentory.Workspace(folder).decide({each: names[each] for each in largest})
            kept = np.mean([len(a & b) / len(a) for a, b in pairwise(ids)] or [1])
            hits = found(placed, late)["label"].n_unique()
            runs.append((scores(placed)[0], hits, len(clusters), 100 * kept))
        yield name, way, *cells(runs)


def regroup(bench):
    yield "Answers", "Accuracy on the other queries", "NMI", "ARI", "Clusters"
    rows, runs = bench.rows("banking77"), {0: [], 200: [], 600: []}
    for seed in bench.seeds:
        folder, asked = bench.scratch / f"regroup-{seed}", rows.filter(split="train")
        runs[0].append(scores(bench.discover(rows, seed, folder=folder)[0]))
        asked = asked.sample(max(runs), shuffle=True, seed=seed).select("text", "label")
        for count in list(runs)[1:]:
            intentory.Workspace(folder).answer(dict(asked.head(count).rows()))
            runs[count].append(scores(bench.discover(rows, seed, folder=folder, regroup=True)[0]))
    yield from ((count, *cells(each)) for count, each in runs.items())


TABLES = {
    table.__name__: table
    for table in (defaults, true_count, known, uneven, clicks, weeks, regroup, bertopic)
}


def main():
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}; all but the last")
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--only", nargs="+", help="the data sets to run")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.tables or list(TABLES)[:-1]:
            lines = TABLES[name](Bench(given, scratch))
            print_table(next(lines), lines)


if __name__ == "__main__":
    main()
