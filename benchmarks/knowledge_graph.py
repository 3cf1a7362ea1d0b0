"""Table 1 of the Click Intent Model paper on the movies data."""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, parser, print_table, read
from intentory.text.key import query_key

KNOWN = ["directed_by", "starred_actors", "release_year", "in_language", "has_genre", "has_tags"]
NEW = ["age_rating", "review", "producer", "character", "country"]
NEW += ["soundtrack", "revenue", "budget", "trailer"]
LOOKED_AT = 40  # clusters, besides the covered ones
SPLITS = ("dev", "test")


def simulated_review(work, labels):
    """Decisions: each cluster gets its commonest label if half of its queries have that."""
    truth = {query_key(text): label.split("|") for text, label in labels.iter_rows()}
    clusters = work.clusters.sort("queries", "cluster", descending=[True, False])
    covered = pl.col("covered_by").is_not_null()
    queries, rows = work.queries, []
    for cluster in [
        *clusters.filter(covered)["cluster"],
        *clusters.filter(~covered)["cluster"][:LOOKED_AT],
    ]:
        keys = queries.filter(cluster=cluster)["key"]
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
    def __init__(self, data, clusters):
        self.data, self.clusters = data, clusters
        self.graph, self.encoder = data / "movies/graph.tsv", Remembered("small")
        self.log, self.labels = read(data, "movies", "clicks"), read(data, "movies", "log_labels")
        passages = data / "movies/passages.tsv"
        self.known = intentory.bootstrap(self.graph, passages, log=self.log).examples

    def discovered(self, row, seed=0):
        """Discover, review and train. In a row's name, W clamps and N replaces entities."""
        default, cim = row == "Default", {"method": "cim", "clusters": self.clusters}
        flags = "NW" if default else row.partition("-")[2]
        with tempfile.TemporaryDirectory() as scratch:
            work = intentory.discover(
                self.log,
                Path(scratch, "work"),
                known=self.known if "W" in flags else None,
                entities=self.graph if "N" in flags else None,
                seed=seed,
                **({"encoder": self.encoder} if default else cim),
            )
            work.apply(simulated_review(work, self.labels))
            sources = [work] if "W" in flags else [work, self.known]
            return self.scores(sources, "hybrid" if default else "boost", seed=seed)

    def scores(self, sources, method, **settings):
        """For each split, the F1 of each intent."""
        encoder = self.encoder if method == "hybrid" else None
        model = intentory.train(sources, method=method, encoder=encoder, **settings)
        return {split: f1_by_intent(model, read(self.data, "movies", split)) for split in SPLITS}


def cells(scores):
    return [f"{np.mean([scores[s][i] for i in kind]):.1f}" for s in SPLITS for kind in (KNOWN, NEW)]


def table_one(run, seeds):
    yield "Bootstrap", run.scores(run.known, "boost")
    for row in ("CIM", "CIM-W", "CIM-N"):
        yield row, run.discovered(row)
    for seed in range(seeds):
        yield f"CIM-NW, seed {seed}", run.discovered("CIM-NW", seed)
    yield "Supervised", run.scores(run.labels, "boost")


def defaults(run, seeds):
    yield "Default, bootstrap alone", run.scores(run.known, "hybrid", entities=run.graph)
    for seed in range(min(seeds, 2)):
        yield f"Default, seed {seed}", run.discovered("Default", seed)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--seeds", type=int, default=4, help="of CIM-NW; Default takes up to 2")
    arguments.add_argument("--clusters", type=int, default=60, help="of the CIM rows")
    arguments.add_argument("--default-only", action="store_true", help="skip the paper's rows")
    given = arguments.parse_args()
    run = Experiment(given.data, given.clusters)
    figures = [f"{split.title()} {group}" for split in SPLITS for group in ("known", "new")]
    for table in [defaults] if given.default_only else [table_one, defaults]:
        rows = ([name, *cells(scores)] for name, scores in table(run, given.seeds))
        print_table(["Model", *figures], rows)


if __name__ == "__main__":
    main()
