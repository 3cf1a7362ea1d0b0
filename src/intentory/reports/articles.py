"""For a help centre: the articles to write, those that do not help, and those that nobody needs."""

from dataclasses import dataclass

import polars as pl

from intentory.reports.demand import by_intent
from intentory.reports.figures import Figures, Row

_FEWEST = 2  # requests or failures, for an article to be listed
_REQUESTS_EACH = 3  # a log with fewer for each article cannot show that one is not needed
_CLEARLY = 0.7  # below this confidence, nearly every article gets a stray request


@dataclass(frozen=True)
class Articles:
    to_write: list[Row]  # needs that no article covers
    unhelpful: list[Row]  # needs whose articles fail at least as often as the average
    unneeded: list[str]  # they get few requests, and none that is clearly theirs


def articles_of(figures: Figures) -> Articles:
    """Empty unless some known intents are articles."""
    titles = figures.state.known.filter(form="article")["label"].unique().sort()
    if titles.is_empty():
        return Articles([], [], [])
    needs, failed = figures.needs, pl.col("failed")
    wanted = needs.filter(pl.col("section").is_in(["new", "decided"]))
    used = needs.filter(pl.col("name").is_in(titles.implode()), section="known")
    often = failed * pl.sum("rated") >= failed.sum() * pl.col("rated")
    clear = pl.col("intent").is_not_null() | (pl.col("guess_confidence") >= _CLEARLY)
    busy = used.filter(pl.col("traffic") >= pl.mean("traffic") / 2)
    asked = {*by_intent(figures.cells.filter(clear))["label"], *busy["name"]}
    enough = figures.total >= _REQUESTS_EACH * len(titles)
    return Articles(
        wanted.filter(pl.col("traffic") >= _FEWEST).to_dicts(),
        used.filter(often, failed >= _FEWEST).to_dicts(),
        [title for title in titles if title not in asked and enough],
    )
