"""Fits the weights in `classifier/training/traffic.py` to simulated logs.

python -m benchmarks.scope --data DATA [--logs 25]
"""

from unittest.mock import patch

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

import intentory
from benchmarks.common import parser
from benchmarks.live_logs import TUNING, Scenario, simulate
from intentory.classifier.scope import root
from intentory.classifier.training import traffic
from intentory.labels import NONE

SHARES = 0.1, 0.25, 0.4, 0.55, 0.7, 0.85  # out of scope
ROWS = 150  # of each log


def samples(data, name, seed):
    """Features, and whether in scope: one log, thinned to each of SHARES."""
    scenario = Scenario.drawn(name, seed)._replace(outside=0.5)
    known, *halves = simulate(data, scenario, seed)
    log, random = pl.concat(halves).unique("text").sort("text"), np.random.default_rng(seed)
    with patch.object(traffic, "scope_features", wraps=traffic.scope_features) as spy:
        intentory.train(known, log=log["text"].to_list(), encoder=scenario.encoder)
    scores, held, sizes = spy.call_args.args
    inside = (log["label"] != NONE).to_numpy()
    for share in SHARES:
        kept = np.where(inside, 1 - share, share) / max(share, 1 - share)
        rows = random.permutation(np.flatnonzero(random.random(len(log)) < kept))
        features, rows = traffic.scope_features(scores[rows], held, sizes), rows[:ROWS]
        features = [root(scores[rows].max(axis=1)), features[scores[rows].argmax(axis=1)]]
        yield np.column_stack(features), inside[rows]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--logs", type=int, default=25, help="from each set")
    asked = arguments.parse_args()
    found = [s for name in TUNING for n in range(asked.logs) for s in samples(asked.data, name, n)]
    regression = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
    print(regression.fit(*map(np.concatenate, zip(*found, strict=True))).coef_[0].round(2).tolist())
