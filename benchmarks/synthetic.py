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
    syllables = np.array([a + b for a in "bdfgklmnprstvz" for b in "aeiou"])
    vocabulary = pl.Series(map("".join, random.choice(syllables, (_WORDS, 3)).tolist()))
    drawn = count * 5 // 4
    rare, common = (vocabulary[_zipf(_WORDS, drawn, power, random)] for power in (0.8, 1.1))
    queries = base[random.integers(len(base), size=drawn)]
    queries = queries.with_columns(text=rare + " " + queries["text"] + " " + common)
    return queries.unique("text", maintain_order=True).head(count)


def write_log(data, rows, path):
    """A CSV of date, query and url, with a tenth as many distinct queries as rows."""
    random = np.random.default_rng(0)
    queries = distinct_queries(data, rows // 10, random)
    intent = queries["label"].rank("dense").to_numpy()
    order = np.concatenate(
        [np.arange(len(queries)), _zipf(len(queries), rows - len(queries), 0.9, random)]
    )
    with path.open("wb") as file:
        for number, part in enumerate(np.array_split(random.permutation(order), 28)):
            site = np.where(
                random.random(len(part)) < 0.5, intent[part], _zipf(400, len(part), 1, random)
            )
            log = pl.DataFrame({"query": queries["text"][part], "site": site, "page": part % 5000})
            url = pl.format("https://www.s{}.example/page/{}", "site", "page")
            log = log.select(pl.date(2026, 2, number + 1), "query", url=url)
            log.write_csv(file, include_header=not number)


def _zipf(size, count, power, random):
    weights = np.arange(1, size + 1) ** -float(power)
    return random.choice(size, count, p=weights / weights.sum())
