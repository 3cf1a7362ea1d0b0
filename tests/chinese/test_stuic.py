import os
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

import intentory
from intentory import IntentoryError
from intentory.classifier.features.stuic import terms_of
from intentory.classifier.learners import Inputs
from intentory.classifier.learners.logistic import Logistic
from intentory.text.lookup.gazetteer import Entity, Gazetteer
from intentory.text.lookup.tags import Tags
from intentory.text.parsing.parser import Parser
from intentory.text.parsing.target_words import read_queries

ILLNESSES, FOODS = ["糖尿病", "颈椎病", "高血压", "胃炎"], ["豆腐", "土豆", "蛋糕", "面包"]
MIXED, SPOKEN = "如何才能在下载和安装google app", "给我办一个三十的新流量业务"
EXAMPLES = {
    "health": [f"{ask}{word}" for word in ILLNESSES for ask in ("查询", "介绍", "")],
    "cookbook": [f"{ask}{word}" for word in FOODS for ask in ("查询", "介绍", "")],
    "app": [MIXED, "怎么安装wechat app", "下载google地图", "安装一个app", "如何下载软件"],
    "plan": [SPOKEN, "办一个50的流量包", "我要办新业务", "开通二十块的流量业务", "给我办流量"],
}


@pytest.fixture(scope="module")
def parser():
    try:
        return Parser.find()
    except IntentoryError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture
def examples():
    rows = [(text, label) for label, texts in EXAMPLES.items() for text in texts]
    return pl.DataFrame(rows, ["text", "label"], orient="row")


@pytest.fixture
def tags(tmp_path):
    words = dict.fromkeys([*ILLNESSES, "哮喘"], ("疾病",)) | dict.fromkeys(
        [*FOODS, "饺子"], ("食物",)
    )
    Tags(words).save(tmp_path / "tags")
    return tmp_path / "tags"


def test_the_papers_examples(parser):
    texts = ["帮我链接到新浪网", "颈椎病用什么药物治疗", "糖尿病注意什么"]
    site, drug, diabetes = read_queries(texts, parser)
    assert site.target_words == ["新浪网"]
    assert drug.key_nouns == drug.target_words == ["颈椎病", "药物"]
    assert terms_of(diabetes, Tags({"糖尿病": ["疾病"], "注意": ["动作"]})) == [
        *(f"C {character}" for character in "糖尿病注意什么"),
        *["nK-POS v", "nK-POS r", "TWs 什么", "STs 疾病"],
    ]


@pytest.mark.parametrize("method", ["stuic", "fast", "hybrid"])
def test_a_saved_model_tags_new_words_without_its_sources(
    request, monkeypatch, tmp_path, examples, tags, method
):
    encoder = SimpleNamespace(encode=lambda texts: np.ones((len(texts), 4)))  # tags must decide
    if method == "stuic":
        request.getfixturevalue("parser")
    intentory.train(examples, method=method, tags=tags, encoder=encoder).save(tmp_path / "model")
    tags.unlink()
    monkeypatch.setenv("INTENTORY_PARSER", str(tmp_path / "gone"))
    results = intentory.load(tmp_path / "model", encoder=encoder).predict(
        ["查询哮喘", "查询餃子", "", "?"]
    )
    assert [result.best_guess for result in results[:2]] == ["health", "cookbook"]
    assert [result.intent for result in results[2:]] == ["none", "none"]


@pytest.mark.parametrize("method", ["stuic", "fast", "hybrid", "boost"])
def test_mixed_text_and_numerals_keep_their_offsets(request, examples, tags, encoder, method):
    if method == "stuic":
        request.getfixturevalue("parser")
    entities = pl.DataFrame({"name": ["Google App", "流量业务"], "type": ["软件", "套餐"]})
    model = intentory.train(examples, method=method, tags=tags, entities=entities, encoder=encoder)
    texts = [MIXED, SPOKEN, "如何下載和安裝ＧＯＯＧＬＥ　ａｐｐ", "給我辦個一百二十的流量業務"]
    results = model.predict(texts)
    assert [result.best_guess for result in results] == ["app", "plan", "app", "plan"]
    assert [[(e.start, e.end, e.value) for e in result.entities] for result in results] == [
        [(10, 20, "google app")],
        [(9, 13, "流量业务")],
        [(7, 17, "ＧＯＯＧＬＥ　ａｐｐ")],
        [(9, 13, "流量業務")],
    ]


def test_a_numeral_can_be_an_entity():
    assert Gazetteer({"三十": "金额"}).find(SPOKEN) == [Entity(5, 7, "三十", "金额")]


def test_the_command_takes_a_parser_folder(parser, run, tmp_path, examples, tags):
    examples.write_csv(tmp_path / "examples.csv")
    folder = os.environ.get("INTENTORY_PARSER") or Path(find_spec("zh_core_web_sm").origin).parent
    train = ["train", "examples.csv", "--method", "stuic", "--tags", tags, "-o", "model"]
    run(*train, "--parser", folder, env={"INTENTORY_PARSER": "elsewhere"})
    assert intentory.load(tmp_path / "model").predict(["哮喘"])[0].best_guess == "health"


def test_missing_tags_give_the_fixing_command(examples):
    with pytest.raises(IntentoryError, match="intentory tags build"):
        intentory.train(examples, method="stuic")


def test_a_missing_parser_gives_the_fixing_command(monkeypatch, tmp_path, examples, tags):
    monkeypatch.setenv("INTENTORY_PARSER", str(tmp_path))
    with pytest.raises(IntentoryError, match="spacy download zh_core_web_sm"):
        intentory.train(examples, method="stuic", tags=tags)
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(IntentoryError, match=r"pip install '\.\[parser\]'"):
        intentory.train(examples, method="stuic", tags=tags)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("has_none", [False, True])
def test_logistic_gives_scikit_learns_probabilities(classes, has_none):
    random = np.random.default_rng(0)
    terms, labels = csr_array(random.random((60, 5))), random.integers(classes, size=60)
    intents = classes - has_none
    learner = Logistic.fit(Inputs(terms), labels[:, None] == np.arange(intents))
    expected = LogisticRegression(C=15, class_weight="balanced").fit(terms, labels)
    assert learner.scores(Inputs(terms)) == pytest.approx(
        expected.predict_proba(terms)[:, :intents], abs=1e-4
    )


def test_logistic_takes_several_labels_and_intents_that_always_or_never_apply():
    terms = np.array([[1, 0], [0, 1], [1, 1], [0, 0]] * 3, float)
    targets = np.column_stack([terms > 0, np.ones(12, bool), np.zeros(12, bool)])
    inputs = Inputs(csr_array(terms))
    assert ((Logistic.fit(inputs, targets).scores(inputs) > 0.5) == targets).all()
