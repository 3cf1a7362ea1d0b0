"""Names, terms, examples and sites."""

import numpy as np
import polars as pl
import pytest

from intentory.discovery.describe.groups import group_names
from intentory.discovery.describe.summary import describe
from intentory.discovery.sites import crowded_sites, sites_of
from intentory.text.lexicon import Lexicon
from intentory.text.lookup.gazetteer import Gazetteer

NO_CLICKS = pl.DataFrame(schema={"key": pl.String, "site": pl.String, "clicks": pl.Int64})


def described(*clusters, taken=(), clicks=NO_CLICKS, score=0.8, **how):
    rows = [(text, text, 1, id, score) for id, texts in enumerate(clusters) for text in texts]
    members = pl.DataFrame(rows, ["key", "text", "count", "cluster", "score"], orient="row")
    return describe(members, clicks, taken, **how)


def test_a_name_reads_as_people_write():
    reset = ["how do i reset my password", "reset password", "i want to reset the password"]
    weather = ["查一下北京天气预报", "上海天气预报", "明天的天气预报"]
    assert described(reset, weather)["suggested_name"].to_list() == ["reset_password", "天气预报"]


def test_names_are_unique_and_never_mean_out_of_scope():
    table = described(["refund"], ["refund!"], ["none"], ["🙂"], ["🎉"], taken={"refund"})
    assert len(set(table["suggested_name"]) - {"refund", "none", ""}) == 5


def test_names_and_terms_hold_no_private_details():
    texts = [f"{verb} jo.doe@mail.example 0207 946 0123 order 88231" for verb in ("call", "ring")]
    assert described(texts).select("suggested_name", "top_terms").row(0) == ("order", ["order"])


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["ich möchte die karte sperren", "ich will meine karte sperren"], "karte_sperren"),
        (["quiero cancelar mi pedido", "como puedo cancelar el pedido"], "cancelar_pedido"),
        (["je veux changer l'adresse", "je dois changer mon adresse"], "changer_adresse"),
        (["turn on the alerts", "can you turn on alerts"], "turn_on_alerts"),
        (["my card doesn't work", "card does not work"], "card_not_work"),
        (["i need help to place an order", "help me place my order"], "place_order"),
    ],
)
def test_a_name_has_the_words_that_matter_and_no_others(texts, name):
    assert described(texts)["suggested_name"].item() == name


def test_a_name_holds_no_placeholder():
    lexicon = Lexicon(Gazetteer({"tent": "item", "mug": "item"}))
    assert (
        described(["tent sizes", "mug sizes"], lexicon=lexicon)["suggested_name"].item() == "sizes"
    )


def test_unrelated_words_make_no_name_and_a_mixed_cluster():
    loose = [
        "火影忍者",
        "火影忍者",
        "防火墙",
        "防火墙",
        *(f"thing{letter}" for letter in "abcdefghijklmnop"),
    ]
    table = described(loose, ["track parcel", "track my parcel"])
    assert table["suggested_name"][0] in ("火影忍者", "防火墙")
    assert table["mixed"].to_list() == [True, False]


def test_a_broad_intent_with_shared_words_is_not_mixed():
    things = [f"part{a}{b}" for a in "abcde" for b in "abcdef"]
    broad = [f"repair {thing}" for thing in things]
    partly = [*broad[:12], *things[12:]]
    cases = (broad, 0.58), (partly, 0.58), (broad, 0.5)
    mixed = [described(texts, score=score)["mixed"].item() for texts, score in cases]
    assert mixed == [False, True, True]


def test_a_title_is_short_and_typical():
    texts = ["well after last week i really must cancel the order", "cancel my order", "drop it"]
    assert described([*texts, "i cancel that order", "order gone"])["title"].item() == texts[1]


def test_many_clusters_fall_into_few_groups_that_their_terms_name():
    random, themes = np.random.default_rng(0), np.arange(130) % 13
    centres = random.normal(size=(13, 32))[themes] + random.normal(0, 0.1, (130, 32))
    terms = [[f"w{number}", f"{theme}theme"] for number, theme in enumerate(themes)]
    groups = group_names(centres, [each[0] for each in terms], terms)
    assert groups == [each[1] for each in terms]


def test_examples_do_not_repeat():
    texts = ["track parcel", "Track parcel?", "parcel track", "where is my parcel", "parcel late"]
    assert len(described(texts)["examples"][0]) == 3


def test_sites_are_ranked_by_their_clicks():
    keys, sites = ["a", "a", "b", "b"], ["all.example", "a.example", "all.example", "b.example"]
    clicks = pl.DataFrame({"key": keys, "site": sites, "clicks": [100, 1, 2, 3]})
    table = described(["a"], ["b"], clicks=clicks)
    assert table["top_sites"].list.first().to_list() == ["all.example", "b.example"]
    assert table["site_clicks"].to_list() == [[100, 1], [3, 2]]


@pytest.mark.parametrize(
    "sites",
    [
        {"https://www.a.example/x/1": "a.example", "b.example/x?q=1": "b.example", "D7": "d7"},
        {
            "https://a.example/help/1": "a.example/help",
            "https://a.example/en-gb/shop/2?x=1": "a.example/shop",
            "https://a.example/": "a.example",
            "https://b.example/help": "b.example",
        },
        {"/site/help/1": "/site/help", "/site/shop/2": "/site/shop", "/site/jobs/3": "/site/jobs"},
        {
            "a.example/items/mug": "a.example/items",
            "a.example/items/cup": "a.example/items",
            "a.example/help/returns": "a.example/help",
        },
        {"doc#1": "doc#1", "doc#2": "doc#2", "sku:7": "sku:7"},
    ],
)
def test_the_site_is_the_host_or_a_dominant_hosts_section(sites):
    found = sites_of(
        urls := pl.Series(list(sites)), crowded_sites(urls, pl.Series([1] * len(sites)))
    )
    assert found.to_list() == list(sites.values())
