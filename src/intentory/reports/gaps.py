"""Where the known intents fall short without a cluster to show for it."""

import polars as pl

from intentory.reports.demand import IS_OPEN
from intentory.reports.figures import Figures, Row, figures_of
from intentory.workspace.state import State

_NEARLY = 0.2  # the confidence from which a known intent nearly took a query
_LEAST_QUERIES = 2  # a single query is no gap

_MISSED = IS_OPEN & (pl.col("guess_confidence") >= _NEARLY).fill_null(False)


def hidden(figures: Figures) -> list[Row]:
    """The needs that hide in covered clusters: requests that no known intent takes."""
    return [need for need in figures.needs_in("gap") if need["queries"] >= _LEAST_QUERIES]


def uncovered_in(state: State, cluster: int, count: int) -> pl.DataFrame:
    """A cluster's most asked requests that have no intent."""
    queries = figures_of(state).sample.filter(IS_OPEN, cluster=cluster)
    return queries.sort("count", "key", descending=[True, False]).head(count)


def missed(figures: Figures, examples: int) -> list[Row]:
    """name, traffic, queries, share and texts, for each known intent that nearly took requests."""
    nearly = _MISSED & pl.col("guess").is_in(list(figures.state.known_intents))
    # A new intent's queries would be bad examples of the one that is nearest to it.
    nearly &= ~pl.col("cluster").is_in(
        [cluster for cluster, _ in figures.state.snapshot.about.novel]
    )
    nearest = figures.sample.filter(nearly).sort(
        "guess_confidence", "key", descending=[True, False]
    )
    texts = dict(nearest.group_by("guess").agg(pl.col("text").head(examples)).rows())
    sums = (
        figures.cells.filter(nearly)
        .group_by(name="guess")
        .agg(pl.sum("traffic", "queries"))
        .filter(pl.col("queries") >= _LEAST_QUERIES)
        .with_columns(share=figures.share())
        .sort("traffic", "name", descending=[True, False])
    )
    return [row | {"texts": texts.get(row["name"], [])} for row in sums.to_dicts()]
