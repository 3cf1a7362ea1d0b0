"""Entities proposed by the log itself, for teams that have no list.

An entity is what varies inside a recurring frame, such as "_ size guide". The words that are
mostly found in such slots are entity words, and each run of them in a query is a name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TypeAlias
from urllib.parse import unquote

import polars as pl

from intentory.knowledge.common_words import COMMON, is_common
from intentory.progress import log
from intentory.text.characters import fold
from intentory.text.names import name_key, written
from intentory.text.privacy import mask
from intentory.text.tokens import words

Words: TypeAlias = tuple[str, ...]
Frame: TypeAlias = tuple[Words, Words]  # before and after the slot

_LONGEST_QUERY, _LONGEST_NAME = 20, 6  # words
_VARIED = 5  # different names that make a frame; a name that is a URL's slug counts double
_MOSTLY = 0.7  # of a word's uses in frames that must be in the slot
_OFTEN = 0.2  # the same, counting also the queries that fit no frame
_SAMPLE, _GLANCE = 50_000, 3_000  # queries for the list, and for the note
_WIDESPREAD = 0.3  # of the queries that must hold an entity for the note


def propose_entities(queries: pl.DataFrame, traffic: pl.LazyFrame) -> pl.DataFrame:
    """name, queries (how many hold it) and example. `queries` has key; `traffic` key and url."""
    found = _find(_sample(queries, _SAMPLE), traffic)
    rows = [(name, key) for key, (names, _) in found.items() for name in names]
    return (
        pl.DataFrame(rows, {"name": pl.String, "example": pl.String}, orient="row")
        .group_by("name")
        .agg(queries=pl.len().cast(pl.Int64), example=pl.col("example").min())
        .sort("queries", "name", descending=[True, False])
    )


def note_entities(queries: pl.DataFrame, traffic: pl.LazyFrame) -> None:
    """Say so if queries share a `cluster` more often for their entity than for their frame."""
    sample = _sample(queries, _GLANCE)
    found, cluster = _find(sample, traffic), dict(sample.select("key", "cluster").iter_rows())
    if len(found) < _WIDESPREAD * len(sample):
        return
    by_name = _agreement([(names, cluster[key]) for key, (names, _) in found.items()])
    by_frame = _agreement([(rest, cluster[key]) for key, (_, rest) in found.items()])
    if by_name > by_frame:
        common = Counter(name for names, _ in found.values() for name in names).most_common(3)
        shown = ", ".join(f"“{name}”" for name, _ in common)
        log.info(
            f"The clusters seem to follow entities, such as {shown}, and not intents. "
            "`intentory export WORK --format entities -o entities.csv` writes a proposed list. "
            "Check it, then run `discover` again with `--entities entities.csv`."
        )


def _sample(queries: pl.DataFrame, size: int) -> pl.DataFrame:
    """Without addresses and account numbers, which vary inside frames too."""
    sample = queries.gather_every(max(1, -(-len(queries) // size)))
    return sample.filter(pl.col("key") == pl.col("key").map_elements(mask, pl.String))


def _agreement(pairs: Sequence[tuple[Words, int]]) -> float:
    """How often two queries of one group are in one cluster."""
    together = sum(n * (n - 1) for n in Counter(pairs).values())
    return together / max(sum(n * (n - 1) for n in Counter(g for g, _ in pairs).values()), 1)


def _find(sample: pl.DataFrame, traffic: pl.LazyFrame) -> dict[str, tuple[Words, Words]]:
    """For each query that holds entities: their names, and its other words."""
    queries = {key: tuple(words(fold(key))) for key in sample["key"]}
    queries = {key: each for key, each in queries.items() if len(each) <= _LONGEST_QUERY}
    clicked = traffic.select("key", "url").drop_nulls().join(sample.lazy(), on="key", how="semi")
    paths = clicked.unique().group_by("key").agg(pl.col("url").sort().head(3)).collect()
    slugs = {key: [_slug(url) for url in urls] for key, urls in paths.iter_rows()}
    entity_words = _entity_words(queries, slugs)
    found = {}
    for key, each in queries.items():
        runs = [(inside, tuple(run)) for inside, run in groupby(each, entity_words.__contains__)]
        names = [run for inside, run in runs if inside and not all(map(is_common, run))]
        if names:
            rest = tuple(word for _, run in runs if run not in names for word in run)
            found[key] = tuple(written(" ".join(name)) for name in names), rest
    return found


def _slug(url: str) -> str:
    """The parts of a URL's path, each as a name key between spaces."""
    parts = re.split("[?#]", url.split("//", 1)[-1])[0].split("/")[1:]
    keys = (name_key(re.sub(r"\.\w{2,4}$", "", unquote(part))) for part in parts)
    return "|".join(f" {key} " for key in keys)


def _entity_words(queries: Mapping[str, Words], slugs: Mapping[str, list[str]]) -> set[str]:
    fillers: dict[Frame, dict[Words, int]] = defaultdict(dict)
    frames: Counter[Words] = Counter()
    for key, each in queries.items():
        clicked = "|".join(slugs.get(key, ()))
        for frame, name in _splits(each):
            in_url = bool(clicked) and f" {name_key(' '.join(name))} " in clicked
            fillers[frame][name] = 1 + in_url
            frames[name] += 1
    # A span that is seen in one frame only, and in no URL, may have swallowed a part of the frame.
    variety = {
        frame: sum(weight for name, weight in names.items() if max(frames[name], weight) > 1)
        for frame, names in fillers.items()
    }
    # Entities outnumber frames, which tells "_ size guide" from "trail jacket _".
    options = [
        [
            (variety[frame] ** 1.5 * frames[name], name, {*frame[0], *frame[1]})
            for frame, name in _splits(each)
            if variety[frame] >= _VARIED
        ]
        for each in queries.values()
    ]
    everywhere = Counter(word for each in queries.values() for word in set(each))
    found: set[str] = set()
    for _ in range(2):  # the second time, what holds an entity word is no frame
        inside: Counter[str] = Counter()
        outside: Counter[str] = Counter()
        for splits in options:
            if valid := [split for split in splits if split[2].isdisjoint(found)]:
                _, name, around = max(valid, key=lambda split: split[:2])
                inside.update(set(name))
                outside.update(around)
        found = {
            word
            for word, count in inside.items()
            if count >= max(_MOSTLY * (count + outside[word]), _OFTEN * everywhere[word])
            and word not in COMMON
        }
    return found


def _splits(query: Words) -> Iterator[tuple[Frame, Words]]:
    """Every way to cut a name out of a query and leave a frame that says something."""
    telling = [at for at, word in enumerate(query) if not is_common(word)]
    for start in telling:
        for end in range(start + 1, min(start + _LONGEST_NAME, len(query)) + 1):
            whole = end - 1 in telling or query[end - 1].isdigit()
            if whole and (telling[0] < start or telling[-1] >= end):
                yield (query[:start], query[end:]), query[start:end]
