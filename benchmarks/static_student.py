"""Whether a static-embedding student of the encoder could stand in for it. The product has none.

The student has a vector for each word and pair of words, fitted by ridge regression to the
encoder's vectors of a part of the log. A text's vector is the weighted sum of its terms' vectors.
"""

import tempfile

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

import intentory
from benchmarks.common import Remembered, matched_accuracy, parser, print_table, read
from benchmarks.discovery import cells
from intentory.arrays import unit_rows
from intentory.text.key import query_key
from intentory.text.lexicon import Lexicon

SETS = ("banking77", "clinc150", "stackoverflow")
SHARE = 0.25  # of the log is encoded, in every way but the first


class Distilled:
    """Encodes a share of a log's texts, and imitates that for the others."""

    def __init__(self, texts, seed):
        self.teacher, texts = Remembered("small"), sorted(set(Lexicon().prepare(texts)))
        terms = TfidfVectorizer(ngram_range=(1, 2), min_df=2, dtype=np.float32).fit_transform(texts)
        rows = np.random.default_rng(seed).permutation(len(texts))[: int(SHARE * len(texts))]
        exact = unit_rows(self.teacher.encode([texts[row] for row in rows]))
        mean = exact.mean(axis=0)
        student = Ridge(0.3, fit_intercept=False, solver="cholesky").fit(terms[rows], exact - mean)
        vectors = student.predict(terms) + mean
        vectors[rows] = exact
        self.vectors = dict(zip(texts, vectors, strict=True))

    def encode(self, texts):
        pairs = zip(texts, self.teacher.encode(texts), strict=True)
        return np.array([self.vectors.get(text, exact) for text, exact in pairs])


def accuracy(rows, scored, **settings):
    with tempfile.TemporaryDirectory() as folder:
        settings = {"encoder": Remembered("small"), "by": "topic"} | settings
        queries = intentory.discover(rows["text"].to_list(), folder, **settings).queries
    cluster = dict(queries["key", "cluster"].rows())
    return 100 * matched_accuracy(scored["label"], (cluster[query_key(t)] for t in scored["text"]))


def compare(data, name, seeds):
    rows, scored = read(data, name, "train", "dev"), read(data, name, "train", "dev")
    runs = (
        [
            accuracy(rows, scored, seed=seed),
            accuracy(rows, scored, seed=seed, encoder=Distilled(rows["text"].to_list(), seed)),
        ]
        for seed in range(seeds)
    )
    return name, *cells(runs)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=2)
    given = options.parse_args()
    print_table(
        ["Data", "All encoded", "Student", "Sample"],
        (compare(given.data, name, given.seeds) for name in SETS),
    )
