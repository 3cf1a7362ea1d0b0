"""`discover` on real conversations, and on clean logs with footers or templates added."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

import intentory
from benchmarks.common import (
    ROOT,
    Remembered,
    encoder_for,
    matched_accuracy,
    parser,
    print_table,
    read,
    some_intents,
)
from benchmarks.hindi import ROWS
from intentory.arrays import unit_rows
from intentory.text.key import query_key
from intentory.text.lexicon import Lexicon

DOMAINS = "finance", "airline", "software"
WITH_IDS = "conversation", "turn", "text"
SMALL_TALK = ["openinggreeting", "closinggreeting", "thankyou", "confirmation", "rejection"]
NO_CHATS = {
    "banking77": "test",
    "clinc150": "test",
    "stackoverflow": "test",
    "snips": "test",
    "smp2017": "test",
    "movies": "test",
    "kuake_qic": "train",
    "sogouq": "clicks_2008",
}
# The footers and templates are model-written.
FOOTERS = {
    "Four stock footers": [
        "\n\nSent from my iPhone",
        "\n\nBest regards,\nDana Whitfield\nOffice Manager | Northgate Supplies",
        "\n\nThis e-mail and any attachments are confidential and intended solely for the "
        "addressee. If you have received it in error, please notify the sender and delete it.",
        "\n\nOn Mon, 3 Mar 2025 at 09:14, Support wrote:\n> Thank you for contacting us. "
        "We will reply within two working days.",
    ],
    "Four of a company's own, on the same line": [
        " Proud sponsor of the county youth orchestra since 1998.",
        " [Submitted through the contact form of the mobile site]",
        " Our warehouse closes early on Fridays during the summer months.",
        " Think of the trees before you put this on paper.",
    ],
}
TEMPLATES = [
    "Order #{number} has been shipped and will arrive in {small} days",
    "Your verification code is {number}. Do not share it with anyone",
    "Ticket {code} was updated by the system on 2025-03-{small}",
]


class Bench:
    def __init__(self, given, scratch):
        self.data, self.seeds, self.scratch = given.data, range(given.seeds), scratch
        self.chat = cache(self.chat)

    def discover(self, rows, columns=("text",), encoder="small", **settings):
        """The rows with their query's cluster and kind, and the workspace."""
        folder = tempfile.mkdtemp(dir=self.scratch)
        work = intentory.discover(
            rows.select(columns), folder, encoder=Remembered(encoder), **settings
        )
        keyed = rows.with_columns(key=pl.Series([query_key(text) for text in rows["text"]]))
        placed = work.queries.select("key", "cluster", "kind")
        return keyed.join(placed, on="key", maintain_order="left"), work, Path(folder)

    def turns(self, domain):
        """The turns with their true kind, which is null for `outofdomain`."""
        kinds = dict.fromkeys(SMALL_TALK, "small_talk") | {
            "contentonly": "answer",
            "outofdomain": None,
        }
        truth = pl.col("label").replace_strict(kinds, default="request")
        return read(self.data, "multidogo", domain).drop_nulls("text").with_columns(truth=truth)

    def chat(self, domain, ids=True):
        return self.discover(self.turns(domain), WITH_IDS if ids else ("text",))

    def clean(self, name, seed):
        """400 queries of ten intents."""
        rows = read(self.data, name, "train")
        rows = rows.filter(pl.col("label").is_in(some_intents(rows, 10, seed)))
        return rows.sample(400, seed=seed).with_row_index()

    def accuracy(self, rows, seed):
        scored = self.discover(rows, seed=seed)[0].drop_nulls("label")
        return 100 * matched_accuracy(scored["label"], scored["cluster"])


def request_f1(rows, found):
    rows = rows.drop_nulls("truth").select(true=pl.col("truth") == "request", found=found)
    both = (rows["true"] & rows["found"]).sum()
    return f"{200 * both / (rows['true'].sum() + rows['found'].sum()):.1f}"


def kinds(bench):
    yield "Domain", "F1", "F1 without conversation ids", "Trained on the true labels"
    for domain in DOMAINS:
        rows, flat = bench.chat(domain)[0], bench.chat(domain, False)[0]
        scored, found = rows.drop_nulls("truth"), pl.col("kind") == "request"
        vectors = unit_rows(Remembered("small").encode(Lexicon().prepare(scored["text"])))
        supervised = cross_val_predict(
            LogisticRegression(C=10, max_iter=300),
            vectors,
            (scored["truth"] == "request").to_numpy(),
            groups=scored["conversation"].to_numpy(),
            cv=GroupKFold(5),
        )
        yield (
            domain,
            request_f1(rows, found),
            request_f1(flat, found),
            request_f1(scored, pl.lit(pl.Series(supervised))),
        )


def mixed(bench):
    """Simulated: other sets' requests, between small talk and answers drawn from multidogo."""
    yield (
        "Requests from",
        "Opening ones found, %",
        "Later ones",
        "Without ids",
        "Others taken for requests",
    )
    turns = bench.turns("finance")
    talk, answers = (
        turns.filter(truth=kind)["text"].to_list() for kind in ("small_talk", "answer")
    )
    for name in "banking77", "clinc150", "snips", "hint3_curekart":
        random = np.random.default_rng(0)
        asked = iter(read(bench.data, name, "train")["text"].sample(600, shuffle=True, seed=0))
        script = [
            (str(number), turn, role, str(random.choice(pool)) if pool else next(asked))
            for number in range(300)
            for turn, (role, pool) in enumerate(
                [("other", talk), ("first", []), *[("other", answers)] * 2, ("later", [])]
            )
        ]
        rows = pl.DataFrame(script, ["conversation", "turn", "role", "text"], orient="row")
        whole, flat = (bench.discover(rows, columns)[0] for columns in (WITH_IDS, ["text"]))
        parts = [
            *(whole.filter(role=role) for role in ("first", "later")),
            flat.filter(pl.col("role") != "other"),
            whole.filter(role="other"),
        ]
        yield name, *(f"{100 * (part['kind'] == 'request').mean():.1f}" for part in parts)


