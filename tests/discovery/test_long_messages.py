from types import SimpleNamespace

import polars as pl
from fakes import FakeEncoder, labelled

from intentory.arrays import unit_rows
from intentory.discovery.fitting.long_messages import with_stories_cut
from intentory.text.lexicon import Lexicon

SHORT = labelled()["text"].to_list()


def cut(texts):
    encoder = SimpleNamespace(encode=lambda texts: unit_rows(FakeEncoder().encode(texts)))
    queries = pl.DataFrame({"text": texts, "prepared": Lexicon().prepare(texts)})
    task = SimpleNamespace(lexicon=Lexicon(), encoder=encoder)
    return with_stories_cut(task, queries.with_columns(by_rule=None))["prepared"].to_list()


def test_a_story_is_cut_to_the_sentence_that_is_like_the_logs_requests():
    story = "We spent August sailing round Norway. Our skipper had never seen such storms. "
    found = cut([f"{story * 30}My login password is locked. Can you help me?", *SHORT])
    assert found == ["my login password is locked", *Lexicon().prepare(SHORT)]


def test_sentences_about_one_thing_stay_together():
    text = "My parcel is late. The delivery is late. Where is the parcel delivery?"
    assert cut([text, *SHORT])[0] == Lexicon().prepare([text])[0]


def test_short_turns_are_cut_only_in_a_log_of_speech():
    turns = [f"Our dog ate sock {n}. Can I {text}?" for n, text in enumerate(SHORT)]
    assert all("dog" in text for text in cut(turns))
    assert not any("dog" in text for text in cut([f"Oh, well, {turn}" for turn in turns]))
