"""What users ask for more, or less, than they did."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from intentory.reports.demand import IS_COUNTED, demand
from intentory.reports.figures import Figures, Row
from intentory.reports.trends import with_periods

_RECENT_DAYS = 7
_MOST_DAYS, _MOST_WEEKS = 28, 30  # in a chart, beyond which its periods are longer
# A change in a need's share is reported only if it passes all three.
_STANDARD_ERRORS, _LEAST_RATIO, _LEAST_DIFFERENCE = 3, 1.5, 0.005


@dataclass(frozen=True)
class Growth:
    """The last week, or the last half of a shorter log, against all the days before it."""

    since: date
    days: int  # from `since` to the last
    needs: pl.DataFrame  # `Figures.needs` with the shares `before` and `recent`, and `change`
    period: str  # day, week or month
    series: pl.DataFrame  # period, partial, need and share, for every period and need

    def rising(self) -> list[Row]:
        return self.needs.filter(pl.col("change") > 0).sort(-pl.col("change"), "need").to_dicts()

    def falling(self) -> list[Row]:
        return self.needs.filter(pl.col("change") < 0).sort("change", "need").to_dicts()


def growth(figures: Figures) -> Growth | None:
    """None unless the requests are of two days or more."""
    daily = demand(figures.state, figures.state.daily).filter(IS_COUNTED)
    if daily["day"].n_unique() < 2:
        return None
    first, last = daily.select(first=pl.min("day"), last=pl.max("day")).row(0)
    span = (last - first).days + 1
    days = min(_RECENT_DAYS, span // 2)
    since = last - timedelta(days - 1)
    period = "day" if span < _MOST_DAYS else "week" if span <= 7 * _MOST_WEEKS else "month"
    daily = with_periods(daily, period)
    needs = figures.needs.filter(pl.col("section").is_in(["new", "decided", "known"]))
    needs = needs.join(_changes(figures, daily, since), on="need", maintain_order="left")
    return Growth(since, days, needs, period, _series(figures, daily, needs))


def _changes(figures: Figures, daily: pl.DataFrame, since: date) -> pl.DataFrame:
    """Each need's share `before` and `recent`, and its `change` in standard errors, or else 0."""
    late, count = pl.col("day") >= since, pl.col("count")
    sums = {"before": count.filter(~late).sum(), "recent": count.filter(late).sum()}
    earlier, later = daily.select(**sums).row(0)
    before, recent = pl.col("before") / earlier, pl.col("recent") / later
    pooled = (pl.col("before") + pl.col("recent")) / (earlier + later)
    variance = pooled * (1 - pooled) * (1 / earlier + 1 / later)
    error = (variance * _dispersion(figures, daily.filter(~late))).sqrt()
    high, low = pl.max_horizontal(before, recent), pl.min_horizontal(before, recent)
    changed = high - low > _STANDARD_ERRORS * error
    changed &= (high >= _LEAST_RATIO * low) & (high - low >= _LEAST_DIFFERENCE)
    # A share also rises when others fall, so the traffic of a day has to move the same way.
    earlier_days, later_days = daily.select(
        pl.col("day").filter(~late).n_unique(), later=pl.col("day").filter(late).n_unique()
    ).row(0)
    by_day = pl.col("recent") / later_days - pl.col("before") / earlier_days
    changed &= by_day.sign() == (recent - before).sign()
    change = pl.when(changed).then((recent - before) / error).otherwise(0)
    by_need = figures.with_need(daily).group_by("need").agg(**sums)
    return by_need.with_columns(before, recent, change=change)


def _dispersion(figures: Figures, daily: pl.DataFrame) -> float:
    """How many times the variance of independent queries a typical need has, from day to day."""
    count, days = pl.col("count"), daily["day"].n_unique()
    totals = daily.with_columns(total=count.sum().over("day") / count.sum())
    cells = figures.with_need(totals).group_by("need", "day").agg(count.sum(), pl.first("total"))
    chi_square = (count**2 / (count.sum() * pl.col("total"))).sum() - count.sum()
    typical = cells.group_by("need").agg(chi_square).select(count.median()).item()
    return max(1.0, float(typical or 0) / max(days - 1, 1))


def _series(figures: Figures, daily: pl.DataFrame, needs: pl.DataFrame) -> pl.DataFrame:
    periods = daily.group_by("period", "partial").agg(total=pl.sum("count"))
    sums = figures.with_need(daily).group_by("period", "need").agg(pl.sum("count"))
    return (
        periods.join(needs.select("need"), how="cross")
        .join(sums, on=["period", "need"], how="left")
        .select("period", "partial", "need", share=pl.col("count").fill_null(0) / pl.col("total"))
        .sort("period")
    )
