import polars as pl
import pytest
from fakes import FakeEncoder, labelled

from intentory import load
from intentory.classifier.training.fit import Recipe, fit_model

STORY = (
    "We got home from the coast on Tuesday. My sister had the children for the week. "
    "I work long shifts at the harbour. The garden has grown quite wild. "
)


def fitted(method, *more):
    rows = [*labelled().rows(), *more]
    return fit_model(*zip(*rows, strict=True), Recipe(method, FakeEncoder()))


@pytest.fixture(scope="module", params=["hybrid", "fast"])
def model(request):
    return fitted(request.param)


@pytest.mark.parametrize("times", [1, 40])
def test_a_request_is_found_after_a_story_of_any_length(model, times):
    text = f"Hello,\n\n{STORY * times}Please reset my login password. {STORY}\n\nKind regards,\nAda"
    [found] = model.predict(text)
    [request] = found.requests
    assert found.intent == request.intent == "password"
    assert text[slice(*request.span)] == request.text == "Please reset my login password."


def test_a_request_is_found_after_one_sentence_of_background(model):
    text = "My sister had the children while I worked long shifts at the harbour. Refund my money."
    [found] = model.predict(text)
    assert len(text) < 100
    assert [(each.intent, each.text) for each in found.requests] == [("refund", "Refund my money.")]


def test_a_story_has_no_request(model):
    [found] = model.predict(STORY * 2)
    assert (found.intent, found.requests) == ("none", ())


def test_a_request_below_a_long_quotation_is_read(model):
    quoted = "> We will refund your money back.\n" * 100
    [found] = model.predict(f"{quoted}\nWhere is my parcel delivery?")
    assert [request.text for request in found.requests] == ["Where is my parcel delivery?"]


@pytest.mark.parametrize("joint", [" and ", ", ", ". Also, ", f". {STORY}"])
def test_two_requests_come_in_order_and_the_intent_is_one(model, joint):
    [found] = model.predict(f"store opening hours{joint}I want a refund money back")
    assert [request.intent for request in found.requests] == ["opening_hours", "refund"]
    assert len(found.intents) <= 1


def test_one_request_in_two_sentences_stays_whole(model):
    text = "My parcel is late. Where is the delivery?"
    [found] = model.predict(text)
    assert [(r.text, r.intent, r.confidence) for r in found.requests] == [
        (text, "track_order", found.confidence)
    ]


def test_a_request_that_is_taken_back_is_none(model):
    [found] = model.predict(f"{STORY}I want a refund money back. Actually, never mind. {STORY}")
    assert (found.intent, found.requests) == ("none", ())


def test_the_threshold_applies_to_each_request(model):
    [found] = model.predict("store opening hours and refund money back", threshold=1)
    assert found.requests == ()


def test_a_multi_label_model_keeps_the_intents_of_both_requests():
    model = fitted("fast", ("refund late parcel", "refund|track_order"))
    text = "store opening hours sunday closing, store hours today. Also reset login password"
    assert set(model.predict(text)[0].intents) == {"opening_hours", "password"}


def test_predict_reads_subject_and_body_and_writes_requests(run, tmp_path):
    fitted("fast").save(tmp_path / "model")
    bodies = ["I want a refund money back.", STORY]
    pl.DataFrame({"subject": ["Forgot login password"] * 2, "body": bodies}).write_csv(
        tmp_path / "in.csv"
    )
    run("predict", "model", "in.csv", "-o", "out.csv")
    assert pl.read_csv(tmp_path / "out.csv")["requests"].to_list() == [
        "password|refund",
        "password",
    ]


def test_pasted_code_is_no_request(model):
    trace = "".join(
        f'  File "refund/money_back.py", line {n}\n    refund(money=back)\n' for n in range(30)
    )
    [found] = model.predict(
        f"{trace}\nPlease reset my login password.\n```\nstore opening hours\n```"
    )
    assert [request.intent for request in found.requests] == ["password"]


def ticket(subject, said, noise=20):
    log = "".join(f"0x{n:04} at worker.run(pool.c:{n})\n" for n in range(noise))
    return f"{subject}\n\n### What happened?\n\n{log}\n{said}\n\n- [x] I have read the guide"


@pytest.mark.parametrize("method", ["hybrid", "fast"])
def test_a_model_of_long_examples_reads_all_of_a_ticket(method, tmp_path):
    rows = [
        (ticket(f"Ticket {n}", text), label) for n, (text, label) in enumerate(labelled().rows())
    ]
    fit_model(*zip(*rows, strict=True), Recipe(method, FakeEncoder())).save(tmp_path)
    model = load(tmp_path, encoder=FakeEncoder())
    texts = [ticket("Hm", "I forgot the login password", 120), ticket("Hm", "refund my money back")]
    assert len(texts[0]) > 3_000
    found = model.predict([*texts, ""], threshold=0)
    assert [each.intent for each in found] == ["password", "refund", "none"]
    assert [len(each.requests) for each in found] == [1, 1, 0]
    assert str(model.explain(texts)[0])


def test_a_request_goes_on_in_a_sentence_of_the_same_intent(model):
    said = "Where is my parcel delivery? The parcel delivery is late."
    [found] = model.predict(f"{STORY * 3}\n\n{said} {STORY}")
    assert [request.text for request in found.requests] == [said]


def test_a_long_message_is_explained_by_its_request(model):
    said = "Please reset my login password."
    assert str(model.explain(STORY * 20 + said)[0]) == str(model.explain(said)[0])


def test_a_repeated_message_gets_the_same_answer_in_each_place(model):
    long = f"{STORY * 2}Please reset my login password. Also, where is my parcel delivery?"
    texts = ["refund my money", long, "", "refund my money", long]
    for found, text in zip(model.predict(texts), texts, strict=True):
        [alone] = model.predict(text)
        assert found.intent == alone.intent
        assert found.confidence == pytest.approx(alone.confidence, abs=1e-4)
        assert [r.text for r in found.requests] == [r.text for r in alone.requests]
