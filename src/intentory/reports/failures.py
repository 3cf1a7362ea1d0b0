"""How often traffic fails, and how sure that is."""

import polars as pl

_Z = 1.96  # for 95% intervals
_PRIOR = 2  # the weight of the overall rate, as a number of failures
_RATED = pl.when(pl.col("rated") > 0).then("rated").cast(pl.Float64)
_RATE = pl.col("failed") / _RATED
# Wilson's interval, which stays between 0 and 1 however few the rows.
_MIDDLE = (pl.col("failed") + _Z**2 / 2) / (_RATED + _Z**2)
_HALF = _Z * (pl.col("failed") * (1 - _RATE) + _Z**2 / 4).sqrt() / (_RATED + _Z**2)
_LOW = pl.when(_RATE == 0).then(0).otherwise(_MIDDLE - _HALF)

# From `rated` and `failed`. All are null where no row has an outcome.
OUTCOMES = (
    pl.when(pl.col("rated") > 0).then("failed"),
    _RATE.alias("failure_rate"),
    _LOW.alias("failure_low"),
    (_MIDDLE + _HALF).clip(upper_bound=1).alias("failure_high"),
)
# What lists are ranked by: failed traffic, shrunk toward what a row's `traffic` would have at the
# overall rate (a gamma-Poisson posterior). A few failures do not put a small row before large ones.
_EXPECTED = pl.col("traffic") * pl.sum("failed") / pl.sum("traffic").clip(1)
LIKELY_FAILED = _EXPECTED * (pl.col("failed") + _PRIOR) / (_EXPECTED + _PRIOR)
