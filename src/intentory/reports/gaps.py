"""Where the known intents fall short without a cluster to show for it."""

import polars as pl

from intentory.reports.demand import IS_OPEN
from intentory.reports.figures import Figures, Row

NEARLY = 0.2  # the confidence from which a known intent nearly took a query
_LEAST_QUERIES = 2  # a single query is no gap


def hidden(figures: Figures) -> list[Row]:
    """The needs that hide in covered clusters: requests that no known intent takes."""
    return [need for need in figures.needs_in("gap") if need["queries"] >= _LEAST_QUERIES]


def missed(figures: Figures, examples: int) -> list[Row]:
    """name, traffic, queries, share and texts, for each known intent that nearly took requests."""
    # A new intent's queries would be bad examples of the one that is nearest to it.
    novel = pl.col("cluster").is_in(list(figures.novel))
    known = pl.col("guess").is_in(figures.state.known_intents)
    nearly = IS_OPEN & known & ~novel & (pl.col("guess_confidence") >= NEARLY)
    nearest = figures.sample.filter(nearly)
    nearest = nearest.sort("guess_confidence", "key", descending=[True, False])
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
