import pytest

from intentory.languages import INSTALLED
from intentory.text.parts import Break, Mood, divide, may_divide


def pieces(text):
    return [text[part.start : part.end] for part in divide(text, INSTALLED)]


@pytest.mark.parametrize(
    "divided",
    [
        "Pay Dr. Wu 1,200.50 at shop.example",
        "It broke.| |Can you mend it?",
        "play jazz| and then |dim the lights|, |lock the door",
        "查天气|，然后|给妈妈打电话。||还有多少流量？",
        "Sperr die Karte| und außerdem |brauche ich Geld",
        "bloquea la tarjeta| y luego |dime el saldo",
        "I wrote to you last week about the parcel that was sent to my\nold address",
        "Name: Ada|\r\n|Order: 12",
    ],
)
def test_a_text_is_divided_at_its_breaks_only(divided):
    text, wanted = divided.replace("|", ""), divided.split("|")[::2]
    assert pieces(text) == wanted
    assert may_divide(text, INSTALLED) or len(wanted) == 1


def test_speech_without_punctuation_is_divided_where_a_request_opens():
    story = (
        "yeah hi um we were away at the lake all of last week with the kids you know how it goes"
    )
    assert pieces(f"{story} i need to freeze my card") == [story, "i need to freeze my card"]
    assert len(pieces("how much flour do i need for bread")) == 1


@pytest.mark.parametrize("unit", ["word ", "x", "字"])
def test_no_part_is_longer_than_an_encoder_reads_and_nothing_is_lost(unit):
    found = pieces(unit * 2_000)
    assert max(map(len, found)) < 310
    assert "".join(found).replace(" ", "") == unit.strip() * 2_000


def test_each_part_has_its_break_and_mood():
    text = "We moved and sold the car.\n\nIt never came. Also, where is it? Play jazz"
    assert [(part.after, part.mood, part.adds) for part in divide(text, INSTALLED)] == [
        (Break.PARAGRAPH, Mood.TELLS, False),
        (Break.CLAUSE, Mood.TELLS, False),
        (Break.PARAGRAPH, Mood.COMPLAINS, False),
        (Break.SENTENCE, Mood.ASKS, True),
        (Break.SENTENCE, Mood.PLAIN, False),
    ]


def test_a_relative_clause_does_not_ask():
    parts = divide("I wrote to Ada, who knows the history.", INSTALLED)
    assert [part.mood for part in parts] == [Mood.TELLS] * 2
