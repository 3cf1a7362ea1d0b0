"""Example queries for each need. They are all requests, never a user's answer to the bot."""

from collections.abc import Sequence

import polars as pl

from intentory.reports.figures import Figures, Row

_CANDIDATES = 20  # of which those that are surely harmless are shown


def with_texts(figures: Figures, needs: Sequence[Row]) -> list[Row]:
    """The needs, each with `texts`: its clusters' varied examples, then the surest and most asked.
    They are as users wrote them."""
    varied = figures.clusters.filter(pl.col("section") != "other")["examples"].explode()
    example = pl.col("text").is_in(varied.implode())
    sure = pl.col("score") >= pl.col("score").median()
    order = [example, sure, pl.col("count"), pl.col("score"), pl.col("key")]
    texts = dict(
        figures.with_need(figures.sample)
        .filter(pl.col("need").is_in([need["need"] for need in needs]))
        .group_by("need")
        .agg(pl.col("text").sort_by(order, descending=True).head(_CANDIDATES))
        .iter_rows()
    )
    return [need | {"texts": texts.get(need["need"], [])} for need in needs]
