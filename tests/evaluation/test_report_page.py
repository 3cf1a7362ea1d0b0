import re
from dataclasses import replace

import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory.evaluation.metrics import measure
from intentory.evaluation.page import render


@pytest.fixture(scope="module")
def evaluation():
    return intentory.evaluate(intentory.train(labelled(), method="fast"), labelled())


def page_of(evaluation, pairs):
    """The report, had the rows these labels and answers."""
    answers = pl.DataFrame(pairs, ["label", "intent"], orient="row").with_columns(
        text=pl.format("row {}", pl.int_range(pl.len())),
        best_guess=pl.lit("refund"),
        confidence=0.5,
        doubt=0.0,
    )
    return render(replace(evaluation, **vars(measure(answers)), answers=answers))


def section(page, title):
    part = page.partition(f">{title}</h2>")[2].partition("<h2 ")[0]
    return " ".join(re.sub("<.*?>", " ", part).split())


def test_pairs_are_of_two_intents_and_of_several_rows(evaluation):
    page = page_of(evaluation, [("refund", "none")] * 3 + [("a", "b")] * 2 + [("c", "d")])
    pairs = section(page, "Most confused pairs")
    assert pairs.endswith("one intent. a answered as b 2") and "of which 3 in scope" in page
    links = re.findall('href="#(.*?)">(.*?)<', page)
    assert len(links) == 5 and links == re.findall('<h2 id="(.*?)">(.*?)<', page)
    assert "c answered as d · 1 row 5" in section(page, "Wrong rows")
    assert "<details" not in page  # which would print closed


def test_it_says_when_wrong_rows_are_left_out(evaluation):
    wrong = section(page_of(evaluation, [("a", "b")] * 2_500 + [("c", "d")]), "Wrong rows")
    assert wrong.startswith("1,001 of the 2,501") and "2,500, of which 1000 are listed" in wrong


def test_a_large_matrix_prints_whole_in_parts(evaluation):
    page = page_of(evaluation, [(f"i{n}", f"i{(n + 30) % 78}") for n in range(78)])
    on_screen, _, printed = page.partition('class="in-print"')
    cells = [
        sorted(re.findall('title="(i[0-9]+ answered as .*?)"', part))
        for part in (on_screen, printed)
    ]
    assert cells[0] == cells[1] and len(cells[0]) == 78
    assert printed.count('class="matrix"') == 3


def test_it_names_what_was_tested_and_lists_wrong_spans():
    marked = labelled().with_columns(pl.col("text").str.replace("sunday", "[sunday](day)"))
    # The examples have this very text unmarked, so the tagger is sure to miss it.
    test = pl.DataFrame({"text": ["opening hours store [closing](day)"], "label": "opening_hours"})
    model = intentory.train(marked, method="fast")
    page = render(intentory.evaluate(model, test, baseline=model, threshold=0.42))
    assert all(f"<dt>{name}</dt>" in page for name in ("Model", "Baseline", "Date"))
    assert "0.42" in page.partition("</dl>")[0]
    assert "closing : marked day, not found" in section(page, "Entities")
