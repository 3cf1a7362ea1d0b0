"""Where an entity ends, and what it is worth. The sentences are model-written."""

import polars as pl
import pytest

import intentory
from intentory.entities.examples import Example
from intentory.entities.neighbours import separable_values
from intentory.entities.numbers import number_in, with_numbers
from intentory.formats.markup import parse
from intentory.languages import INSTALLED
from intentory.text.lookup.gazetteer import Entity

PEOPLE = ["Alice", "Hugo", "Rita", "Umar", "Greta"]
TOPPINGS = ["ham", "olives", "red onion", "tuna", "capers"]
DISHES = ["饺子", "可乐", "米饭", "宫保鸡丁"]
STORY = "We got home from the coast on Tuesday. My sister had the children for the week. " * 2


@pytest.fixture(scope="module")
def model():
    pay = ["send [{}](amount) to [{}](person)", "pay [{1}](person) [{0}](amount)"]
    rows = [(t.format(n, p), "pay") for t in pay for p in PEOPLE for n in (5, 40, 200, 3000)]
    for a, b in zip(TOPPINGS, TOPPINGS[1:] + TOPPINGS, strict=False):
        rows += [(f"a pizza with [{a}](topping){end}", "pizza") for end in ("", " please")]
        rows.append((f"a pizza with [{a}](topping) and [{b}](topping)", "pizza"))
    rows += [(f"{start}[{d}](dish)", "eat") for d in DISHES for start in ("我要", "来一份", "点个")]
    return intentory.train(pl.DataFrame(rows, ["text", "label"], orient="row"), method="fast")


def values(found, text):
    assert all(text[each.start : each.end] == each.value for each in found.entities)
    return [each.value for each in found.entities]


@pytest.mark.parametrize(
    ("amount", "number"), [("1,200", 1200), ("249.99", 249.99), ("0.75", 0.75)]
)
def test_an_amount_is_whole_and_has_its_value(model, amount, number):
    [found] = model.predict(f"send {amount} to Alice")
    assert [(e.value, e.number) for e in found.entities] == [(amount, number), ("Alice", None)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a pizza with ham olives and tuna", ["ham", "olives", "tuna"]),
        ("a pizza with red onion ham please", ["red onion", "ham"]),
        ("我要饺子可乐", ["饺子", "可乐"]),
        ("send 40 to Alice\n\nOn Monday, Hugo wrote:\n> pay Hugo 500", ["40", "Alice"]),
        ("Pay Rita 5.\n\nKind regards,\nGreta Holt", ["Rita", "5"]),
        (f"{STORY * 20}Send 40 to Umar. {STORY}", ["40", "Umar"]),
    ],
    ids=range(6),
)
def test_each_value_of_the_request_is_one_entity(model, text, wanted):
    assert values(model.predict(text)[0], text) == wanted


def test_each_request_has_its_own_entities(model):
    text = "send 40 to Alice and also a pizza with tuna"
    requests = model.predict(text)[0].requests
    assert [(r.intent, values(r, text)) for r in requests] == [
        ("pay", ["40", "Alice"]),
        ("pizza", ["tuna"]),
    ]


def test_a_type_with_a_value_made_of_others_is_not_parted():
    def separable(*names):
        parsed = (parse(f"play [{name}](list)") for name in names * 2)
        return list(separable_values([Example(text, (), spans) for text, spans in parsed]))

    assert separable("chill", "rock") == ["list"]
    assert separable("chill", "rock", "chill rock") == []


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("转[三百](amount)二十五块", ["三百二十五"]),
        ("转[一千](amount)[五百块](amount)", ["一千五百块"]),
        ("转[1.5](amount)万", ["1.5万"]),
        ("给[张三](person)[五十](amount)块", ["张三", "五十"]),
        ("给[王五](person)十块", ["王五"]),
        ("[五点](time)三十分", ["五点"]),
        ("pay [$1](amount),[200](amount)", ["$1,200"]),
        ("seats [1](seat), [2](seat)", ["1", "2"]),
    ],
)
def test_a_cut_number_is_widened(marked, wanted):
    text, spans = parse(marked)
    cut = [Entity(s.start, s.end, text[s.start : s.end], s.type) for s in spans]
    assert [each.value for each in with_numbers(text, cut, INSTALLED)] == wanted


@pytest.mark.parametrize(
    ("written", "number"),
    {
        "£1,200.50": 1200.5,
        "1.200,50 €": 1200.5,
        "12,5": 12.5,
        "1,20,000": 120_000,
        "-3": -3,
        "0": 0,
        "0.125": 0.125,
        "40 dollars": 40,
        "two hundred and fifty": 250,
        "zweihundert Euro": 200,
        "两千五百块钱": 2500,
        "1.5万": 15_000,
        "１２": 12,
    }.items(),
)
def test_a_number_is_read(written, number):
    assert number_in(written, INSTALLED) == number


@pytest.mark.parametrize(
    "written", ["1.200", "007", "5 pm", "AB-12", "1.2.3", "三星", "20%", "o", ""]
)
def test_what_is_no_number_or_could_be_two_has_no_value(written):
    assert number_in(written, INSTALLED) is None


def test_a_story_adds_no_names(model):
    text = f"{STORY}Hugo and Rita came to stay with us. {STORY}Send 40 to Umar."
    assert values(model.predict(text)[0], text) == ["40", "Umar"]
