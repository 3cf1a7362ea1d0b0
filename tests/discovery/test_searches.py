"""Logs that cross intents with subjects. The queries are model-written."""

import logging
from itertools import product

import polars as pl
import pytest
from fakes import FakeEncoder
from sklearn.metrics import normalized_mutual_info_score

import intentory
from intentory.text.frames import Frames
from intentory.text.frames.crossing import is_crossed
from intentory.text.frames.errors import pasted_errors

BRANDS = ["velora", "kestrel", "lumio", "ferrox", "zephra", "corvid"]
GOODS = ["tent", "kettle", "helmet", "blender", "hoodie", "stroller", "drill", "mattress"]
FRAMES = {
    "price": ["how much is the {}", "{} price", "cost of {}"],
    "return": ["return my {}", "{} refund", "{} return policy"],
    "reviews": ["{} reviews", "ratings of the {}"],
    "cleaning": ["{} cleaning", "cleaning a {}"],  # has no cue
}
SHOP = pl.DataFrame(
    [
        (frame.format(f"{brand} {good}"), intent, good)
        for intent, frames in FRAMES.items()
        for frame, brand, good in product(frames, BRANDS, GOODS)
    ],
    ["text", "intent", "good"],
    orient="row",
).rename({"intent": "wanted"})
TEXTS = SHOP["text"].to_list()


class SubjectEncoder(FakeEncoder):
    """Like a real one, it makes most of the subject."""

    def encode(self, texts):
        return super().encode(
            [text + 2 * "".join(f" {g}" for g in GOODS if g in text) for text in texts]
        )


@pytest.fixture
def discover(tmp_path):
    return lambda log, **how: intentory.discover(
        log, tmp_path / "w", encoder=SubjectEncoder(), **how
    )


def agreement(work, truth, found):
    both = SHOP.join(work.queries, on="text")
    return normalized_mutual_info_score(both[truth], both[found])


def test_clusters_follow_intents_and_topics_follow_subjects(discover, caplog):
    with caplog.at_level(logging.INFO, "intentory"):
        work = discover([*TEXTS, "velora tent", "www.kestrel.com"])
    assert "--by topic" in caplog.text
    assert agreement(work, "wanted", "cluster") > 0.85
    assert agreement(work, "good", "topic") > 0.85
    names = work.clusters["suggested_name"].to_list()
    assert not [name for name in names if any(word in name for word in BRANDS + GOODS)]
    bare = work.clusters.filter(suggested_name="navigational")["cluster"].item()
    assert set(work.queries.filter(cluster=bare)["text"]) == {"velora tent", "www.kestrel.com"}


def test_by_topic_overrules(discover):
    work = discover(TEXTS, by="topic")
    assert agreement(work, "good", "cluster") > 0.85
    assert work.queries["topic"].is_null().all()


def test_queries_outside_the_sample_get_their_topic(discover):
    work = discover(TEXTS, sample=320)
    assert work.queries["topic"].is_not_null().all()
    assert agreement(work, "good", "topic") > 0.85


def test_topics_are_the_listed_entities_that_clusters_never_saw(discover):
    work = discover(TEXTS, entities=[" ".join(each) for each in product(BRANDS, GOODS)])
    assert agreement(work, "good", "topic") > 0.85


def test_a_later_log_joins_the_same_intents(discover):
    first = discover([text for text in TEXTS if "corvid" not in text]).clusters["cluster"]
    work = discover([text for text in TEXTS if "corvid" in text])
    assert set(work.clusters["cluster"]) == set(first)
    assert agreement(work, "wanted", "cluster") > 0.85


@pytest.mark.parametrize(
    "log", [["tent"], ["the"], ["tent price", "tent size", "?"], ["帐篷", "价格"]]
)
def test_a_tiny_log_can_be_clustered_by_intent(discover, log):
    assert discover(log, by="intent").queries["cluster"].count() == len(log)


def test_a_chatbots_wordings_times_its_intents_are_no_crossing():
    openings = ["i want to", "how do i", "can you", "i need to", "help me", "is it possible to"]
    verbs, things = ["cancel", "change", "track", "confirm", "print", "share"], GOODS + BRANDS
    assert not is_crossed([f"{a} {b} my {c}" for a, b, c in product(openings, verbs, things)])
    assert is_crossed(TEXTS)


