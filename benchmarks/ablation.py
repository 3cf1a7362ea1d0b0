"""What each stage of `joint` adds, on the rows that its defaults were chosen on."""

from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from benchmarks.clicks import simulated_clicks
from benchmarks.common import Remembered, matched_accuracy, parser, print_table, read, some_intents
from benchmarks.discovery import encoder_for, thinned, tuning_half
from benchmarks.shop_log import shop_log
from intentory.arrays import unit_rows
from intentory.discovery.fitting.features import count_clicks, count_content, count_frames
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.joint.solve import solve_joint
from intentory.discovery.sites import sites_of
from intentory.text.frames import Frames
from intentory.text.normalize import normalize
from intentory.text.polarity.opposites import polarities

PLAIN = ["Even", "Uneven", "Small"]
# The groups of sets that a stage acts on, and the constant in `joint/` that switches it off.
STAGES = {
    "Smoothing": (PLAIN, "initial._SMOOTHING", 0),
    "Words in the graph": (PLAIN, "neighbours._WORD_WEIGHT", 0),
    "Fading links": (PLAIN, "neighbours._FADE", 99),
    "Word pull": (PLAIN, "initial._PULL_ROWS", 10**6),
    "Size power": (PLAIN, "initial._SIZE_POWERS", (1, 1, 1)),
    "Size prior": (PLAIN, "initial._SIZE_PRIORS", (0, 0, 0)),
    "Price for large clusters": (["Large"], "tree._LARGE_BONUS", 0),
    "Words and clicks in the model": ([*PLAIN, "Clicks"], "mixture._WEIGHTS", (0,)),
    "Neighbours' posteriors": ([*PLAIN, "Known"], "mixture._NEIGHBOUR_SHARE", 0),
    "Spare clusters": (["Clicks"], "solve._SPARE", 1),
    "Clicks in merging": (["Clicks"], "solve._CLICK_WEIGHT", 0),
    "Own clicks": (["Clicks"], "mixture._OWN_CLICKS", 0),
    "Taught metric": (["Known"], "points._SHRINKAGE", 1e4),
    "Known intents' reluctance to merge": (["Known"], "solve._RELUCTANCE", 0),
    "Merging by cue": (["Searches"], "wordings._MAJORITY", 1),
    "Spare clusters for that": (["Searches"], "initial._CUE_SPARE", 1),
}


@dataclass(frozen=True)
class Case:
    problem: Problem
    labels: pl.Series  # null where a row is not scored

    def accuracy(self, seed):
        clusters = solve_joint(replace(self.problem, seed=seed)).clusters
        scored = self.labels.is_not_null().to_numpy()
        return 100 * matched_accuracy(self.labels.drop_nulls(), clusters[scored])


def case(rows, encoder="small", crossed=False, clicked=False, known=False):
    rows = rows.with_columns(text=pl.Series(list(map(normalize, rows["text"]))))
    rows = rows.unique("text", keep="last").sort("text")
    texts, free = rows["text"].to_list(), np.full(len(rows), -1)
    vectors, empty = unit_rows(Remembered(encoder).encode(texts)), csr_array((len(rows), 0))
    frames = count_frames(texts, Frames.learn(texts, vectors)) if crossed else None
    clicks, intents = empty, free
    if clicked:
        log = simulated_clicks(rows, 0)
        log = log.select(key="query", site=sites_of(log["url"], []), clicks="count")
        clicks = count_clicks(log, rows["text"], np.arange(len(rows)), len(rows))
    if known:  # three intents in four, from a tenth of their rows
        names = some_intents(rows, round(0.75 * rows["label"].n_unique()), 0)
        given = pl.col("label").is_in(names) & (pl.int_range(pl.len()).over("label") % 10 == 0)
        number = pl.when(given).then("label").rank("dense").cast(int).fill_null(0) - 1
        intents = rows.select(number).to_series().to_numpy()
    words, sides = frames.content if frames else count_content(texts), polarities(texts)
    problem = Problem(words, clicks, empty, vectors, intents, free, free >= 0, intents, sides)
    return Case(replace(problem, frames=frames), rows["label"].replace("none", None))


def searches(data, crossed=True):
    kuake = read(data, "kuake_qic", "train")
    kuake = kuake.with_columns(pl.when(tuning_half(kuake["text"])).then("label"))
    shop = shop_log(queries=3_000)[0].select(text="query", label="intent")
    return [
        case(read(data, "simplequestions", "dev"), crossed=crossed),
        case(kuake, encoder_for("kuake_qic"), crossed),
        case(shop, crossed=crossed),
    ]


def groups(data):
    def train(name, most=None):
        rows = read(data, name, "train")
        return rows.sample(most, seed=0) if most else rows

    cut = (train(name).with_columns(key="text") for name in ("banking77", "stackoverflow"))
    even = {"banking77": None, "clinc150": 7_500, "snips": 4_000, "stackoverflow": 4_000}
    small = train("hint3_curekart"), train("hint3_sofmattress"), read(data, "banking77", "dev")
    return {
        "Even": [case(train(name, most)) for name, most in even.items()],
        "Uneven": [case(train("smp2017"), "multilingual"), *(case(thinned(r, 0)) for r in cut)],
        "Small": list(map(case, small)),
        "Large": [case(train(name)) for name in ("snips", "stackoverflow")],
        "Clicks": [case(train("banking77", 4_000), clicked=True)],
        "Known": [case(train(name, 4_000), known=True) for name in ("banking77", "stackoverflow")],
        "Searches": searches(data),
    }


def rows(data, cases, seeds):
    def mean(chosen):
        return np.mean([each.accuracy(seed) for each in chosen for seed in seeds])

    full = {name: mean(chosen) for name, chosen in cases.items()}
    yield "Nothing: the accuracy", *(f"{figure:.1f}" for figure in full.values())
    for stage, (affected, constant, off) in STAGES.items():
        with patch(f"intentory.discovery.joint.{constant}", off):
            changes = {name: f"{mean(cases[name]) - full[name]:+.1f}" for name in affected}
        yield stage, *(changes.get(name, "") for name in cases)
    with patch.dict("intentory.text.frames.cues._CUE_OF", clear=True):
        uncued = searches(data)
    for stage, chosen in {"The list of cues": uncued, "Frames": searches(data, False)}.items():
        yield stage, *[""] * (len(cases) - 1), f"{mean(chosen) - full['Searches']:+.1f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--seeds", type=int, default=2)
    given = arguments.parse_args()
    cases = groups(given.data)
    print_table(["Without", *cases], rows(given.data, cases, range(given.seeds)))


if __name__ == "__main__":
    main()
