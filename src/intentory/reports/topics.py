"""Intents crossed with the subjects that they are asked about."""

import polars as pl

from intentory.reports.figures import Figures, Row


class Topics:
    """Empty unless the log was clustered by intent."""

    def __init__(self, figures: Figures) -> None:
        needs = figures.needs.select("need", "name", "status", "section", "cluster")
        self._needs = figures.needs
        self._cells = (
            figures.with_need(figures.cells.drop_nulls("topic"))
            .group_by("need", "topic")
            .agg(traffic=pl.sum("count").round().cast(pl.Int64), queries=pl.sum("queries"))
            .join(needs, on="need")
            .with_columns(share=figures.share())
            .sort("traffic", "need", "topic", descending=[True, False, False])
        )

    def by_need(self, needs: int, topics: int) -> list[Row]:
        """The largest needs, each with how many `subjects` it has and the `topics` asked most."""
        lists = self._cells.group_by("need").agg(
            subjects=pl.len(), topics=pl.struct("topic", "traffic").head(topics)
        )
        crossed = self._needs.join(lists, on="need", maintain_order="left")
        return crossed.filter(pl.col("section") != "mixed").head(needs).to_dicts()

    def uncovered(self, count: int) -> list[Row]:
        """The largest cells that no intent covers: name, topic, traffic, queries and share."""
        return self._cells.filter(pl.col("topic") != "other", section="new").head(count).to_dicts()
