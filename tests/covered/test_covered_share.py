import polars as pl

from intentory.discovery.known.covered_share import covered_share

NO_CHECKS = pl.DataFrame(
    schema={"guess_confidence": pl.Float32, "queries": pl.Int64, "covered": pl.Boolean}
)


def queries(*rows):
    schema = {"count": pl.Int64, "covered": pl.Boolean, "guess_confidence": pl.Float32}
    return pl.DataFrame(rows, schema, orient="row")


def test_doubtful_queries_widen_the_interval_by_their_traffic():
    clear = covered_share(queries((60, True, 0.99), (1, True, 0.55), (39, False, 0.01)), NO_CHECKS)
    vague = covered_share(queries((1, True, 0.99), (60, True, 0.55), (39, False, 0.01)), NO_CHECKS)
    assert clear.estimate == vague.estimate == 0.61
    assert vague.low < 0.25 < 0.55 < clear.low < 0.61 < clear.high < 0.65


def test_checks_correct_the_estimate_and_narrow_the_interval():
    rows = queries((50, True, 0.7), (50, False, 0.3))
    checks = pl.DataFrame({"guess_confidence": 0.7, "queries": [15, 30], "covered": [True, False]})
    before, after = covered_share(rows, NO_CHECKS), covered_share(rows, checks)
    assert after.low < after.estimate < after.high < before.estimate
    assert after.high - after.low < 0.7 * (before.high - before.low)


def test_a_workspace_without_confidences_has_no_interval():
    rows = queries((1, True, None), (3, False, None))
    assert covered_share(rows, NO_CHECKS) == (
        0.25,
        0.25,
        0.25,
    )
    assert covered_share(queries(), NO_CHECKS) == (0, 0, 0)
