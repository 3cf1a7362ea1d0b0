"""The tokenisers agree on what a word is."""

import pytest

from intentory.text.hashing import Tokens
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import name_key
from intentory.text.tokens import words


@pytest.mark.parametrize("text", ["मेरा ऑर्डर कहाँ है", "where is order 12", "என் ஆர்டர்", "내 주문"])
def test_words_are_whole(text):
    tokens = Tokens.of([text])
    assert words(text) == text.split()
    assert len(name_key(text).split()) == tokens.is_word.sum() == len(text.split())


def test_names_saved_in_format_1_are_still_found(tmp_path):
    (tmp_path / "entities").write_text('{"types": {"द ल ल": "city"}, "classes": {}}', "utf-8")
    assert [each.type for each in Gazetteer.load(tmp_path / "entities").find("दिल्ली जाना")] == [
        "city"
    ]
    assert Gazetteer({"दिल्ली": "city"}).find("दाल्लो") == []
