"""What every user of `hybrid` and `fast` can count on."""

import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from fakes import PHRASES, FakeEncoder, labelled

from intentory import IntentoryError, load
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.classifier.training.synthetic import noise
from intentory.text.lexicon import Lexicon
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.tags import Tags

ROWS = labelled().rows()
NEW = {
    "my parcel is late": "track_order",
    "a refund of my money": "refund",
    "i forgot the password": "password",
    "sunday opening hours": "opening_hours",
}


@pytest.fixture(params=["hybrid", "fast"])
def fit(request):
    def fit(rows=ROWS, origins=None, **lexicon):
        recipe = Recipe(request.param, FakeEncoder(), Lexicon(**lexicon))
        return fit_model(*zip(*rows, strict=True), recipe, origins)

    return fit


def intents(model, *texts, **options):
    return [found.intent for found in model.predict(texts, **options)]


def test_new_wordings_are_recognised(fit):
    found = fit().predict(list(NEW))
    assert [each.intents for each in found] == [(intent,) for intent in NEW.values()]
    for each in found:
        names, chances = zip(*each.ranking, strict=True)
        assert (names[0], chances[0]) == (each.best_guess, each.confidence)
        assert sorted(names) == sorted(PHRASES) and list(chances) == sorted(chances, reverse=True)


def test_a_large_cluster_does_not_take_the_wordings_of_a_small_given_intent(fit):
    given = [(f"refund {thing}", "refund") for thing in ("my money", "the fee", "this", "it")]
    found = [(f"can you please help me track {thing}", "track") for thing in noise(5)]
    asked = [f"{words} refund my money" for words in ("help me", "please help me", "can you")]
    model = fit(given + found, ["given"] * len(given) + ["inferred"] * len(found))
    assert intents(model, *asked, "please help me track it") == [*["refund"] * 3, "track"]
    stolen = [each.scorer.scores(asked)[:, 1].sum() for each in (model, fit(given + found))]
    assert stolen[0] < 0.9 * stolen[1]


def test_clusters_marked_out_of_scope_are_rejected_however_many_there_are(fit):
    near = [f"cancel {word} parcel" for word in ("my", "the", "this")]
    rows = [*ROWS[::8], *((text, "none") for text in (*near, *noise(5), *noise(6), *noise(7)))]
    model = fit(rows, ["inferred" if label == "none" else "given" for _, label in rows])
    assert intents(model, *near) == ["none"] * 3


def test_a_repeated_text_is_encoded_once():
    model = fit_model(*zip(*ROWS, strict=True), Recipe("hybrid", encoder := FakeEncoder()))
    encoder.seen.clear()
    assert intents(model, *NEW, *reversed(NEW)) == [*NEW.values(), *reversed(NEW.values())]
    assert encoder.seen == list(NEW)


def test_gibberish_and_blanks_are_rejected_but_keep_a_best_guess(fit):
    model = fit()
    assert intents(model, *noise(99)).count("none") >= 57
    for found in model.predict(["", "  \n", "?!", "。。。"], threshold=0):
        assert (found.intent, found.confidence) == ("none", 0) and found.best_guess in PHRASES


def test_a_broad_intent_does_not_swallow_gibberish():
    random = np.random.default_rng(7)
    words = ["".join(random.choice(list("aeioustnrl"), 5)) for _ in range(300)]
    broad = [(" ".join(random.choice(words, 4)), "chat") for _ in range(600)]
    model = fit_model(*zip(*broad, ("forgot my password", "password"), strict=True), Recipe("fast"))
    assert intents(model, *noise(99)).count("none") >= 57
    assert intents(model, " ".join(words[:4])) == ["chat"]


def test_the_threshold_can_be_overridden(fit):
    model = fit()
    assert intents(model, "zebra violin") == ["none"]
    assert intents(model, "zebra violin", threshold=0) != ["none"]
    assert intents(model, "parcel", threshold=1) == ["none"]
    with pytest.raises(IntentoryError, match="between 0 and 1"):
        model.predict(["parcel"], threshold=45)


