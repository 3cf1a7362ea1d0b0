import numpy as np
import pytest

from intentory import load
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.text.polarity.refusals import find_refusals

SHOP = {
    "greet": "hi|hello|hey|good morning|hello there|👋",
    "thanks": "thanks|thank you|thanks a lot|many thanks|cheers",
    "affirm": "yes|yeah|sure|correct|that is right",
    "deny": "no|nope|nah|no way|that is wrong",
    "cancel": "cancel my order|i want to cancel the order|stop my order|please cancel my purchase"
    "|call off my order|取消订单|帮我取消订单|我要取消这个订单",
    "track": "where is my order|track my parcel|order status|where is the parcel|has it shipped",
    "refund": "i want a refund|give me my money back|refund my payment|request a refund",
    "broken": "my card is not working|the card does not work|i can't log in|login is not working",
    "unsubscribe": "don't send me newsletters|stop the newsletters|no more newsletters|unsubscribe",
}


def trained(method, encoder=None, **more):
    rows = [(text, intent) for intent, texts in (SHOP | more).items() for text in texts.split("|")]
    return fit_model(*zip(*rows, strict=True), Recipe(method, encoder), quiet=True)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    trained("fast").save(folder := tmp_path_factory.mktemp("shop") / "model")
    return load(folder)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("please do not cancel my order", "none"),
        ("Hi, don't cancel my purchase. Thanks!", "none"),
        ("no need to stop my order", "none"),
        ("I don't want you to cancel the order", "none"),
        ("never refund my payment", "none"),
        ("i don't want a refund", "none"),
        ("i no longer want to cancel my order", "none"),
        ("i'd rather you didn't cancel my order", "none"),
        ("i don't want my order cancelled", "none"),
        ("i told you not to cancel my order", "none"),
        ("on second thought don't cancel my order", "none"),
        ("i never asked to cancel my order", "none"),
        ("i don't know how to cancel my order", "cancel"),
        ("my parcel is not going to arrive, is it", "track"),
        ("the card didn't want to work", "broken"),
        ("cancel my order, actually don't", "none"),
        ("Refund my payment. Never mind.", "none"),
        ("cancel my order, scratch that, where is my parcel", "track"),
        ("i don't want to wait cancel my order", "cancel"),
        ("don't forget to refund my payment", "refund"),
        ("不要取消订单", "none"),
        ("先别取消订单", "none"),
        ("i don't want to wait, cancel my order", "cancel"),
        ("i no longer want the order", "cancel"),
        ("why don't you cancel my order", "cancel"),
        ("要不要取消订单", "cancel"),
        ("my new card is not working", "broken"),
        ("i can't log in today", "broken"),
        ("do not send newsletters", "unsubscribe"),
        ("no thank you", "deny"),
        ("not correct", "deny"),
        ("helo", "greet"),
        ("👋🏾", "greet"),
    ],
)
def test_answers(shop, text, intent):
    assert shop.predict(text)[0].intent == intent


def test_what_is_asked_for_beside_a_refusal_is_the_answer(shop):
    assert shop.predict("don't cancel my order, where is my parcel")[0].intent == "track"


@pytest.mark.parametrize(
    ("text", "returns"),
    [
        ("I don't want a refund", False),
        ("I don't want the refund", False),
        ("I don't want a refund, I want a human", False),
        ("I don't need a label", False),
        ("I don't want the item", True),
    ],
)
def test_turning_a_remedy_down_is_not_giving_a_thing_up(text, returns):
    examples = "return an item|return the item|i need a return label|can i have a refund"
    model = trained("fast", refund=f"{examples}|i want a refund|i want to return the item")
    assert (model.predict(text)[0].intent == "refund") == returns


def test_a_thing_that_is_not_wanted_any_more_is_given_up():
    refusals = find_refusals(["i don't want a subscription anymore", "i don't want a subscription"])
    assert [refusal.gives_up for refusal in refusals.values()] == [True, False]


def test_an_opposite_intent_wins():
    model = trained("fast", keep="don't cancel my order|keep my order|no need to cancel")
    texts = ["never call off my order", "dont cancel my purchase", "cancel the purchase"]
    assert model.answers(texts).intent == ["keep", "keep", "cancel"]


def test_courtesies_stay_where_examples_label_them_beside_a_request():
    texts = ["hi, cancel it", "hello, where is it", "hey, refund it", "cancel it"]
    for labels, left in [
        (["greet|cancel", "greet|track", "greet|refund", "cancel"], "hi, stop it"),
        (["cancel", "track", "refund", "cancel|refund"], "stop it"),
    ]:
        lexicon = Recipe("fast").lexicon_for(texts, labels=labels)
        assert lexicon.prepare(["Hi, stop it."]) == [left]


def test_a_question_mark_counts_only_where_many_examples_differ_in_it():
    texts = ["where is it?", "cancel it"]
    few, many = (Recipe("fast").lexicon_for(texts * times) for times in (1, 500))
    assert few.prepare(["cancel it?"]) == ["cancel it"]
    assert many.prepare(["Hi, cancel it? Thanks!", "取消？"]) == ["cancel it?", "取消"]


def test_a_papers_method_sees_the_whole_message():
    assert trained("boost").lexicon.prepare(["Hi, cancle it!"]) == ["hi, cancle it!"]


def test_hybrid_encodes_only_what_its_wording_is_unsure_of(encoder, monkeypatch):
    things = [f"{a}{b}o{b}a" for a in "bdfgklmn" for b in "prstvwxz"]
    frames = "{0} {0}s|{0} {0}s now|show {0} {0}s|the {0} {0}s|{0}s {0}|{0} {0}s today"
    model = trained("hybrid", encoder, **{thing: frames.format(thing) for thing in things})
    seen, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: seen.extend(texts) or encode(texts))
    texts = ["show bpopa bpopas now", "something else entirely"]
    together = model.answers(texts)
    assert (seen, together.intent[0]) == (texts[1:], "bpopa")
    alone = [model.answers(text).confidence[0] for text in texts]
    assert np.allclose(alone, together.confidence, atol=1e-4)


@pytest.mark.parametrize("method", ["fast", "boost"])
def test_a_model_keeps_no_name_or_short_secret(method, tmp_path):
    text = "my name is Priscilla Okonkwo and my pin is 48213"
    trained(method, identify=text).save(tmp_path / "model")
    stored = b"".join(f.read_bytes() for f in tmp_path.rglob("*.json")).lower()
    assert b"cancel" in stored
    assert not any(part in stored for part in [b"priscilla", b"okonkwo", b'48213"'])
    assert load(tmp_path / "model").examples.contains([text, "my name"]) == [True, False]
