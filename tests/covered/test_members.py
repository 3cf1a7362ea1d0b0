"""What a model learns from the members of named clusters. The texts are model-written."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.classifier.training.members import Members
from intentory.classifier.training.traffic import Traffic
from intentory.commands import log_sample
from intentory.formats.options import ReadOptions

KNOWN = labelled("refund", "password", "track_order").gather_every(2)
CORE = labelled("opening_hours").head(10)
# Other wordings of the new intent, which share no word with its core.
ENGLISH = ["when are you shut", "are you shut on", "is the branch shut"], ["monday", "easter"]
CHINESE = ["你们几点关门", "门店几点关门", "几点关门呢"], ["周一", "春节"]
ENDINGS = ["", "1", "2", "3", "4", "5"]


def fitted(method, members, intent="opening_hours"):
    origins = ["given"] * len(KNOWN) + ["inferred"] * len(CORE)
    traffic = Traffic([], members, [intent] * len(members), frozenset(KNOWN["label"]))
    recipe = Recipe(method, FakeEncoder())
    return fit_model(*map(list, pl.concat([KNOWN, CORE])), recipe, origins, traffic=traffic)


@pytest.mark.parametrize("method", ["hybrid", "fast"])
@pytest.mark.parametrize("wordings", [ENGLISH, CHINESE])
def test_a_new_intent_gets_the_wordings_of_its_cluster_that_its_core_lacks(method, wordings):
    texts = [" ".join(words).strip() for words in product(*wordings, ENDINGS)]
    members, unseen = texts[::2], texts[1::2]
    assert set(fitted(method, members, None).answers(unseen).intent) == {"none"}
    model = fitted(method, members)
    assert set(model.answers(unseen).intent) == {"opening_hours"}
    known = labelled("refund", "password", "track_order")[1::2]
    assert model.answers(known["text"]).intent == known["label"].to_list()


def test_a_known_intent_keeps_its_queries_that_a_new_cluster_holds():
    strays = labelled("refund")[1::2]["text"].to_list()
    assert set(fitted("hybrid", strays).answers(strays).intent) == {"refund"}


def test_a_known_intent_does_not_get_what_is_out_of_scope_in_its_cluster():
    texts = [" ".join(words).strip() for words in product(*ENGLISH, ENDINGS)]
    assert set(fitted("hybrid", texts, "refund").answers(texts).intent) == {"none"}


@pytest.mark.parametrize(
    ("named", "scores", "chance", "weight", "in_scope"),
    [
        (1, [0, 0.6, 0], 0.9, 0.3, True),
        (1, [0, 0.1, 0], 0.1, 0.3, False),  # learnt from, but no evidence of the share in scope
        (1, [0.1, 0, 0], 0.1, 0.3, False),
        (1, [0, 0.1, 0.5], 0.8, 0, False),  # another new intent has a claim
        (1, [0.35, 0.5, 0], 0.8, 0, True),  # a known one has
        (0, [0.8, 0, 0], 1.0, 1, True),
        (0, [0.4, 0, 0], 0.6, 0.2, False),
        (0, [0.1, 0, 0], 0.1, 0, False),
        (-1, [0, 0.1, 0], 0.1, 0, False),
    ],
)
def test_what_a_member_counts_for(named, scores, chance, weight, in_scope):
    members = Members(np.array([named]), np.array([0]), np.array([scores]), np.array([chance]))
    assert members.weights() == pytest.approx([weight])
    assert members.in_scope().tolist() == [in_scope]


def test_more_of_the_log_is_taken_once_a_cluster_has_a_name(tmp_path, monkeypatch):
    monkeypatch.setattr(log_sample, "LOG_SAMPLE", 50)
    work = intentory.discover(labelled()["text"], tmp_path / "work", encoder=FakeEncoder())

    def taken():
        traffic = log_sample.sample_traffic([work], ReadOptions())
        return len(traffic.texts) + len(traffic.decided)

    cluster = work.clusters["cluster"][0]
    work.name(cluster, "none")
    assert taken() == 50
    work.name(cluster, "refund")
    assert taken() == 120


def test_answers_of_none_keep_that_part_of_a_named_cluster_out_of_scope(tmp_path):
    log = labelled()["text"]
    work = intentory.discover(log, tmp_path / "work", encoder=FakeEncoder(), clusters=4)
    hours, other = (work.queries.filter(text=log[at])["cluster"].item() for at in (-1, 0))
    work.merge(other, into=hours)
    work.name(hours, "hours")
    parcels = labelled("track_order")["text"]
    work.answer(dict.fromkeys(parcels[::5], "none"))
    traffic = log_sample.sample_traffic([work], ReadOptions())
    named = dict(zip(traffic.decided, traffic.named, strict=True))
    assert {named[text] for text in parcels} == {"none", None}
    assert {named[text] for text in labelled("opening_hours")["text"]} == {"hours"}


def test_intents_that_a_file_beside_the_workspace_gives_are_known(tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(Members, "in_scope", lambda self: seen.append(self.known) or self.named > 9)
    work = intentory.discover(labelled()["text"], tmp_path / "work", encoder=FakeEncoder())
    work.name(work.queries.filter(text="store hours sunday")["cluster"].item(), "hours")
    model = intentory.train([work, KNOWN], method="fast")
    assert {model.intents[column] for column in seen[0]} == set(KNOWN["label"])


@pytest.mark.parametrize(("method", "label"), [("boost", "refund"), ("fast", "refund|password")])
def test_a_log_is_not_read_for_a_model_that_cannot_use_it(method, label, monkeypatch):
    monkeypatch.setattr(log_sample, "redact_all", lambda texts: pytest.fail("it was redacted"))
    examples = pl.concat([KNOWN, pl.DataFrame({"text": ["refund and login"], "label": [label]})])
    assert intentory.train(examples, method=method, log=["hello there"]).method == method
