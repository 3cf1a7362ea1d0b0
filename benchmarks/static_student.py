"""Whether a static-embedding student could stand in for the encoder. The product has none.

The student has a vector for each word and pair of words, fitted by ridge regression to the
encoder's vectors of a sample of the log. A text's vector is the weighted sum of its terms' vectors.
"""

import tempfile
from unittest.mock import patch

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

import intentory
from benchmarks.common import Remembered, matched_accuracy, parser, print_table, read
from intentory.arrays import unit_rows
from intentory.discovery.large import assign
from intentory.text.key import query_key
from intentory.text.lexicon import Lexicon

SETS = ("banking77", "clinc150", "stackoverflow")
SAMPLED = 0.25  # of the log


class Distilled:
    """The encoder, but a student for the queries outside the sample."""

    def __init__(self, sample, rest):
        self.teacher = Remembered("small")
        sample, rest = (Lexicon().prepare(texts.to_list()) for texts in (sample, rest))
        terms = TfidfVectorizer(ngram_range=(1, 2), min_df=2, dtype=np.float32).fit(sample + rest)
        exact = unit_rows(self.teacher.encode(sample))
        mean = exact.mean(axis=0)
        student = Ridge(0.3, fit_intercept=False, solver="cholesky")
        student.fit(terms.transform(sample), exact - mean)
        self.vectors = dict(zip(rest, student.predict(terms.transform(rest)) + mean, strict=True))

    def encode(self, texts):
        pairs = zip(texts, self.teacher.encode(texts), strict=True)
        return np.array([self.vectors.get(text, exact) for text, exact in pairs])


def compare(data, name):
    rows = read(data, name, "train", "dev")
    rows = rows.with_columns(key=pl.col("text").map_elements(query_key))

    def discover(encoder, sample=None):
        with tempfile.TemporaryDirectory() as folder:
            log = rows["text"].to_list()
            work = intentory.discover(log, folder, encoder=encoder, sample=sample, by="topic")
            return work.queries.join(rows.select("key", "label"), on="key")

    encoder, size = Remembered("small"), round(SAMPLED * len(rows))
    sampled = discover(encoder, size)
    student = Distilled(*(sampled.filter(fitted=each)["text"] for each in (True, False)))
    with patch.object(assign, "_MOST_IN_DOUBT", 0):
        by_words = discover(encoder, size)
    runs = discover(encoder), discover(student), by_words, discover(student, size), sampled
    return name, *(f"{100 * matched_accuracy(run['label'], run['cluster']):.1f}" for run in runs)


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    header = ["Data", "All encoded", "All fitted, with the student"]
    header += [f"Sample, and {how}" for how in ("words", "the student", "the encoder")]
    print_table(header, (compare(data, name) for name in SETS))
