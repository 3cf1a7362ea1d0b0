"""Entities from markup, as a user meets them. The sentences are model-written."""

import json
from dataclasses import replace
from itertools import permutations

import polars as pl
import pytest
from fakes import FakeEncoder

import intentory
from intentory.encoder import OnnxEncoder
from intentory.entities.marking import sure_spans
from intentory.entities.merging import merged
from intentory.formats.entity_lists import EntityLists
from intentory.formats.examples import read_examples
from intentory.formats.markup import Span, parse
from intentory.formats.options import ReadOptions
from intentory.text.lookup.gazetteer import Entity

CITIES = ["Berlin", "Oslo", "New York", "Lima", "Cairo", "San Diego"]
TRIPS = ["fly from {} to {}", "book a flight from {} to {} please", "a ticket from {} to {}"]
GREETINGS = ["hello there", "good morning", "nice to meet you", "hi", "have a nice day"]


def city(name, role):
    return f'[{name}]{{"entity": "city", "role": "{role}"}}'


EXAMPLES = {
    "fly": [
        TRIPS[n % 3].format(city(a, "from"), city(b, "to"))
        for n, (a, b) in enumerate(permutations(CITIES, 2))
    ],
    "weather": [
        *(f"what is the weather in [{name}](city)" for name in CITIES),
        *(f"will it rain in [{name}](city) at [{n}](hour)pm" for n, name in enumerate(CITIES, 3)),
        "weather in [NYC](city:New York)",
    ],
    "order": ["where is my order", "track order [AB-1234](order_id)", "has my order shipped"],
    "greet": GREETINGS,
}
LISTS = r"""
- synonym: Los Angeles
  examples: |
    - LA
- lookup: city
  examples: |
    - Berlin
    - LA
    - Rio de Janeiro
- lookup: mood
  examples: |
    - nice
- regex: order_id
  examples: |
    - [A-Z]{2}-\d{4}
    - \p{Lu}+
"""
TABLE = pl.DataFrame(
    [(text, label) for label, texts in EXAMPLES.items() for text in texts],
    ["text", "label"],
    orient="row",
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bot")
    intents = "".join(
        f"- intent: {label}\n  examples: |\n" + "".join(f"    - {text}\n" for text in texts)
        for label, texts in EXAMPLES.items()
    )
    (folder / "nlu.yml").write_text(f"nlu:\n{intents}{LISTS}")
    intentory.train(folder / "nlu.yml").save(folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def model(saved):
    return intentory.load(saved)


def found(model, text):
    entities = model.predict(text)[0].entities
    return [(text[e.start : e.end], e.type, e.role) for e in entities]


def test_finds_unseen_names_with_their_roles(model):
    assert found(model, "fly from Madrid to Tokyo") == [
        ("Madrid", "city", "from"),
        ("Tokyo", "city", "to"),
    ]
    assert found(model, "good morning to you") == []


@pytest.mark.parametrize(
    "text",
    ["Hello!  WILL it\train in  oslo at 7pm? Thanks", "😀 ﬁne, will it rain in Ｏｓｌｏ at ７pm"],
)
def test_offsets_refer_to_the_text_as_written(model, text):
    place, hour = model.predict(text)[0].entities
    assert (place.type, hour.type) == ("city", "hour")
    assert text[place.start : place.end] in ("oslo", "Ｏｓｌｏ")
    assert text[hour.start : hour.end + 2] in ("7pm", "７pm")


def test_synonyms_give_the_canonical_value(model):
    answers = model.predict(["what is the weather in nyc", "what is the weather in LA"])
    assert [each.entities[0].value for each in answers] == ["New York", "Los Angeles"]


def test_lookups_and_regexes_find_what_no_example_shows(model):
    assert found(model, "fly from Oslo to rio de janeiro")[1] == ("rio de janeiro", "city", "to")
    assert found(model, "zq-9921 has not come") == [("zq-9921", "order_id", None)]


def test_a_list_that_the_examples_contradict_is_only_a_hint(model):
    assert found(model, "nice to see you") == []


def test_odd_texts_and_any_batch_give_the_same_entities(model):
    texts = ["", "   ", "?", "fly from Lima to Oslo " * 500, "天气", "weather in Cairo"]
    for text, together in zip(texts, model.predict(texts), strict=True):
        alone = model.predict(text)[0].entities
        assert [replace(e, confidence=0) for e in alone] == [
            replace(e, confidence=0) for e in together.entities
        ]
    assert together.entities[0].confidence == pytest.approx(alone[0].confidence, abs=1e-4)


def test_the_encoder_runs_once_for_both_jobs(model, monkeypatch):
    monkeypatch.setattr(OnnxEncoder, "encode", lambda *_: pytest.fail("a second pass"))
    assert model.predict("What is the weather in Rome.")[0].entities


def test_markup_changes_no_intent(model):
    plain = intentory.train({k: [parse(text)[0] for text in each] for k, each in EXAMPLES.items()})
    marked, texts = intentory.train(EXAMPLES), ["rain in Rome", "a flight", "hey"]
    assert plain.tagger is None and marked.tagger.types == ["city", "hour", "order_id"]
    assert marked.probabilities(texts) == pytest.approx(plain.probabilities(texts), abs=1e-4)


@pytest.mark.parametrize("how", [{"method": "fast"}, {"encoder": FakeEncoder()}])
def test_learns_without_token_vectors(how, tmp_path):
    # A file with no markup at all must not teach that its cities are no entities.
    unmarked = {"weather": [f"what is the weather in town{c}" for c in "abcdefghijklmnopqrst"]}
    intentory.train([TABLE, unmarked], **how).save(tmp_path / "model")
    model = intentory.load(tmp_path / "model", encoder=how.get("encoder"))
    assert found(model, "what is the weather in Paris") == [("Paris", "city", None)]
    assert len(found(model, "Hi! fly from Oslo to Lima right away, thanks a bunch")) == 2


def test_chinese_needs_no_spaces():
    places = ["北京", "上海", "哈尔滨", "广州", "成都", "西安", "石家庄"]
    frames = ["[{}](城市)今天天气怎么样", "查一下[{}](城市)的天气"]
    examples = {"天气": [f.format(p) for f in frames for p in places], "闲聊": ["你好", "你是谁"]}
    model = intentory.train(examples, method="fast")
    assert found(model, "查一下杭州的天氣。") == [("杭州", "城市", None)]


def test_the_tagger_keeps_no_trace_of_an_unmarked_private_detail():
    def keys(address):
        more = {"order": [f"send the order to {address} today"]}
        return intentory.train([TABLE, EXAMPLES | more], method="fast").tagger.keys.tolist()

    assert keys("quill@example.org") == keys("marsh@example.net")


def test_predict_gives_each_entity_with_its_confidence(saved, run, tmp_path):
    (tmp_path / "in.csv").write_text("text\nfly from Oslo to NYC\nhello\n")
    run("predict", saved, "in.csv", "-o", "out.csv")
    trip, greeting = pl.read_csv(tmp_path / "out.csv").to_dicts()
    assert trip["entities"] == "city:Oslo|city:New York" and greeting["entity_spans"] == "[]"
    last = json.loads(trip["entity_spans"])[1]
    assert (last["start"], last["end"], last["role"]) == (17, 20, "to")
    assert 0.5 < last["confidence"] <= 1


def test_evaluate_scores_spans_and_lists_the_wrong_ones(model):
    test = {
        "weather": ["what is the weather in [Rome](city)", "what is the weather in [Bern](hour)"],
        "greet": ["[hello](city) friend"],
    }
    result = intentory.evaluate(model, test)
    assert (result.entities.micro.precision, result.entities.micro.recall) == (1 / 2, 1 / 3)
    assert result.entities.types["city"].f1 == 0.5
    wrong = result.wrong_spans.select("span", "expected", "found").rows()
    assert wrong == [("Bern", "hour", "city"), ("hello", "city", None)]
    assert len(json.loads(json.dumps(result.to_dict()))["entities"]["wrong"]) == 2


def test_cross_validation_scores_spans():
    result = intentory.evaluate(TABLE, method="fast", folds=2)
    assert result.entities.types["city"].f1 > 0.85 and result.entities.role_accuracy > 0.9


def test_new_examples_are_marked_where_the_tagger_is_sure():
    known = read_examples(TABLE, ReadOptions(), entities=True)
    spans = sure_spans(known, EntityLists(), ["weather in NYC", "good day"], ["weather", "new"])
    assert spans == [[Span(11, 14, "city", "New York")], []]


@pytest.mark.parametrize(
    ("learned", "listed", "winner"),
    [
        ((4, 8, "city", 0.99), (0, 8, "city", 1.0), "listed"),  # York, New York
        ((0, 14, "paper", 0.95), (0, 8, "city", 1.0), "learned"),  # New York Times
        ((0, 14, "city", 0.95), (0, 8, "city", 1.0), "listed"),  # New York please
        ((0, 14, "paper", 0.6), (0, 8, "city", 1.0), "listed"),
        ((0, 14, "paper", 0.6), (0, 8, "city", 0.3), "learned"),
    ],
)
def test_where_a_list_and_the_tagger_overlap(learned, listed, winner):
    one, other = (Entity(a, b, "", kind, chance) for a, b, kind, chance in (learned, listed))
    assert merged([one], [other]) == [one if winner == "learned" else other]
