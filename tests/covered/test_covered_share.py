import polars as pl

from intentory.discovery.known.covered_share import covered_share


def queries(*rows):
    schema = {"count": pl.Int64, "covered_by": pl.String, "guess_confidence": pl.Float32}
    return pl.DataFrame(rows, schema, orient="row")


def test_doubtful_queries_widen_the_interval_by_their_traffic():
    clear = covered_share(queries((60, "a", 0.99), (1, "a", 0.55), (39, None, 0.01)))
    vague = covered_share(queries((1, "a", 0.99), (60, "a", 0.55), (39, None, 0.01)))
    assert clear.estimate == vague.estimate == 0.61
    assert vague.low < 0.2 < 0.55 < clear.low < 0.61 < clear.high < 0.65


def test_checks_correct_the_estimate_and_narrow_the_interval():
    rows = queries((50, "a", 0.7), (50, None, 0.3))
    checks = pl.DataFrame({"guess_confidence": 0.7, "covered": [True, False, False] * 15})
    before, after = covered_share(rows), covered_share(rows, checks)
    assert after.low < after.estimate < after.high < before.estimate
    assert after.high - after.low < (before.high - before.low) / 2


def test_a_workspace_without_confidences_has_no_interval():
    assert covered_share(queries((1, "a", None), (3, None, None))) == (0.25, 0.25, 0.25)
    assert covered_share(queries()) == (0, 0, 0)
