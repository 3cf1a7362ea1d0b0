"""The sites that queries led to."""

import polars as pl

from intentory.discovery.sites import sites_of


def clicks_by_site(rows: pl.LazyFrame) -> pl.DataFrame:
    """key, site and clicks, from rows of key, url and clicks."""
    clicks = rows.filter(pl.col("clicks") > 0).drop_nulls("url")
    urls = clicks.group_by("url").agg(pl.sum("clicks")).sort("url").collect()
    sites = urls.select("url", site=sites_of(urls["url"], urls["clicks"])).drop_nulls()
    return (
        clicks.join(sites.lazy(), on="url").group_by("key", "site").agg(pl.sum("clicks")).collect()
    )
