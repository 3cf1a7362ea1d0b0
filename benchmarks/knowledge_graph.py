"""Table 1 of the Click Intent Model paper, and its sweeps, on the movies data."""

import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, parser, print_table, read
from intentory.review.examples import PER_INTENT
from intentory.text.key import query_key

KNOWN = ["directed_by", "starred_actors", "release_year", "in_language", "has_genre", "has_tags"]
NEW = ["age_rating", "review", "producer", "character", "country"]
NEW += ["soundtrack", "revenue", "budget", "trailer"]
LOOKED_AT = 40  # clusters, besides the covered ones
CLUSTERS, ADDED, LOG_SHARES = (20, 40, 60), (100, 300, 1000), (0.25, 0.5, 1)
SPLITS = ("dev", "test")


def simulated_review(work, labels):
    """Decisions: each cluster gets its commonest label if half of its queries have that."""
    truth = {query_key(text): label.split("|") for text, label in labels.iter_rows()}
    clusters = work.clusters.sort("queries", "cluster", descending=[True, False])
    covered = pl.col("covered_by").is_not_null()
    rows = []
    for cluster in [
        *clusters.filter(covered)["cluster"],
        *clusters.filter(~covered)["cluster"][:LOOKED_AT],
    ]:
        keys = work.queries.filter(cluster=cluster)["key"]
        counts = Counter(label for key in keys for label in set(truth[key]))
        label = min(counts, key=lambda name: (-counts[name], name), default="none")
        rows.append((cluster, label if label != "none" and 2 * counts[label] >= len(keys) else "-"))
    return pl.DataFrame(rows, ["cluster", "intent"], orient="row")


def f1_by_intent(model, examples):
    predicted = [set(each.intents) for each in model.predict(examples["text"].to_list())]
    pairs = list(zip(predicted, examples["label"].str.split("|").to_list(), strict=True))
    return {
        intent: 200
        * sum(intent in said and intent in truth for said, truth in pairs)
        / sum((intent in said) + (intent in truth) for said, truth in pairs)
        for intent in KNOWN + NEW
    }


class Experiment:
    """Each run is made once, however many rows and sweeps use it."""

    def __init__(self, data, scratch, seed):
        self.data, self.scratch, self.seed = data, Path(scratch), seed
        self.graph, self.encoder = data / "movies/graph.tsv", Remembered("small")
        self.labels = read(data, "movies", "log_labels")
        for name in ("log", "known", "reviewed", "run"):
            setattr(self, name, cache(getattr(self, name)))

    def log(self, share):
        clicks = read(self.data, "movies", "clicks")
        queries = clicks["query"].unique().sort().sample(fraction=share, shuffle=True, seed=0)
        return clicks.filter(pl.col("query").is_in(queries.implode()))

    def known(self, share):
        passages = self.data / "movies/passages.tsv"
        return intentory.bootstrap(self.graph, passages, log=self.log(share)).examples

    def reviewed(self, row, clusters, share):
        flags = "NW" if row == "Default" else row.partition("-")[2]
        work = intentory.discover(
            self.log(share),
            self.scratch / f"{row}-{clusters}-{share}",
            known=self.known(share) if "W" in flags else None,
            entities=self.graph if "N" in flags else None,
            clusters=clusters,
            seed=self.seed,
            **({"encoder": self.encoder} if row == "Default" else {"method": "cim"}),
        )
        work.apply(simulated_review(work, self.labels))
        return work, flags

    def run(self, row, clusters, added, share):
        work, flags = self.reviewed(row, clusters, share)
        sources = [work] if "W" in flags else [work, self.known(share)]
        return self.scores(sources, "hybrid" if row == "Default" else "boost", per_intent=added)

    def scores(self, sources, method, **settings):
        """For each split, the F1 of each intent."""
        encoder = self.encoder if method == "hybrid" else None
        model = intentory.train(sources, method=method, encoder=encoder, seed=self.seed, **settings)
        return {split: f1_by_intent(model, read(self.data, "movies", split)) for split in SPLITS}


def macro(scores, splits=SPLITS):
    return [np.mean([scores[s][i] for i in group]) for s in splits for group in (KNOWN, NEW)]


def cells(scores):
    return [f"{figure:.1f}" for figure in macro(scores)]


def table_one(experiment, best):
    known, graph = experiment.known(1), experiment.graph
    yield "Bootstrap", "", *cells(experiment.scores(known, "boost"))
    yield "Bootstrap-N", "", *cells(experiment.scores(known, "boost", entities=graph))
    for row in ("CIM", "CIM-W", "CIM-N", "CIM-NW"):
        runs = {clusters: experiment.run(row, clusters, None, 1) for clusters in CLUSTERS}
        best[row] = max(runs, key=lambda clusters: sum(macro(runs[clusters], ["dev"])))
        yield row, best[row], *cells(runs[best[row]])
    yield "Supervised", "", *cells(experiment.scores(experiment.labels, "boost"))
    yield from default_rows(experiment)


def default_rows(experiment):
    known, graph = experiment.known(1), experiment.graph
    yield "Default, bootstrap alone", "", *cells(experiment.scores(known, "hybrid", entities=graph))
    found = len(experiment.reviewed("Default", None, 1)[0].clusters)
    yield "Default", f"{found}, found", *cells(experiment.run("Default", None, None, 1))
    supervised = experiment.scores(experiment.labels, "hybrid", entities=graph)
    yield "Default, supervised", "", *cells(supervised)


def sweeps(experiment, row, clusters):
    for share in LOG_SHARES:
        yield row, f"{share:.0%} of the log", *cells(experiment.run(row, clusters, None, share))
    for count in CLUSTERS:
        yield row, f"{count} clusters", *cells(experiment.run(row, count, None, 1))
    for added in ADDED:
        scores = experiment.run(row, clusters, None if added == PER_INTENT else added, 1)
        yield row, f"{added:,} added to each intent", *cells(scores)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--seed", type=int, default=0)
    arguments.add_argument("--default-only", action="store_true", help="skip the paper's rows")
    given = arguments.parse_args()
    figures = [f"{split.title()} {group}" for split in SPLITS for group in ("known", "new")]
    with tempfile.TemporaryDirectory() as scratch:
        experiment, best = Experiment(given.data, scratch, given.seed), {"Default": None}
        rows = default_rows(experiment) if given.default_only else table_one(experiment, best)
        print_table(["Model", "Clusters", *figures], rows)
        scores = experiment.run("Default", None, None, 1)["test"]
        print_table(["Intent", "Test F1"], ((name, f"{f1:.1f}") for name, f1 in scores.items()))
        if not given.default_only:
            rows = (
                line for row in ("CIM-NW", "Default") for line in sweeps(experiment, row, best[row])
            )
            print_table(["Model", "Setting", *figures], rows)


if __name__ == "__main__":
    main()
