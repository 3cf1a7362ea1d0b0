import re

import polars as pl

from intentory.languages import Languages
from intentory.text.lexicon import Lexicon

PETS = {
    "en": {"animals": "cat guinea_pig", "owning": ["my {animals}s{0,1}"]},
    "zh": {"animals": "猫", "owning": ["我的{animals}"]},
}


def test_words_and_patterns_come_from_one_language_or_from_all():
    languages = Languages({"pets": PETS})
    assert languages.words("pets", "animals") == ["cat", "guinea pig", "猫"]
    assert languages.words("pets", "animals", "zh") == ["猫"]
    texts = ["my guinea pigs", "我的猫", "my 猫"]
    owning = languages.pattern("pets", "owning")
    assert [bool(re.fullmatch(owning, text)) for text in texts] == [True, True, False]
    assert pl.Series(texts).str.contains(owning).to_list() == [True, True, False]


def test_an_entry_that_no_language_has_matches_nothing():
    missing = Languages({"pets": PETS}).pattern("pets", "plants")
    assert not re.search(missing, "a fern")
    assert not pl.Series(["a fern"]).str.contains(missing).any()


def test_a_lexicon_keeps_the_data_that_it_was_saved_with(tmp_path):
    Lexicon(languages=Languages({"pets": PETS})).save(tmp_path)
    stored = Lexicon.load(tmp_path).languages.stored
    assert stored["pets"] == PETS
    assert stored["words"]["de"]["name"] == "German"