def test_none_examples_teach_rejection(fit):
    nones = [(f"parcel delivery driver job {word}", "none") for word in "abcdefghij"]
    assert intents(fit(), "parcel delivery driver job") == ["track_order"]
    assert intents(fit(ROWS + nones), "parcel delivery driver job") == ["none"]


def test_two_requests_get_two_intents_only_from_a_multi_label_model(fit):
    both = "track my parcel delivery and reset login password"
    assert len(fit().predict([both], threshold=0)[0].intents) == 1
    model = fit([*ROWS, ("refund money back and store opening hours", "refund|opening_hours")])
    assert set(model.predict([both])[0].intents) == {"track_order", "password"}
    assert intents(model, *NEW) == list(NEW.values())


def test_an_example_gets_its_own_label(fit):
    odd = [("reset login password now!", "refund"), ("track my parcel delivery!", "none")]
    found = fit(ROWS + odd).predict(["Reset  LOGIN password now！", odd[1][0]])
    assert [(each.intent, each.confidence) for each in found] == [("refund", 1), ("none", 0)]


def test_an_example_with_an_unknown_word_is_hidden_and_still_gets_its_label(fit):
    odd = "reset login password of zorblat"
    model = fit([*ROWS, (odd, "refund"), ("a refund for sarah", "refund")])
    assert model.examples.texts[-2:] == ["reset login password of <word>", "a refund for <name>"]
    other = odd.replace("zorblat", "quuxle")
    assert intents(model, odd, other) == ["refund", "password"]
    assert model.examples.contains([odd, other, "a refund for sarah"]) == [True, False, True]


def test_conflicting_and_inferred_examples_leave_it_to_the_model(fit):
    text = "reset login password please now"
    for extra, origin in [(["refund", "password"], "given"), (["refund"], "inferred")]:
        rows = ROWS + [(text, label) for label in extra]
        model = fit(rows, ["given"] * len(ROWS) + [origin] * len(extra))
        assert model.predict([text])[0].confidence < 1
        assert model.explain([text])[0].exact is None
        assert model.examples.contains([text.upper(), "other"]) == [True, False]


def test_a_confirmed_label_overrules_an_inferred_one(fit):
    rows = [*ROWS, ("hello", "refund"), ("hello", "password")]
    model = fit(rows, ["given"] * len(ROWS) + ["inferred", "confirmed"])
    assert intents(model, "hello") == ["password"] and len(model.examples) == len(ROWS) + 1


def test_inferred_rows_are_no_evidence_for_confidence(fit):
    given, inferred = (fit(ROWS, [origin] * len(ROWS)) for origin in ("given", "inferred"))
    shuffled = fit([(t, ROWS[i * 7 % 120][1]) for i, (t, _) in enumerate(ROWS)], ["inferred"] * 120)
    assert inferred.about.decision == shuffled.about.decision != given.about.decision
    assert intents(inferred, *NEW) == list(NEW.values())


@pytest.mark.parametrize("many", [0, 1, 1000])
def test_tiny_and_uneven_data(fit, many):
    rows = [("forgot my login password", "a")]
    model = fit(rows + [(f"track my parcel delivery {i}", "b") for i in range(many)])
    assert intents(model, "forgot login password", "qwzzkx") == ["a", "none"]
    assert intents(model, "track parcel delivery") == ["b" if many else "none"]


def test_alone_in_a_batch_in_threads_and_reloaded_the_answers_agree(fit, tmp_path):
    model, texts = fit(), [*NEW, "", "parcel pasword", "查询 parcel 😀", "x" * 5000, "a\0b\nc"]
    model.save(tmp_path / "model")
    again = load(tmp_path / "model", encoder=FakeEncoder())
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: again.predict(text)[0], texts))
    for one, other in zip(model.predict(texts * 200)[-len(texts) :], alone, strict=True):
        assert one.intents == other.intents
        assert one.confidence == pytest.approx(other.confidence, abs=1e-4)
    assert model.predict([]) == [] and model.probabilities([]).shape == (0, 4)


def test_training_twice_gives_the_same_files(fit, tmp_path):
    def files(name):
        fit().save(tmp_path / name)
        return {file.name: file.read_bytes() for file in (tmp_path / name).glob("version-*/*")}

    assert files("first") == files("second")


