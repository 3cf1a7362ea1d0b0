"""What training encodes with another encoder than the workspace's is kept for the next time."""

import numpy as np
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory.workspace.vectors import TRAINING_VECTORS

TEXTS = ["refund money back soon", "where is my parcel"]


class Another(FakeEncoder):
    def encode(self, texts):
        return -super().encode(texts)


@pytest.fixture
def work(tmp_path):
    options = {"workspace": tmp_path / "work", "encoder": FakeEncoder()}
    intentory.discover(["zanzibar ferry prices"], **options)
    return intentory.discover(labelled().select("text"), known=labelled()[::3], **options)


def test_training_again_encodes_no_query_and_gives_the_same_model(work):
    first, second = Another(), Another()
    models = [intentory.train(work, encoder=encoder) for encoder in (first, second)]
    assert "zanzibar ferry prices" in first.seen
    assert "zanzibar ferry prices" not in second.seen
    assert np.array_equal(*(model.probabilities(TEXTS) for model in models))


def test_the_workspace_s_own_encoder_needs_no_file(work):
    intentory.train(work, encoder=FakeEncoder())
    assert not (work.path / TRAINING_VECTORS).exists()


def test_texts_from_elsewhere_are_not_kept(work):
    intentory.train([work, labelled()], encoder=Another())
    intentory.train(work, log=TEXTS, encoder=Another())
    assert not (work.path / TRAINING_VECTORS).exists()


def test_a_damaged_file_is_made_anew(work):
    expected = intentory.train(work, encoder=Another()).probabilities(TEXTS)
    kept = work.path / TRAINING_VECTORS
    kept.write_bytes(kept.read_bytes()[:1000])
    assert np.array_equal(intentory.train(work, encoder=Another()).probabilities(TEXTS), expected)
    assert kept.stat().st_size > 1000


def test_they_go_with_a_removed_log(work):
    intentory.train(work, encoder=Another())
    assert (work.path / TRAINING_VECTORS).exists()
    intentory.remove_log(work, 1, encoder=FakeEncoder())
    assert not (work.path / TRAINING_VECTORS).exists()


def test_a_workspace_that_is_only_the_log_lends_its_vectors(work):
    intentory.train(labelled(), log=work, encoder=(encoder := FakeEncoder()))
    assert "zanzibar ferry prices" not in encoder.seen


def test_comparing_on_the_workspace_encodes_no_query_that_training_did(work):
    old = intentory.train(labelled("refund", "password"), encoder=Another())
    new = intentory.train(work, encoder=(encoder := Another()))
    encoder.seen.clear()
    on_workspace = intentory.compare(old.using(encoder), new, work)
    assert "zanzibar ferry prices" not in encoder.seen
    on_texts = intentory.compare(old, new, work.queries["text", "count"])
    assert on_workspace.answers["old", "new"].equals(on_texts.answers["old", "new"])
