"""Reducing clicked URLs to the sites that say something about intent."""

import polars as pl

_START = r"^(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/@]*@)?"
_HOST = _START + r"(?:www\.|m\.)?(\[[^\]]*\]|[^/:?#]*)"
_PATH = _START + r"[^/?#]*/*([^?#]*)"
_LOCALE = r"^(?:en|zh|de|fr|es|pt|ja|ko|nl|ru|[a-z]{2}[-_](?:[a-z]{2}|han[st]))(?:/|$)"
_ID = r"^[^/]*$"
_DEPTH = 4


def sites_of(urls: pl.Series, clicks: pl.Series) -> pl.Series:
    """The base URL of each of a log's distinct URLs, given the clicks that each got.

    It is the host. A host with most of the clicks says little, so its URLs get their section,
    and so on down while one section has most of them. An opaque id stands for itself.
    """
    url = pl.col("url")
    table = pl.DataFrame({"url": urls.str.to_lowercase(), "clicks": clicks}).with_row_index("row")
    table = table.with_columns(
        site=pl.when(url.str.contains(_ID) & ~url.str.contains(".", literal=True))
        .then(url)
        .otherwise(url.str.extract(_HOST))
    )
    sites, total = table["site"], float(clicks.sum())
    for depth in range(_DEPTH):
        shares = table.group_by("site").agg(pl.col("clicks").sum())
        leader = shares.filter(pl.col("clicks") > total / 2).drop_nulls()
        if leader.is_empty():
            break
        table = table.filter(site=leader["site"].item())
        if not depth:
            table = table.with_columns(path=url.str.extract(_PATH).str.replace(_LOCALE, ""))
        step = pl.col("path").str.extract(r"^([^/]+)")
        table = table.with_columns(
            site=pl.concat_str("site", step, separator="/", ignore_nulls=True),
            path=pl.col("path").str.replace(r"^[^/]*/*", ""),
        )
        # Single pages, such as products, are no sections, unless nothing else tells URLs apart.
        pages = table["site"].n_unique() > table["url"].n_unique() / 2
        if depth and pages and leader["clicks"].item() < 0.95 * total:
            break
        sites = sites.scatter(table["row"], table["site"])
    return sites.replace("", "/")


def hosts_of(urls: pl.Series) -> pl.Series:
    """Hosts without `www.` or `m.`. An opaque id is its own host."""
    return urls.str.to_lowercase().str.extract(_HOST)
