"""What sampling costs in accuracy, on a synthetic log small enough to be encoded whole."""

import tempfile

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, matched_accuracy, parser, print_table
from benchmarks.synthetic import distinct_queries, sentences
from intentory.discovery.large.sampling import SAMPLE
from intentory.text.key import query_key


def compare(data, split, distinct, sample):
    """The held-out sentences go in as they are, so no query in the sample is a variant of one."""
    held_out = sentences(data, split).with_columns(key=pl.col("text").map_elements(query_key))
    variants = distinct_queries(data, distinct - len(held_out), np.random.default_rng(0))
    log, intents = pl.concat([variants["text"], held_out["text"]]), held_out["label"].n_unique()
    runs = []
    for size in (sample, distinct):
        with tempfile.TemporaryDirectory() as folder:
            options = {"encoder": Remembered("small"), "clusters": intents, "sample": size}
            work = intentory.discover(log.to_frame(), folder, **options)
            runs.append(work.queries)
            if size == sample:
                scored = held_out.join(work.snapshot.sample, on="key", how="anti")
    rows = [scored.join(queries, on="key") for queries in runs]
    figures = (f"{100 * matched_accuracy(r['label'], r['cluster']):.1f}" for r in rows)
    return f"{distinct:,}", f"{sample:,}", f"{len(scored):,}", *figures


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--split", default="test", help="the held-out sentences: dev or test")
    options.add_argument("--distinct", type=int, default=100_000)
    options.add_argument("--sample", type=int, default=SAMPLE)
    given = options.parse_args()
    print_table(
        ["Distinct queries", "Sample", "Scored", "Accuracy, sampled", "Accuracy, all encoded"],
        [compare(given.data, given.split, given.distinct, given.sample)],
    )
