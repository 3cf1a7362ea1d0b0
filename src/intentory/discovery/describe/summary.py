"""What a person needs to judge a cluster: a name, a title, terms, sites and examples."""

from collections.abc import Collection, Mapping, Sequence

import polars as pl

from intentory.discovery.describe.naming import (
    Name,
    candidate_names,
    ranked_by_meaning,
    unique_name,
)
from intentory.discovery.describe.terms import (
    Documents,
    distinctive_terms,
    documents_of,
    term_shares,
)
from intentory.discovery.sites import with_top_sites
from intentory.encoder import Encoder
from intentory.text.excerpt import excerpt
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
_DESCRIBED = 90  # members of each cluster, spread evenly from the surest to the least sure
_CANDIDATES = 40  # for the examples
_SHOWN = 5  # examples
_UNSURE = 0.3  # added to the last candidate's overlap, so that surer ones come first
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
    whole = [documents_of(texts, lexicon) for texts in clusters["texts"].to_list()]
    documents = whole if frames is None else list(map(frames.wording, whole))
    terms = distinctive_terms(documents)
    options = list(map(candidate_names, terms, documents))
    if encoder is not None:
        options = ranked_by_meaning(options, clusters["prepared"].to_list(), encoder)

    names, rows = set(taken), []
    for at, row in enumerate(clusters.iter_rows(named=True)):
        texts = row["texts"]
        typical = _typical(texts, documents[at], terms[at][:2])
        before = (called or {}).get(row["cluster"], "")
        if set(before.split("_")) <= {word for term in terms[at] for word in term.split()}:
            options[at].insert(0, Name(before, 0))
        names.add(name := unique_name(options[at], [documents[at][n] for n in typical], names))
        row |= {
            "suggested_name": name,
            "title": _title([texts[n] for n in typical], lexicon),
            "mixed": _is_mixed(documents[at], terms[at][:3], row["cohesion"]),
            "top_terms": terms[at],
            "examples": _varied(texts, whole[at], texts.index(row["busiest"])) if texts else [],
            "nearest": [],
        }
        rows.append([row.get(column) for column in DESCRIPTION])
    clicks = clicks.join(members.select("key", "cluster"), on="key")
    return with_top_sites(pl.DataFrame(rows, DESCRIPTION, orient="row"), clicks).sort("cluster")


def _samples(members: pl.DataFrame) -> pl.DataFrame:
    """For each cluster, the busiest first: some of its `texts` from the surest on, but no answers.
    The `busiest` of the surer three quarters is among them."""
    defaults = {"kind": pl.lit(Kind.REQUEST.value), "prepared": pl.lit(None, pl.String)}
    members = members.with_columns(**{k: v for k, v in defaults.items() if k not in members})
    ranked = members.sort("score", "count", "key", descending=[True, True, False])
    public = pl.col("kind") != Kind.ANSWER.value
    place, size = public.cum_sum().cast(pl.Int64) - 1, public.sum()
    busiest = ((pl.col("count") + 1) * (public & (place < size * 0.75))).arg_max()
    evenly = place * _DESCRIBED % size < _DESCRIBED
    sampled = public & (evenly | (pl.int_range(pl.len()) == busiest))
    clusters = ranked.group_by("cluster").agg(
        texts=pl.col("text").filter(sampled),
        prepared=pl.col("prepared").filter(sampled).drop_nulls(),
        busiest=pl.col("text").get(busiest),
        # Whole numbers, so that the sum does not depend on how threads share it.
        cohesion=(pl.col("score") * 1_000).round().cast(pl.Int64).sum() / pl.len() / 1_000,
        traffic=pl.col("count").sum(),
    )
    return clusters.sort("traffic", "cluster", descending=[True, False])


def _is_mixed(documents: Documents, top: list[str], cohesion: float) -> bool:
    matching = sum(not set(top).isdisjoint(each) for each in documents)
    least = _LOOSE_WITH_TERMS if 2 * matching > len(documents) else _LOOSE
    loose = len(documents) >= _LOOSE_FROM and cohesion < least
    return loose or matching < _MIXED * len(documents)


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
    return next((excerpt(text, 120) for text in shown(typical, 1, lexicon.corpus)), None)


def _varied(texts: Sequence[str], documents: Documents, first: int) -> list[str]:
    """The `first` text, then sure ones that share few words with those before them."""
    sure = min(len(texts), max(_SHOWN * 2, len(texts) * 2 // 3))
    pool = [*range(0, sure, sure // _CANDIDATES + 1)]
    words = {row: set(documents[row]) or {texts[row]} for row in (first, *pool)}
    overlap, chosen = dict.fromkeys(pool, 0.0), [first]
    while len(chosen) < _SHOWN and (pool := [r for r in pool if words[r] != words[chosen[-1]]]):
        last = words[chosen[-1]]
        for row in pool:
            overlap[row] = max(overlap[row], len(words[row] & last) / len(words[row] | last))
        chosen.append(min(pool, key=lambda row: overlap[row] + _UNSURE * row / sure))
    return [texts[row] for row in chosen]
