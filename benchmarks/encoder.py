"""The named encoders against sentence-transformers: agreement and speed."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import parser, peer, print_table, read, timed
from intentory.arrays import unit_rows
from intentory.encoder import encode, open_encoder
from intentory.encoder.named import NAMED

REPEATS = 2
RUNS = [
    ("small", "banking77", 2000),
    ("multilingual", "banking77", 1000),
    ("multilingual", "smp2017", 1000),
    ("best", "banking77", 500),
]


def compare(name, data_set, count, arguments):
    texts = read(arguments.data, data_set, "train")["text"].sample(count, seed=0).to_list()
    model, revision = NAMED[name].repository.split("/")[1], NAMED[name].revision
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder) / "vectors.npy")
        job = {"model": model, "revision": revision, "texts": texts, "repeats": REPEATS}
        theirs = peer(arguments.peers, "encoder", file=file, **job)
        reference = unit_rows(np.load(file))
    encoder = open_encoder(name)
    encode(encoder, texts[:32])
    runs = [timed(partial(encode, encoder, texts)) for _ in range(REPEATS)]
    ours, cosine = min(seconds for seconds, _ in runs), (runs[0][1] * reference).sum(axis=1).mean()
    speeds = f"{count / ours:,.0f}", f"{count / theirs:,.0f}", f"{theirs / ours:.1f}"
    return f"`{name}`", f"{count:,} of {data_set}", f"{cosine:.4f}", *speeds


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    header = ["Encoder", "Texts", "Mean cosine", "Texts/s", "sentence-transformers", "Ratio"]
    print_table(header, (compare(*run, arguments) for run in RUNS))
