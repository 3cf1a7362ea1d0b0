"""Matching a log's queries to intents that have a name or an article, and hardly any examples.

Each intent starts at the vector of its texts, and moves toward the queries that it wins.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Floats, sigmoid, softmax, unit_rows
from intentory.classifier.training.traffic import sampled
from intentory.encoder import Encoder, encode
from intentory.labels import SEPARATOR, Origin, intents_in
from intentory.text.lexicon import Lexicon

_ENOUGH = 10  # examples, with which an intent no longer needs its name or article
_NEIGHBOURS, _SMOOTHING = 8, 1.5
_ROUNDS, _SHARPNESS = 8, 20
_BALANCE = 0.7  # 1 would give each intent as many queries as any other
_OWN = 0.35  # the weight of an intent's own vector, beside the queries that it wins
# The log-odds that an intent covers a query: a logistic regression on `Match.features`, fitted
# to simulated logs. Its constant, -0.4, is left out, which puts the best F-score at even odds.
_WEIGHTS = 2.6, 6.0, -3.7
_LIKELY, _UNRIVALLED = 0.5, 0.92  # an intent's least chance and share, to take an example
CANDIDATES, _MOST = 6_000, 40  # queries to find examples among, and the examples of an intent
_OPENING = 190  # bytes of an article; a model would take longer examples for tickets


@dataclass(frozen=True)
class Match:
    intents: list[str]
    features: list[Floats]  # each (queries, intents)

    @classmethod
    def of(
        cls, known: pl.DataFrame, queries: Sequence[str], lexicon: Lexicon, encoder: Encoder
    ) -> Self:
        """`known` has text, label and form. `queries` are prepared."""
        intents = sorted(intents_in(known["label"]))
        known = _with_titles(known).filter(pl.col("label").is_in(intents))
        known = known.unique(["label", "text"]).sort("label", "text")
        known = known.group_by("label", maintain_order=True).head(_ENOUGH)
        starts = known["label"].is_first_distinct().arg_true().to_numpy()
        own = unit_rows(np.add.reduceat(encode(encoder, lexicon.prepare(known["text"])), starts))
        log, points = encode(encoder, sampled(queries)), encode(encoder, queries)
        return cls(intents, _features(own, log, points))

    @property
    def chances(self) -> Floats:
        """Shape (queries, intents)."""
        return sigmoid(np.asarray(sum(map(np.multiply, self.features, _WEIGHTS))))


def described_intents(known: pl.DataFrame) -> list[str]:
    """Those that rest on a name or an article. There are none where intents combine."""
    if "form" not in known or known["label"].str.contains(SEPARATOR, literal=True).any():
        return []
    described = pl.col("form").is_in(["name", "article"]).fill_null(False)
    few = (~described).sum().over("label") < _ENOUGH
    return sorted(intents_in(known.filter(described & few)["label"]))


def inferred_examples(
    known: pl.DataFrame, traffic: Sequence[str], lexicon: Lexicon, encoder: Encoder
) -> pl.DataFrame:
    """text, label and origin: the queries that surely belong to a described intent."""
    match = Match.of(known, lexicon.prepare(traffic), lexicon, encoder)
    chances = match.chances * (match.features[0] > np.log(_UNRIVALLED))
    label = pl.Series(match.intents).gather(chances.argmax(axis=1))
    rows = pl.DataFrame({"text": traffic, "label": label, "chance": chances.max(axis=1)})
    rows = rows.filter(pl.col("chance") >= _LIKELY, pl.col("label").is_in(described_intents(known)))
    rows = rows.join(known, on="text", how="anti").sort("chance", "text", descending=True)
    rows = rows.group_by("label", maintain_order=True).head(_MOST)
    return rows.select("text", "label", origin=pl.lit(Origin.INFERRED.value))


def articles_as_examples(known: pl.DataFrame) -> pl.DataFrame:
    """With each article as two short examples: its title, and its opening."""
    if "form" not in known:
        return known
    texts = [
        text.encode()[:_OPENING].decode(errors="ignore") if form == "article" else text
        for text, form in known["text", "form"].iter_rows()
    ]
    return _with_titles(known.with_columns(text=pl.Series(texts, dtype=pl.String)))


def _with_titles(known: pl.DataFrame) -> pl.DataFrame:
    articles = known.filter(pl.col("text").str.contains("\n"), form="article")
    return pl.concat([known, articles.with_columns(pl.col("text").str.extract(r"^(.*)"))])


def _features(own: Floats, log: Floats, points: Floats) -> list[Floats]:
    """The log of an intent's share of a query, their cosine, and how crowded it is around the
    query. Where many queries are alike, a given cosine says less."""
    mean = log.sum(axis=0) / (len(log) + _NEIGHBOURS)  # what all queries share says nothing
    own, log, points = (unit_rows(each - mean) for each in (own, log, points))
    smooth, near = _smoothed(log, log)[0], (log @ own.T).clip(0)
    centres = own
    for _ in range(_ROUNDS):
        scores, bias = _SHARPNESS * smooth @ centres.T, np.zeros(len(own), np.float32)
        for _ in range(3):
            shares = softmax(scores + bias).mean(axis=0) * len(own)
            bias = _BALANCE * (bias - np.log(shares + 1e-3))
        won = softmax(scores + bias) * near
        centres = unit_rows(_OWN * own + won.T @ log / (2 * won.sum(axis=0)[:, None] + 1))
    smooth, density = _smoothed(points, log)
    shares = softmax(_SHARPNESS * smooth @ centres.T + bias)
    return [np.log(shares + 1e-9), smooth @ own.T, np.broadcast_to(density[:, None], shares.shape)]


def _smoothed(points: Floats, log: Floats) -> tuple[Floats, Floats]:
    """The points drawn toward their nearest queries, and their mean cosine with those."""
    pulls, densities = [], []
    for block in np.array_split(points, len(points) // 1_000 + 1):
        cosines = (block @ log.T).clip(0)
        cosines[cosines > 0.9999] = 0  # itself
        farthest = max(len(log) - _NEIGHBOURS, 0)
        cosines *= cosines >= np.partition(cosines, farthest, axis=1)[:, [farthest]]
        pulls.append(cosines @ log / _NEIGHBOURS)
        densities.append(cosines.sum(axis=1) / _NEIGHBOURS)
    return unit_rows(points + _SMOOTHING * np.vstack(pulls)), np.concatenate(densities)
