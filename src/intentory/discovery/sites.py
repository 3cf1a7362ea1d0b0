"""Reducing clicked URLs to the sites that say something about intent."""

import polars as pl

_HOST = r"^(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/@]*@)?(?:www\.|m\.)?(\[[^\]]*\]|[^/:?#]*)"


def sites_of(urls: pl.Series, clicks: pl.Series) -> pl.Series:
    """The base URL of each of a log's distinct URLs, given the clicks that each got."""
    return hosts_of(urls)


def hosts_of(urls: pl.Series) -> pl.Series:
    """Hosts without `www.` or `m.`. An opaque id is its own host."""
    return urls.str.to_lowercase().str.extract(_HOST)