def searches(bench):
    yield "Data", "Requests, % of rows"
    for name, split in NO_CHATS.items():
        rows = read(bench.data, name, split).rename({"query": "text"}, strict=False).head(3_000)
        chinese = name in ("kuake_qic", "sogouq")
        rows = bench.discover(
            rows.drop_nulls("text"),
            encoder="multilingual" if chinese else encoder_for(name),
            sample=300,
        )[0]
        yield name, f"{100 * (rows['kind'] == 'request').mean():.1f}"


def calls(bench):
    """Settings were chosen on every other test row of each intent. The rest are held out."""
    yield "Turns learned from", "Accuracy", "Lowest", "Highest", "Tuning half", "Held-out half"
    turns, test = (read(bench.data, "dstc11_banking", split) for split in ("calls", "test"))
    vectors, asked = (Remembered("small").encode(each["text"].to_list()) for each in (turns, test))
    tuning = test.select(pl.int_range(pl.len()).over("label") % 2 == 0).to_series()
    found = [bench.discover(turns, seed=seed)[0].with_row_index() for seed in bench.seeds]
    for name, taken in ("All", pl.lit(True)), ("Requests", pl.col("kind") == "request"):
        runs = []
        for rows in (each.filter(taken) for each in found):
            learner = LogisticRegression(class_weight="balanced", max_iter=1_000)
            learner.fit(vectors[rows["index"]], rows["cluster"])
            answered = test.with_columns(cluster=learner.predict(asked))
            parts = answered, answered.filter(tuning), answered.filter(~tuning)
            runs.append([100 * matched_accuracy(part["label"], part["cluster"]) for part in parts])
        whole, *halves = np.array(runs).T
        figures = whole.mean(), min(whole), max(whole), *map(np.mean, halves)
        yield name, *(f"{figure:.1f}" for figure in figures)


def noise(bench):
    yield "Data", "Clean", *FOOTERS, "1,200 rows from templates"
    for name in "banking77", "clinc150":
        runs = []
        for seed in bench.seeds:
            rows, random = bench.clean(name, seed), np.random.default_rng(seed)
            signed = [
                rows.with_columns(pl.col("text") + pl.Series(random.choice(footers, len(rows))))
                for footers in FOOTERS.values()
            ]
            filled = [
                template.format(
                    number=random.integers(10**5, 10**6),
                    small=random.integers(10, 29),
                    code="".join(random.choice(list("ABCDEFGHJK23456789"), 6)),
                )
                for template in TEMPLATES * 400
            ]
            flooded = pl.concat([rows, pl.DataFrame({"text": filled})], how="diagonal")
            runs.append([bench.accuracy(each, seed) for each in (rows, *signed, flooded)])
        yield name, *(f"{mean:.1f}" for mean in np.mean(runs, axis=0))


def opposites(bench):
    yield "Known intents", "Clusters", "Accuracy", "Covered, %", "By the wrong intent, %"
    log, known = (ROOT / "tests" / "chats" / f"opposites_{name}.csv" for name in ("log", "known"))
    for name, given in ("None", {}), ("Four of the eight", {"known": known}):
        runs = []
        for seed in bench.seeds:
            rows, work, _ = bench.discover(pl.read_csv(log), seed=seed, **given)
            covered = rows.join(work.queries.select("key", "covered_by").drop_nulls(), on="key")
            wrong = covered.filter(pl.col("covered_by") != pl.col("gold"))
            accuracy = matched_accuracy(rows["gold"], rows["cluster"])
            shares = accuracy, len(covered) / len(rows), len(wrong) / len(rows)
            runs.append([len(work.clusters), *(100 * share for share in shares)])
        yield name, *(f"{mean:.1f}" for mean in np.mean(runs, axis=0))


def hindi(bench):
    yield "Accuracy on the Hindi", "On the English", "Hindi in its largest cluster, %"
    written = pl.DataFrame(ROWS, ["text", "label"], orient="row").with_columns(hindi=True)
    english, runs = read(bench.data, "clinc150", "train").with_columns(hindi=False), []
    for seed in bench.seeds:
        intents = [*written["label"].unique(), *some_intents(english, 8, seed)]
        chosen = english.filter(pl.col("label").is_in(intents)).sample(880, seed=seed)
        rows = bench.discover(pl.concat([written, chosen]), encoder="multilingual", seed=seed)[0]
        parts = rows.filter("hindi"), rows.filter(~pl.col("hindi"))
        largest = parts[0]["cluster"].value_counts(normalize=True)["proportion"].max()
        runs.append(
            [*(matched_accuracy(part["label"], part["cluster"]) for part in parts), largest]
        )
    yield [f"{100 * mean:.1f}" for mean in np.mean(runs, axis=0)]


TABLES = {
    table.__name__: table for table in (kinds, mixed, searches, calls, noise, opposites, hindi)
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    arguments.add_argument("--seeds", type=int, default=3)
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given, scratch)
        for name in given.tables:
            rows = TABLES[name](bench)
            print_table(next(rows), rows)
