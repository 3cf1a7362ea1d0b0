"""Private details are masked however people type or paste them."""

import pytest

from intentory.text.privacy import mask


@pytest.mark.parametrize("gap", ["", " ", "\xa0", "\u202f", "\u3000", "\t", "\u2013", " - ", "/"])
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
    ],
)
def test_an_address_is_masked_whole_and_its_sentence_stays(address):
    assert mask(f"write to '{address}'.") == "write to '<email>'."
    assert mask(f"发到{address}。谢谢") == "发到<email>。谢谢"


@pytest.mark.parametrize("text", ["size 42 or 44", "open 24/7", "@support help", "2 @ 3 each"])
def test_ordinary_text_stays(text):
    assert mask(text) == text
