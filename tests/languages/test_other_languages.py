"""A model keeps its languages' data, and messages may be in another language than it."""

import numpy as np
import polars as pl
from fakes import FakeEncoder

from intentory import load
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.discovery.chats.translated import with_translated_talk
from intentory.languages import Languages
from intentory.text.kinds.word_roles import words_with_roles

SHOP = {
    "cancel": "cancel my order|i want to cancel the order|stop my order|call off the purchase",
    "track": "where is my parcel|track the parcel|has it shipped|when does the parcel come",
    "refund": "i want a refund|give me my money back|refund the payment|how do i get a refund",
}


class Translating(FakeEncoder):
    name = "multilingual"
    MEANINGS = (("wo ist mein paket", "where is my parcel"), ("dziękuję", "thank"))

    def encode(self, texts):
        return super().encode([dict(self.MEANINGS).get(text, text) for text in texts])


def trained(method, encoder=None):
    rows = [(text, intent) for intent, texts in SHOP.items() for text in texts.split("|")]
    return fit_model(*zip(*rows, strict=True), Recipe(method, encoder), quiet=True)


def test_a_model_keeps_its_answers_when_the_installed_files_change(tmp_path, monkeypatch):
    texts = ["Hi, cancel my order. Thanks!", "do not cancel my order", "stop my order, never mind"]
    (model := trained("fast")).save(tmp_path / "model")
    before = model.answers(texts)
    monkeypatch.setattr("intentory.languages._read", lambda topic: {})
    assert Languages().words("courtesies", "vocabulary") == []
    after = load(tmp_path / "model").answers(texts)
    assert after.intent == ["cancel", "none", "none"]
    assert np.allclose(after.confidence, before.confidence, atol=1e-4)


def test_words_do_not_count_against_a_message_in_another_language():
    model = trained("hybrid", Translating())
    german, english = model.scorer.scores(["wo ist mein paket", "where is my parcel"])
    assert german.argmax() == english.argmax()
    assert german.max() > 0.9 * english.max()


def test_another_language_has_no_english_typos():
    texts = ["wird es morgen regnen", "skal det regne i morgen", "wehre is my parcle"]
    assert trained("fast").lexicon.prepare(texts) == [*texts[:2], "where is my parcel"]


def test_small_talk_in_a_language_without_lists_is_found_by_its_meaning():
    texts = pl.Series(["dziękuję", "reklamacja"])
    words = with_translated_talk(texts, words_with_roles(texts), Translating())
    assert words["role"].to_list() == ["thanks", "unknown"]
