import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from intentory import ClickIntentModel, IntentoryError


def planted(seed, queries=900):
    """Algorithm 1 of the paper. Intents 0 and 1 share their words, and differ only in clicks."""
    random = np.random.default_rng(seed)
    words = random.dirichlet([0.05] * 200, 5)
    words[1] = words[0]
    sites = random.dirichlet([0.02] * 100, 5)
    intents = random.choice(5, queries, p=random.dirichlet([20] * 5))
    texts = [" ".join(f"w{w}" for w in random.choice(200, 5, p=words[k])) for k in intents]
    clicks = [
        [f"https://www.s{s}.example/page" for s in random.choice(100, 2, p=sites[k])]
        for k in intents
    ]
    return texts, clicks, intents


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_recovers_planted_intents(seed):
    texts, clicks, intents = planted(seed)
    model = ClickIntentModel(5).fit(texts, clicks=clicks)
    twins = intents < 2
    assert adjusted_rand_score(intents, model.labels_) > 0.95
    assert adjusted_rand_score(intents[twins], model.labels_[twins]) > 0.9
    without_clicks = ClickIntentModel(5).fit(texts)
    assert adjusted_rand_score(intents[twins], without_clicks.labels_[twins]) < 0.1


def test_clamped_queries_keep_their_intent_and_draw_their_like():
    texts, clicks, intents = planted(0)
    clamped = np.where(np.arange(len(texts)) < 50, intents, -1)
    model = ClickIntentModel(5).fit(texts, clicks=clicks, clamped=clamped)
    assert (model.posteriors_[np.arange(50), intents[:50]] == 1).all()
    assert (model.labels_ == intents).mean() > 0.97


def test_predicts_new_queries_without_learning_from_them():
    texts, clicks, intents = planted(0)
    model = clone(ClickIntentModel(5)).fit(texts[:700], clicks=clicks[:700])
    first = model.predict_proba(texts[700:], clicks=clicks[700:])
    assert adjusted_rand_score(intents[700:], first.argmax(axis=1)) > 0.9
    assert (model.predict_proba(texts[700:], clicks=clicks[700:]) == first).all()


def test_describes_clusters_by_terms_and_base_urls():
    clicks = ["https://m.films.example/a", {"www.films.example:80/b": 3}, None]
    model = ClickIntentModel(1).fit(["Play trailer", "trailer", "new trailer"], clicks=clicks)
    assert model.top_terms_[0][0] == "trailer"
    assert model.top_sites_ == [["films.example"]]


def test_refuses_mismatched_lengths():
    with pytest.raises(IntentoryError, match="2 queries but 1"):
        ClickIntentModel().fit(["a", "b"], clicks=["x.example"])


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_small_intents_are_not_absorbed_by_large_ones(seed):
    """Twenty intents of 10 to 200 queries, each with four words of its own among shared ones."""
    random = np.random.default_rng(seed)
    intents = np.repeat(np.arange(20), 200 // np.arange(1, 21))
    shared = random.zipf(1.3, (len(intents), 6)) % 2_000
    own = random.integers(4, size=(len(intents), 2))
    texts = [
        " ".join([*(f"w{w}" for w in common), *(f"i{k}x{w}" for w in cues)])
        for k, common, cues in zip(intents, shared, own, strict=True)
    ]
    labels = ClickIntentModel(40, random_state=seed).fit(texts).labels_
    found = {np.bincount(intents[labels == cluster]).argmax() for cluster in set(labels)}
    assert len(found) >= 14
