"""Messages that differ only in a number or a code are one query for fitting."""

from fakes import FakeEncoder, labelled

import intentory
from intentory.discovery.fitting.templates import templates


def test_numbers_and_codes_are_alike_and_terms_are_not():
    texts = [f"ticket {code} was closed" for code in ("12", "ab-77", "x9k2", "2025-03-01 10 30")]
    texts += [f"your code is {letter}qzx" for letter in "abcdefghij"] + [
        "订单123已发货",
        "订单9已发货",
    ]
    assert len(set(templates(texts))) == 3
    apart = [
        "ps5",
        "ps4",
        "my 401k",
        "401k limit",
        "401k fees",
        "my 403b",
        "buy adidas",
        "buy nike",
    ]
    assert len(set(templates(apart))) == len(apart)


def test_a_flood_of_templates_leaves_the_other_clusters_as_they_were(tmp_path):
    rows = labelled()
    flood = [
        f"{t} {n}" for n in range(300) for t in ("build finished with status", "job queued as")
    ]
    work = intentory.discover([*rows["text"], *flood], tmp_path / "w", encoder=FakeEncoder())
    placed = rows.join(work.queries, on="text")
    assert placed.select("label", "cluster").n_unique() == placed["cluster"].n_unique() == 4
