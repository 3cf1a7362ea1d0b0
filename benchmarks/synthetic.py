"""Synthetic logs of any size: real sentences, each with words from a long-tailed vocabulary."""

import numpy as np
import polars as pl

from benchmarks.common import read

SETS = ("banking77", "clinc150")
_WORDS = 300_000


def sentences(data, split):
    return pl.concat(read(data, name, split) for name in SETS)


def distinct_queries(data, count, random):
    """text and label: a training sentence with a rare word before it and a commoner one after."""
    base = sentences(data, "train").with_columns(pl.col("text").str.replace_all(r"\s+", " "))
    queries = base[random.integers(len(base), size=count * 5 // 4)]
    queries = queries.with_columns(text=decorated(queries["text"], random))
    return queries.unique("text", maintain_order=True).head(count)


def write_log(data, rows, distinct, folder, planted=()):
    """Parquet files of date, query and url, a million rows or a day each, over 28 days.

    A query is a function of its number, so that a log of any size is written in flat memory.
    Every query is asked once, the other rows are long-tailed, and `planted` texts come once.
    """
    random = np.random.default_rng(0)
    base = sentences(data, "train").with_columns(pl.col("text").str.replace_all(r"\s+", " "))
    intent, vocabulary = base["label"].rank("dense").to_numpy(), _vocabulary(random)
    table = 1_000_003  # a prime, so that sentence and words do not repeat together
    rare, common = (
        vocabulary[_zipf(_WORDS, table + n, p, random)] for n, p in ((0, 0.8), (30, 1.1))
    )
    files = max(28, rows // 1_000_000)
    folder.mkdir()
    for number in range(files):
        once = np.arange(number, distinct, files)
        repeated = (distinct**0.1 * random.random(rows // files - len(once))) ** 10
        query = random.permutation(np.append(once, repeated.astype(int)))
        sentence = query % len(base)
        text = (
            rare[query % len(rare)]
            + " "
            + base["text"][sentence]
            + " "
            + common[query % len(common)]
        )
        general = _zipf(400, len(query), 1, random)
        site = np.where(random.random(len(query)) < 0.5, intent[sentence], general)
        log = pl.DataFrame({"query": text, "site": site, "page": query % 5000})
        log = log.select("query", url=pl.format("https://www.s{}.example/page/{}", "site", "page"))
        log = pl.concat(
            [log, pl.DataFrame({"query": list(planted)[number::files]})], how="diagonal_relaxed"
        )
        day = pl.date(2026, 2, number * 28 // files + 1)
        log.with_columns(day).write_parquet(folder / f"part-{number:03}.parquet")


def decorated(texts, random):
    """Each between two made-up words, like the log's own queries."""
    vocabulary = _vocabulary(np.random.default_rng(0))
    rare, common = (vocabulary[_zipf(_WORDS, len(texts), power, random)] for power in (0.8, 1.1))
    return rare + " " + texts + " " + common


def _vocabulary(random):
    syllables = np.array([a + b for a in "bdfgklmnprstvz" for b in "aeiou"])
    return pl.Series(map("".join, random.choice(syllables, (_WORDS, 3)).tolist()))


def _zipf(size, count, power, random):
    weights = np.arange(1, size + 1) ** -float(power)
    return random.choice(size, count, p=weights / weights.sum())
