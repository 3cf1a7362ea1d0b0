"""Private details are masked however people type or paste them."""

import pytest

from intentory.text.privacy import mask


@pytest.mark.parametrize("gap", ["", *" \xa0\u202f\u3000\t\u2013/_+*·,，、", " - ", ", ", "%20"])
def test_long_numbers_are_masked_however_they_are_grouped(gap):
    assert mask(f"call {gap.join(['555', '123', '456'])} now") == "call <number> now"


@pytest.mark.parametrize(
    "address",
    [
        "ann.lee+shop@mail.example.com",
        "josé.garcía@example.com",
        "hans@müller.example",
        "o'neil@example.com",
        "ａｎｎ＠ｅｘａｍｐｌｅ．ｃｏｍ",
        "ann@example。com",
        "ann.lee%40example.com",
        "ann @ example,com",
    ],
)
def test_an_address_is_masked_whole_and_its_sentence_stays(address):
    assert mask(f"write to '{address}'.") == "write to '<email>'."
    assert mask(f"发到{address}。谢谢") == "发到<email>。谢谢"


@pytest.mark.parametrize(
    "number",
    ["(555) 123-4567", "+44 20 7946 0000", "2026-03-02 5551234", "20260302", "555.12.1999"],
)
def test_nothing_of_a_number_is_left(number):
    assert mask(f"call {number}.") == "call <number>."


def test_a_mailbox_may_be_chinese():
    assert mask("邮箱：张三@example.com") == "邮箱：<email>"


@pytest.mark.parametrize(
    "text",
    [
        *("size 42 or 44", "open 24/7", "@support help", "2 @ 3 each", "10, 12, 14, 16"),
        *("on 2026-03-02", "on 12/05/2026 10:30", "10.30 - 11.30", "season 2024-2025"),
        *("12/03/24 14:30", "03/05 - 03/12", "2 @ 3.50"),
    ],
)
def test_ordinary_text_stays(text):
    assert mask(text) == text
