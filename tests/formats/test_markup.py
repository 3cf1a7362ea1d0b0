import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentory import IntentoryError, ReadOptions
from intentory.formats.examples import read_examples
from intentory.formats.markup import Span, parse, spans_of, write
from intentory.formats.writing import write_table


def read(source):
    return read_examples(source, ReadOptions(), entities=True)


@pytest.mark.parametrize(
    ("marked", "text", "spans"),
    [
        (" to [ Paris](city)", "to  Paris", [Span(4, 9, "city")]),
        ("去[北京](城市)吧", "去北京吧", [Span(1, 3, "城市")]),
        ("打开QQ[音乐](name)", "打开QQ音乐", [Span(4, 6, "name")]),
        ("[NYC](city:New York)", "NYC", [Span(0, 3, "city", "New York")]),
        ('[a]{"entity": "x", "role": "r", "group": 1}', "a", [Span(0, 1, "x", None, "r", "1")]),
        ('[a][{"entity": "x"}, {"entity": "y"}]', "a", [Span(0, 1, "x"), Span(0, 1, "y")]),
        ("\\[a](b)", "[a](b)", []),
    ],
)
def test_markup(marked, text, spans):
    assert parse(marked) == (text, spans)


@pytest.mark.parametrize(
    "text",
    [
        *("see [docs](https://a.com/x)", "[me](mailto:a@b.com)", "[up](#top)", "[a](page.html)"),
        *("[urgent] help (now)", "[1](2)", "handlers[i](event)", "a[0][1]", "[x]{y}"),
        "[sic](my own words)",
    ],
)
def test_other_brackets_are_text(text):
    found = read({"a": ["to [Paris](city)", text]})
    assert found.row(1) == (text, "a", [])


@pytest.mark.parametrize(
    "text",
    [
        *("to [Rome](city", "to [Rome](city on [monday](day)", "to Rome](city)", "to [Rome(city)"),
        *(
            "[](city)",
            "to [Rome]()",
            "[[new](a) york](city)",
            '[a]{"entity": x}',
            '[a]{"role": "x"}',
        ),
    ],
)
def test_bad_markup_names_its_line(text, file):
    path = file("a.tsv", f"text\tlabel\nto [Paris](city)\ta\n\n{text}\ta\n")
    with pytest.raises(IntentoryError, match="line 4, has bad entity markup"):
        read(path)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"ab []()\\{}北", "[a](b)"]), min_size=1), st.data())
def test_writing_never_changes_the_text(pieces, data):
    text = "".join(pieces).strip()
    start = data.draw(st.integers(0, len(text)))
    span = Span(start, data.draw(st.integers(start, len(text))), "sys.x", role="to")
    assert parse(write(text, [span]))[0] == text


def test_a_written_table_keeps_its_entities(tmp_path):
    examples = read({"a": ['to [NYC]{"entity": "city", "value": "ny", "role": "to"}', "\\[a](b)"]})
    write_table(examples, tmp_path / "a.csv")
    assert read(tmp_path / "a.csv").equals(examples)
    assert spans_of(examples["entities"].to_list()[0]) == [Span(3, 6, "city", "ny", "to")]


def test_a_dict_is_intents_or_columns():
    assert read({"a": ["x", "y"], "text": "z"})["label"].to_list() == ["a", "a", "text"]
    assert read({"text": ["x"], "label": ["a"]})["label"].to_list() == ["a"]


def test_a_source_with_no_examples_is_an_error(file):
    with pytest.raises(IntentoryError, match=r"no labelled examples.*no label"):
        read(file("a.csv", "text,label\nhi,\n"))