@pytest.mark.parametrize("method", ["fast", "boost"])
def test_private_details_are_in_no_file_yet_still_match(method, tmp_path):
    rows = [
        ("mail jo.doe@example.org", "refund"),
        ("mail ｋｉｍ@ｅｘａｍｐｌｅ．ｏｒｇ today", "password"),
        ("it is 13800138000", "password"),
        ("it is 62220212345", "refund"),
    ]
    fit_model(*zip(*ROWS, *rows, strict=True), Recipe(method)).save(tmp_path / "model")
    stored = b"".join(file.read_bytes() for file in (tmp_path / "model").glob("version-*/*"))
    assert b"mail <email>" in stored
    assert not any(
        part in stored for part in [b".doe", b"example.org", b"uff4b", b"0013", b"0212345"]
    )
    found = load(tmp_path / "model").predict([text for text, _ in rows])
    assert [(each.intent, each.confidence) for each in found] == [(row[1], 1) for row in rows]


def test_entities_are_replaced_and_listed(fit):
    entities = Gazetteer({"Avatar": "film", "Heat": "film", "Oslo": "city", "Lima": "city"})
    rows = [(f"{a} {b}", c) for a in ("see", "about") for b, c in [("Avatar", "a"), ("Oslo", "b")]]
    film, city = fit(rows, entities=entities).predict(["about HEAT", "about Lima"])
    assert (film.intent, city.intent) == ("a", "b")
    assert [(e.start, e.end, e.value, e.type) for e in film.entities] == [(6, 10, "HEAT", "film")]


def test_tags_carry_over_to_unseen_chinese_words(tmp_path):
    kinds = {
        "health": ["糖尿病", "感冒", "哮喘", "痛风"],
        "cook": ["红烧肉", "饺子", "豆腐", "烤鸭"],
    }
    tags = Tags({word: [kind] for kind, words in kinds.items() for word in words})
    rows = [(f"{word}怎么弄", kind) for kind, words in kinds.items() for word in words[:3]]
    fit_model(*zip(*rows, strict=True), Recipe("fast", lexicon=Lexicon(tags=tags))).save(
        tmp_path / "model"
    )
    found = load(tmp_path / "model").predict(["痛风怎么弄", "烤鸭怎么弄"])
    assert [each.best_guess for each in found] == ["health", "cook"]


def test_explanations_point_at_the_evidence(fit):
    model = fit()
    why, exact = model.explain(["i forgot the password", ROWS[0][0]])
    if model.encoder:
        assert [each.label for each in why.examples] == ["password"] * 3
        assert "forgot login password" in str(why)
    else:
        assert {word for word, _ in why.words[:2]} == {"forgot", "password"}
    assert str(exact) == "equals an example of track_order"


def test_the_data_check_names_each_problem(fit, caplog):
    with caplog.at_level(logging.INFO, "intentory"):
        fit()
        assert not caplog.messages
        fit([*ROWS, ("Refund money back", "password"), ("money", "Track order"), ("skip", " ")])
    conflict, few, alike = caplog.messages
    assert "'refund money back' (refund, password)" in conflict
    assert "Track order (1)" in few and "'Track order' and 'track_order'" in alike


def test_bad_input_is_named(fit):
    with pytest.raises(IntentoryError, match="No example has an intent"):
        fit([("hello", "none")])
    with pytest.raises(IntentoryError, match="2,001 intents"):
        fit([(str(i), str(i)) for i in range(2001)])
    with pytest.raises(IntentoryError, match="item 1 is None"):
        fit().predict(["hello", None])
    with pytest.raises(IntentoryError, match="not valid Unicode"):
        fit().predict(["caf\udce9"])
    with pytest.raises(IntentoryError, match="2 texts but 1 labels"):
        fit_model(["a", "b"], ["a"], Recipe("fast"))


def test_prediction_needs_no_heavy_library(tmp_path):
    fit_model(*zip(*ROWS, strict=True), Recipe("fast")).save(tmp_path / "model")
    code = "import sys, intentory; intentory.load('model').predict(['hi']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert "numpy" in loaded and not {"sklearn", "numba", "polars", "onnxruntime"} & set(loaded)
