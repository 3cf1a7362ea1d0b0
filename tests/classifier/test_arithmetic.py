"""The fast paths against slow, obvious ones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import csr_array, eye_array
from scipy.special import softmax

from intentory.arrays import unit_rows
from intentory.classifier.features.grams import Grams
from intentory.classifier.learners import Inputs, kernel_ridge, svm
from intentory.classifier.training.calibration import calibrate_single
from intentory.classifier.training.holdout import HeldOut
from intentory.text.hashing import Index, Tokens, follow
from intentory.text.lexicon import Lexicon
from intentory.text.normalize import normalize
from intentory.text.normalize.batch import match_keys
from intentory.text.privacy import mask


def pieces(tokens):
    spans = zip(tokens.starts, tokens.lengths, strict=True)
    return ["".join(map(chr, tokens.codes[start : start + size])) for start, size in spans]


def test_tokens_of_mixed_text():
    tokens = Tokens.of(["下载google app", "", "café's 😀हिंदी"])
    expected = "\n 下 载 google app \n \n café ' s 😀 हिंदी \n"
    assert pieces(tokens) == expected.split(" ")
    assert tokens.rows.tolist() == [0] * 5 + [1] + [2] * 6 + [3]


@settings(deadline=None)
@given(st.lists(st.text("ab1 ,中é😀").map(normalize)))
def test_tokens_hash_alike_exactly_when_they_are_alike(texts):
    tokens = Tokens.of(texts)
    pairs = set(zip(pieces(tokens), tokens.hashes.tolist(), strict=True))
    assert len(pairs) == len(set(pieces(tokens))) == len(set(tokens.hashes.tolist()))


def test_hashes_are_frozen_since_saved_models_hold_them():
    tokens = Tokens.of(["hi 中"])
    _, grams = tokens.spellings(np.array([1]), (2, 3, 4))
    assert len(grams) == 3 + 2 + 1
    frozen = [4233344125517045666, 1582946918695520813]
    assert [*follow(tokens.hashes[1:2], tokens.hashes[2:3]).tolist(), int(grams[-1])] == frozen


@settings(deadline=None)
@given(st.sets(st.integers(0, 2**64 - 2)), st.lists(st.integers(0, 2**64 - 2)))
def test_index_finds_what_a_list_finds(keys, others):
    keys = sorted(keys)
    found = Index(np.array(keys, np.uint64)).find(np.array(keys + others, np.uint64))
    assert found.tolist() == [keys.index(h) if h in keys else -1 for h in keys + others]


def test_a_misspelt_word_shares_the_spelling_of_the_known_one():
    grams, inputs = Grams.fit(["password", "delivery"], Lexicon(), 2)
    known = (inputs.terms @ inputs.parts).toarray()
    assert np.linalg.norm(known, axis=1) == pytest.approx(1, abs=1e-5)
    near, far = known @ (grams.terms(["pasword"], Lexicon()) @ inputs.parts).toarray()[0]
    assert near > 2 * far


def test_svm_reaches_the_minimum_of_its_loss():
    random = np.random.default_rng(0)
    rows, targets = unit_rows(random.normal(size=(40, 8))), random.random((40, 2)) < 0.4

    def loss(flat):
        scores = rows @ flat.reshape(8, 2)
        misses = np.maximum(np.where(targets, 1 - scores, scores), 0)
        return svm._SOFTNESS * flat @ flat + sample_weight @ (misses**2).sum(axis=1)

    sample_weight = random.uniform(0.1, 1, 40).astype(np.float32)
    inputs = Inputs(
        csr_array(rows), parts=eye_array(8, dtype=np.float32).tocsr(), sample_weight=sample_weight
    )
    found = svm.LinearSvm.fit(inputs, targets, passes=300).weights
    assert found.ravel() == pytest.approx(minimize(loss, np.zeros(16)).x, abs=1e-3)


def test_landmarks_approach_the_exact_solution_and_cover_small_intents(monkeypatch):
    random = np.random.default_rng(0)
    labels = np.append(random.integers(3, size=899), 3)
    vectors = unit_rows(np.eye(8)[labels] + random.normal(0, 0.2, (900, 8)))
    targets = np.eye(4, dtype=bool)[labels]
    sample_weight = np.where(labels == 0, 0.002, 1).astype(np.float32)
    exact = kernel_ridge.KernelRidge.fit(vectors, targets, sample_weight).scores(vectors)
    monkeypatch.setattr(kernel_ridge, "_MOST_EXACT", 300)
    monkeypatch.setattr(kernel_ridge, "_LANDMARKS", 300)
    monkeypatch.setattr(kernel_ridge, "_STEP", 128)
    sampled = kernel_ridge.KernelRidge.fit(vectors, targets, sample_weight)
    assert len(sampled.landmarks) == 300 and 899 in sampled.rows
    assert np.abs(sampled.scores(vectors) - exact).mean() < 0.01


@pytest.mark.parametrize("inverse_temperature", [6, 25])
def test_confidence_matches_how_often_the_guess_is_right(inverse_temperature):
    random = np.random.default_rng(0)
    scores = random.uniform(0.4, 1, (4000, 5))
    targets = random.multinomial(1, softmax(inverse_temperature * scores, axis=1)) > 0
    decision = calibrate_single(HeldOut(scores, targets, np.zeros(4000, bool)), 100)
    right = targets[np.arange(4000), scores.argmax(axis=1)].mean()
    assert decision.probabilities(scores).max(axis=1).mean() == pytest.approx(right, abs=0.05)


def test_none_examples_that_score_high_raise_the_bar():
    def bar(none_score):
        scores = np.repeat([[0.9, 0], [none_score, 0]], 100, axis=0)
        return calibrate_single(HeldOut(scores, scores > 0.8, np.zeros(200, bool)), 50).none_score

    assert bar(0.1) < 0.35 < 0.45 < bar(0.6)


@settings(deadline=None)
@given(st.lists(st.text(" aB1.@") | st.text(" a\t\n\0\x1f\x7fＢ三") | st.text(), min_size=1))
def test_keys_of_many_texts_are_those_of_each(texts):
    texts = [*texts, "Jo@x.org", "12 34 567", "Ab " * 700 + "c"] * 22
    assert match_keys(texts) == [mask(normalize(text)) for text in texts]
