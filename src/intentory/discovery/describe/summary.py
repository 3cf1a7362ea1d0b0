"""What a person needs to judge a cluster: a name, a title, terms, sites and examples."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import polars as pl

from intentory.arrays import unit_rows
from intentory.discovery.describe.naming import Name, candidate_names, nearest_first, unique_name
from intentory.discovery.describe.terms import (
    Documents,
    distinctive_terms,
    documents_of,
    public_words,
    term_shares,
    total_shares,
)
from intentory.discovery.sites import with_top_sites
from intentory.encoder import Encoder
from intentory.text.frames import Frames
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon
from intentory.text.redaction import shown

DESCRIPTION = pl.Schema(
    {
        "cluster": pl.Int64(),
        "suggested_name": pl.String(),
        "title": pl.String(),  # a short, typical query
        "group": pl.String(),
        "mixed": pl.Boolean(),  # it seems to hold no one intent
        "top_terms": pl.List(pl.String),
        "top_sites": pl.List(pl.String),
        "site_clicks": pl.List(pl.Int64),  # of each of those
        "examples": pl.List(pl.String),
        "cohesion": pl.Float64(),  # the members' mean score, from 0 to 1
        "nearest": pl.List(pl.Int64),  # clusters, nearest first
        "x": pl.Float64(),  # a place on a map of the clusters, from 0 to 1
        "y": pl.Float64(),
    }
)
_DESCRIBED = 150  # members of each cluster, spread evenly from the surest to the least sure
_CANDIDATES = 40  # for the examples
_SHOWN = 5  # examples
_SHORT = 15  # bytes are added to the length of a title, or a bare word would always win
_MIXED = 0.3  # a cluster is mixed if fewer of its queries have one of its three top terms
_LOOSE, _LOOSE_FROM = 0.6, 25  # or if its cohesion is lower, and it has this many queries
_LOOSE_WITH_TERMS = 0.55  # the limit where most have such a term, as in one broad intent


def describe(
    members: pl.DataFrame,
    clicks: pl.DataFrame,
    taken: Collection[str],
    lexicon: Lexicon | None = None,
    frames: Frames | None = None,
    encoder: Encoder | None = None,
    called: Mapping[int, str] | None = None,
) -> pl.DataFrame:
    """One row of DESCRIPTION for each cluster. Names are unique, and none is `taken`.

    `members` has key, text, count, cluster and score, and may have kind; `clicks` has key, site
    and clicks. With `frames`, subjects stay out of names and terms. An `encoder` chooses the names
    of the clusters whose members have a `prepared` text. A cluster keeps what it was `called` if
    those are still its terms. `group`, `nearest`, `x` and `y` are left empty, since they need the
    clusters' centres.
    """
    lexicon, clusters = lexicon or Lexicon(), _samples(members)
    sampled = clusters["texts"].to_list()
    documents = [documents_of(texts, lexicon) for texts in sampled]
    if frames is not None:
        documents = [frames.wording(each) for each in documents]
    shares = total_shares(documents)
    terms = [distinctive_terms(each, shares) for each in documents]
    options = list(map(candidate_names, terms, documents))
    if encoder is not None:
        options = _by_meaning(options, clusters["prepared"].to_list(), encoder)

    names, rows = set(taken), []
    for at, row in enumerate(clusters.iter_rows(named=True)):
        typical = _typical(sampled[at], documents[at], terms[at][:2])
        before = (called or {}).get(row["cluster"], "").split("_")
        if set(before) <= {word for term in terms[at] for word in term.split()}:
            options[at].insert(0, Name("_".join(before), 0))
        names.add(name := unique_name(options[at], [documents[at][n] for n in typical], names))
        matching = sum(not set(terms[at][:3]).isdisjoint(each) for each in documents[at])
        least = _LOOSE_WITH_TERMS if 2 * matching > len(documents[at]) else _LOOSE
        loose = len(documents[at]) >= _LOOSE_FROM and row["cohesion"] < least
        row |= {
            "suggested_name": name,
            "title": _title([sampled[at][n] for n in typical], lexicon),
            "mixed": matching < _MIXED * len(documents[at]) or loose,
            "top_terms": terms[at],
            "examples": _varied(row["heaviest"], sampled[at], lexicon) if sampled[at] else [],
            "nearest": [],
        }
        rows.append([row.get(column) for column in DESCRIPTION])
    clicks = clicks.join(members.select("key", "cluster"), on="key")
    return with_top_sites(pl.DataFrame(rows, DESCRIPTION, orient="row"), clicks).sort("cluster")


def _samples(members: pl.DataFrame) -> pl.DataFrame:
    """For each cluster, the busiest first: some of its texts, from the surest. Never answers."""
    defaults = {"kind": pl.lit(Kind.REQUEST.value), "prepared": pl.lit(None, pl.String)}
    members = members.with_columns(**{k: v for k, v in defaults.items() if k not in members})
    ranked = members.sort("score", "count", "key", descending=[True, True, False])
    place, size = pl.int_range(pl.len()), pl.len()
    public = pl.col("kind") != Kind.ANSWER.value
    sampled = public & ((public.cum_sum() - 1) % (size // _DESCRIBED + 1) == 0)
    clusters = ranked.group_by("cluster").agg(
        texts=pl.col("text").filter(sampled),
        prepared=pl.col("prepared").filter(sampled).drop_nulls(),
        heaviest=pl.col("text").get((pl.col("count") * public * (place < size * 0.75)).arg_max()),
        shown=(public & (place < size * 0.75)).any(),
        # Whole numbers, so that the sum does not depend on how threads share it.
        cohesion=(pl.col("score") * 1_000).round().cast(pl.Int64).sum() / size / 1_000,
        traffic=pl.col("count").sum(),
    )
    heaviest = pl.when("shown").then("heaviest").otherwise(pl.col("texts").list.first())
    return clusters.with_columns(heaviest).sort("traffic", "cluster", descending=[True, False])


def _by_meaning(
    options: list[list[Name]], members: list[list[str]], encoder: Encoder
) -> list[list[Name]]:
    named = [at for at, texts in enumerate(members) if texts and options[at]]
    if not named:
        return options
    centres = unit_rows(np.array([np.mean(encoder.encode(members[at]), axis=0) for at in named]))
    vectors = encoder.encode([name.with_spaces for at in named for name in options[at]])
    cosines = np.split(vectors @ centres.T, np.cumsum([len(options[at]) for at in named]))
    ordered = {at: nearest_first(options[at], cosines[own], own) for own, at in enumerate(named)}
    return [ordered.get(at, names) for at, names in enumerate(options)]


def _typical(texts: Sequence[str], documents: Documents, top: list[str]) -> list[int]:
    """The surer queries with many of the cluster's common words and few others, best first.
    The `top` terms count most, so that the title suits the name."""
    shares = term_shares(documents)

    def score(at: int) -> float:
        common = sum(shares[word] ** 2 for word in sorted(set(documents[at])))
        common += sum(term in documents[at] for term in top)
        return common / (len(texts[at].encode()) + _SHORT)

    return sorted(range(len(texts) - len(texts) // 3), key=score, reverse=True)[:10]


def _title(typical: list[str], lexicon: Lexicon) -> str | None:
    if lexicon.requests is not None:
        typical = lexicon.requests.extract_all(typical)
    return next((" ".join(text.split())[:120] for text in shown(typical, 1, lexicon.corpus)), None)


def _varied(first: str, texts: Sequence[str], lexicon: Lexicon) -> list[str]:
    """`first`, then sure members that share few words with those before them."""
    sure = max(_SHOWN * 2, len(texts) * 2 // 3)
    rows = range(0, min(sure, len(texts)), sure // _CANDIDATES + 1)
    pool = {
        texts[row]: set(public_words(texts[row], lexicon.corpus)) or {texts[row]} for row in rows
    }
    penalty = {text: 0.3 * place / len(pool) for place, text in enumerate(pool)}
    overlap = dict.fromkeys(pool, 0.0)
    chosen, last = [first], set(public_words(first, lexicon.corpus)) or {first}
    while len(chosen) < _SHOWN:
        pool = {text: terms for text, terms in pool.items() if terms != last}
        if not pool:
            break
        for text, terms in pool.items():
            overlap[text] = max(overlap[text], len(terms & last) / len(terms | last))
        chosen.append(min(pool, key=lambda text: overlap[text] + penalty[text]))
        last = pool[chosen[-1]]
    return chosen
