"""Subjects, bodies and HTML; outcomes; names and articles as known examples."""

import polars as pl
import pytest
from log_rows import read

from intentory import IntentoryError, ReadOptions
from intentory.formats.examples import read_examples
from intentory.formats.logs import read_log
from intentory.formats.sources import each_source
from intentory.formats.writing import write_table


def known(source, **options):
    (source,) = each_source(source)
    return read_examples(source, ReadOptions(**options), forms=True).rows()


@pytest.mark.parametrize("header", ["Subject,Description", "title,body", "标题,正文"])
def test_a_subject_and_a_body_are_one_message(header, file):
    path = file("a.csv", f"{header},label\nCard,It is lost,a\nOnly this,,a\n,Or this,b\n")
    texts = ["Card\n\nIt is lost", "Only this", "Or this"]
    assert read(path, "text") == [row[0] for row in known(path)] == texts
    assert read(path, "text", text_column=header.split(",")[1]) == ["It is lost", "Or this"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>My <b>card</b> is lost</p><p>Ann &amp; Bo</p>", "My card is lost\n\nAnn & Bo"),
        ("Hi,<br>help", "Hi,\nhelp"),
        ("<html><head><style>p {}</style></head><body>help</body></html>", "help"),
        ("fish &amp; chips &gt; soup", "fish & chips > soup"),
        *((same, same) for same in ("is <br> a tag", "a & b &amp; c", "<!-- x -->\n# a\n<b>b</b>")),
    ],
)
def test_html_becomes_text(cell, text):
    assert read(pl.DataFrame({"body": [cell]}), "text") == [text]
    assert read(pl.DataFrame({"query": [cell]}), "text") == [cell]


@pytest.mark.parametrize(
    "text",
    ["[Save](greyed) fails", "see [this](link)", '[INFO]{"value": 3', "a\n[x](nvcc: 1)\n[y](z"],
)
def test_stray_brackets_are_no_markup(text):
    assert known({"a": [text, *map(str, range(20))]})[0][0] == text


def test_one_value_that_is_marked_again_and_again_is_markup():
    assert known({"a": ["on [sunday](day)"] * 3 + [*map(str, range(99))]})[0][0] == "on sunday"


def test_a_rare_entity_survives_writing(tmp_path):
    given = {"a": ['to [Rome]{"entity": "city"}', *map(str, range(20))]}
    write_table(examples := read_examples(given, ReadOptions(), entities=True), tmp_path / "a.csv")
    assert read_examples(tmp_path / "a.csv", ReadOptions(), entities=True).equals(examples)


@pytest.mark.parametrize(
    ("column", "bad", "good"),
    [
        ("user_feedback", "Thumbs Down", "thumbs up"),
        ("thumbs", "-1", "1"),
        ("isEscalated", "TRUE", "FALSE"),
        ("helpful", "no", "yes"),
        ("matched_intent", "Default Fallback Intent", "greet"),
        ("num_results", "0", "12"),
        ("是否转人工", "是", "否"),
    ],
)
def test_unmistakable_outcomes(column, bad, good, file):
    path = file("a.csv", f"text,{column}\na,{bad}\nb,{good}\nc,\n")
    assert read(path, "failed") == [True, False, None]
    assert f"`{column}={bad}` as failed" in read_log(path, ReadOptions()).columns
    assert read(path, "failed", failed={}, count_column="none") == [None] * 3


def test_other_outcomes_are_named(file):
    path = file("a.csv", "text,rating,status\na,1,\nb,5,open\nc,,\nd,4.0,lost\n")
    assert read(path, "failed") == [None] * 4
    assert read(path, "failed", failed={"rating": [1, 4]}) == [True, False, None, True]
    assert read(path, "failed", failed={"rating<": 2, "status": "lost"}) == [
        True,
        False,
        None,
        True,
    ]
    with pytest.raises(IntentoryError, match="no column `stars` for --failed"):
        read(path, failed={"stars": 1})


@pytest.mark.parametrize("first", ["conversation_id", "other"])
def test_a_rating_on_a_reply_belongs_to_the_turn_that_it_answers(first, file):
    rows = "x,user,a,\nx,bot,A,\nx,bot,AA,down\nx,user,b,\nx,bot,B,up\nx,user,c,\n"
    path = file("a.csv", f"{first},role,text,feedback\n{rows}")
    assert read(path, "failed", where={"role": "user"}) == [True, False, None]


def test_names_with_descriptions(file):
    assert known(file("a.csv", "intent,description\ncard_lost,It is gone\nTopUp,\n")) == [
        ("card lost: It is gone", "card_lost", "name", "It is gone"),
        ("top up", "TopUp", "name", None),
    ]
    assert known(file("a.csv", "intent\ncard_lost\n")) == [("card lost", "card_lost", "name", None)]
    assert known(file("a.csv", "category,description\na,x\na,y\n"))[0] == (
        "x",
        "a",
        "example",
        None,
    )


def test_articles_in_a_table_or_a_folder(file, tmp_path):
    expected = [("Lost card\n\nFreeze it.", "Lost card", "article", None)]
    assert known(file("a.csv", "id,title,body\n1,Lost card,<p>Freeze it.</p>\n")) == expected
    file("help/a.md", "# Lost card\n\nFreeze *it*.\n")
    file("help/b.md", '---\ntitle: "Lost card"\n---\nFreeze it.\n')
    file("help/c.html", "<title>Help</title><nav>Home</nav><h1>Lost card</h1><p>Freeze it.</p>")
    file("help/more/Lost-card.md", "Freeze it.")
    file("help/README.md", "# Our articles")
    assert known(tmp_path / "help") == expected * 4
