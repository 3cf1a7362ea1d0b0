import polars as pl
import pytest

from intentory.discovery.known.covered_share import covered_share


def queries(*rows):
    schema = {"count": pl.Int64, "covered_by": pl.String, "guess_confidence": pl.Float32}
    return pl.DataFrame(rows, schema, orient="row")


def test_doubtful_queries_widen_the_interval_by_their_traffic():
    rows = queries((5, "a", 0.99), (1, "a", 0.55), (2, None, 0.45), (2, None, 0.01))
    assert covered_share(rows) == pytest.approx((0.6, 0.5, 0.8))


def test_a_workspace_without_confidences_has_no_interval():
    assert covered_share(queries((1, "a", None), (3, None, None))) == (0.25, 0.25, 0.25)
    assert covered_share(queries()) == (0, 0, 0)
