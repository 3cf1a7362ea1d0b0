"""Names, terms, examples and sites."""

import polars as pl
import pytest

from intentory.discovery.describe.summary import describe
from intentory.discovery.sites import sites_of

NO_CLICKS = pl.DataFrame(schema={"key": pl.String, "site": pl.String, "clicks": pl.Int64})


def described(*clusters, taken=(), clicks=NO_CLICKS):
    rows = [(text, text, 1, id, 0.8) for id, texts in enumerate(clusters) for text in texts]
    members = pl.DataFrame(rows, ["key", "text", "count", "cluster", "score"], orient="row")
    return describe(members, clicks, taken)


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


def test_examples_do_not_repeat():
    texts = ["track parcel", "Track parcel?", "parcel track", "where is my parcel", "parcel late"]
    assert len(described(texts)["examples"][0]) == 3


def test_a_site_that_everyone_clicks_comes_after_a_clusters_own():
    keys, sites = ["a", "a", "b", "b"], ["all.example", "a.example", "all.example", "b.example"]
    table = described(["a"], ["b"], clicks=pl.DataFrame({"key": keys, "site": sites, "clicks": 1}))
    assert table["top_sites"].list.first().to_list() == ["a.example", "b.example"]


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
    found = sites_of(pl.Series(list(sites)), pl.Series([1] * len(sites)))
    assert found.to_list() == list(sites.values())