def test_a_word_that_never_comes_with_a_cue_is_a_frames():
    frames = Frames.learn(TEXTS)
    assert frames.subjects("cleaning a velora tent") == [["velora", "tent"]]
    assert frames.terms("帐篷多少钱") == ["<price>"]
    assert frames.is_navigational("velora tent") and not frames.is_navigational("tent cleaning")


def test_a_rare_request_about_several_subjects_is_not_navigational():
    rare = [*(f"{good} assembly diagram" for good in GOODS[:3]), "a tartan hoodie"]
    names = ["zoogle", *(f"zoogle {good}" for good in GOODS[:3]), "velora tent", "acme widget"]
    frames = Frames.learn([*TEXTS, *rare, *names])
    assert [text for text in rare + names if frames.is_navigational(text)] == names


def test_a_cue_that_is_always_written_one_way_keeps_its_word():
    frames = Frames(frozenset({"main"}))
    assert frames.wording([["ramen", "main", "course"]] * 2) == [["main", "course"]] * 2
    assert frames.wording([["tent", "cost"], ["tent", "fee"]]) == [["price"]] * 2


@pytest.mark.parametrize("column", ["good", "wanted"])
def test_known_examples_say_whether_clusters_follow_subjects(discover, column):
    known = SHOP.sample(fraction=1, shuffle=True, seed=0).group_by(column).head(8)
    work = discover(TEXTS, known=known.select("text", label=column))
    assert agreement(work, column, "cluster") > 0.8


NAMES = [f"{brand} {good}" for brand, good in product(BRANDS, GOODS)]


def test_names_that_are_much_of_a_log_are_divided_by_subject(discover):
    log = pl.DataFrame({"text": TEXTS + NAMES, "count": [1] * len(TEXTS) + [15] * len(NAMES)})
    work = discover(log)
    clusters = work.clusters
    assert clusters["traffic"].max() < clusters["traffic"].sum() / 3
    subjects = clusters.filter(group="navigational")["cluster"]
    bare = work.queries.filter(pl.col("cluster").is_in(subjects.implode()))
    assert set(bare["text"]) == set(NAMES)
    goods = bare.group_by(pl.col("text").str.split(" ").list.last()).agg(pl.n_unique("cluster"))
    assert goods["cluster"].max() == 1

    # A cluster that a person has named stays, and takes the later names of its subject.
    tents = bare.filter(text="velora tent")["cluster"].item()
    work.name(tents, "camping")
    later = discover(["velora kestrel tent", "tent price"]).queries
    assert later.filter(cluster=tents, text="velora kestrel tent").height == 1
    assert later.filter(cluster=tents, text="tent price").is_empty()


def test_pasted_errors_are_one_intent(discover):
    errors = [
        "Object reference not set to an instance of an object",
        "undefined reference to `main'",
        "TypeError: x is not a function",
        "java.lang.NullPointerException",
        "error CS0246",
        "fatal: not a git repository",
        "ModuleNotFoundError no module named yaml",
    ]
    work = discover([*TEXTS, *errors, "how to catch IOException", "terror films"])
    cluster = work.clusters.filter(suggested_name="error_message", kind="request")["cluster"].item()
    assert set(work.queries.filter(cluster=cluster)["text"]) == set(errors)
    assert not pasted_errors([*TEXTS, "parcel not found", "invalid coupon"]).any()


def test_a_topic_is_named_as_it_is_written_and_by_what_its_queries_say(discover):
    work = discover([text.replace("tent", "C#").replace("drill", "C++") for text in TEXTS])
    assert {"c#", "c++"} <= set(work.queries["topic"])
    named = work.queries.filter(pl.col("topic") != "other")
    assert all(topic in text.lower() for text, topic in named["text", "topic"].rows())


def test_clicks_are_counted_in_the_whole_log(discover, tmp_path):
    log = pl.DataFrame({"text": TEXTS, "url": "https://a.example/", "count": 2})
    clusters = discover(log, sample=320).clusters
    assert clusters["site_clicks"].list.sum().to_list() == clusters["traffic"].to_list()
    assert (
        f"a.example ({clusters['traffic'][0]} clicks)" in (tmp_path / "w/report.html").read_text()
    )
