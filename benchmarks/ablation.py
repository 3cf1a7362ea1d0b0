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
from intentory.discovery.joint.config import CONFIG
from intentory.discovery.joint.solve import solve_joint
from intentory.discovery.sites import hosts_of
from intentory.text.frames import Frames
from intentory.text.normalize import normalize
from intentory.text.polarity.opposites import polarities

PLAIN = ["Even", "Uneven", "Small"]
# The groups of sets that a stage acts on, and the settings that switch it off.
STAGES = {
    "Smoothing": (PLAIN, {"smoothing_steps": 0}),
    "Words in the graph": (PLAIN, {"word_weight": 0}),
    "Fading links": (PLAIN, {"link_fade": 99}),
    "Word pull": (PLAIN, {"pull_rows": 10**6}),
    "Size power": (PLAIN, {"size_powers": (1, 1, 1)}),
    "Size prior": (PLAIN, {"size_priors": (0, 0, 0)}),
    "Price for large clusters": (PLAIN, {"large_bonus": 0}),
    "Spare clusters": ([*PLAIN, "Clicks"], {"spare": 1}),
    "Words and clicks in the model": ([*PLAIN, "Clicks"], {"view_weights": (0,)}),
    "Neighbours' posteriors": (PLAIN, {"neighbour_share": 0}),
    "Rare intents": (PLAIN, {"rare_tight": 1}),
    "Opposites": (PLAIN, {"opposite_weight": 0}),
    "Clicks in merging": (["Clicks"], {"click_weight": 0}),
    "Own clicks": (["Clicks"], {"own_clicks": 0}),
    "Taught metric": (["Known"], {"taught_shrinkage": 1e4}),
    "Doubt": (["Known"], {"doubt": 0}),
    "Merging by cue": (["Searches"], {"majority": 1}),
    "Spare clusters for that": (["Searches"], {"cue_spare": 1}),
}


@dataclass(frozen=True)
class Case:
    problem: Problem
    labels: pl.Series  # null where a row is not scored

    def accuracy(self, config, seed):
        clusters = solve_joint(replace(self.problem, seed=seed), config).clusters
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
        log = log.select(key="query", site=hosts_of(log["url"]), clicks="count")
        clicks = count_clicks(log, rows["text"], np.arange(len(rows)), len(rows))
    if known:  # three intents in four, from a tenth of their rows
        names = some_intents(rows, round(0.75 * rows["label"].n_unique()), 0)
        given = pl.col("label").is_in(names) & (pl.int_range(pl.len()).over("label") % 10 == 0)
        number = pl.when(given).then("label").rank("dense").cast(int).fill_null(0) - 1
        intents = rows.select(number).to_series().to_numpy()
    words = frames.content if frames else count_content(texts)
    problem = Problem(words, clicks, empty, vectors, intents, free, free >= 0)
    problem = replace(problem, frames=frames, polarities=polarities(texts))
    return Case(problem, rows["label"].replace("none", None))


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
        "Clicks": [case(train("banking77", 4_000), clicked=True)],
        "Known": [case(train("banking77", 4_000), known=True)],
        "Searches": searches(data),
    }


def rows(data, seeds):
    cases = groups(data)

    def mean(chosen, config=CONFIG):
        return np.mean([each.accuracy(config, seed) for each in chosen for seed in seeds])

    full = {name: mean(chosen) for name, chosen in cases.items()}
    yield "Nothing: the accuracy", *(f"{figure:.1f}" for figure in full.values())
    for stage, (affected, off) in STAGES.items():
        config = replace(CONFIG, **off)
        changes = {name: f"{mean(cases[name], config) - full[name]:+.1f}" for name in affected}
        yield stage, *(changes.get(name, "") for name in cases)
    with patch.dict("intentory.text.frames.cues._CUE_OF", clear=True):
        uncued = searches(data)
    for stage, chosen in {"The list of cues": uncued, "Frames": searches(data, False)}.items():
        yield stage, *[""] * (len(cases) - 1), f"{mean(chosen) - full['Searches']:+.1f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--seeds", type=int, default=2)
    given = arguments.parse_args()
    header = ["Without", *PLAIN, "Clicks", "Known", "Searches"]
    print_table(header, rows(given.data, range(given.seeds)))


if __name__ == "__main__":
    main()
