"""Reducing clicked URLs to the sites that say something about intent."""

import polars as pl

_START = r"^(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/@]*@)?"
_HOST = _START + r"(?:www\.|m\.)?(\[[^\]]*\]|[^/:?#]*)"
_PATH = _START + r"[^/?#]*/*([^?#]*)"
_LOCALE = r"^(?:en|zh|de|fr|es|pt|ja|ko|nl|ru|[a-z]{2}[-_](?:[a-z]{2}|han[st]))(?:/|$)"
_ID = r"^[^/]*$"
_DEPTH = 4
_SHOWN = 5  # of a cluster's sites


def crowded_sites(urls: pl.Series, clicks: pl.Series) -> list[str]:
    """From a log's distinct URLs and their clicks: the sites that are to be divided.

    A host with most of the clicks says little, so its URLs get their section, and so on down
    while one section has most of them.
    """
    crowded, total = list[str](), float(clicks.sum())
    table = pl.DataFrame({"url": urls, "clicks": clicks, "site": sites_of(urls, [])})
    while len(crowded) < _DEPTH:
        shares = table.group_by("site").agg(pl.sum("clicks")).drop_nulls()
        if (leader := shares.filter(pl.col("clicks") > total / 2)).is_empty():
            break
        site, leading = leader.row(0)
        table = table.filter(site=site)
        table = table.with_columns(site=sites_of(table["url"], [*crowded, site]))
        # Single pages, such as products, are no sections, unless nothing else tells URLs apart.
        if crowded and table["site"].n_unique() > len(table) / 2 and leading < 0.95 * total:
            break
        crowded.append(site)
    return crowded


def sites_of(urls: pl.Series, crowded: list[str]) -> pl.Series:
    """Each URL's host, or its section of a `crowded` site. An opaque id stands for itself."""
    url, site, path = pl.col("url"), pl.col("site"), pl.col("path")
    opaque = url.str.contains(_ID) & ~url.str.contains(".", literal=True)
    table = urls.str.to_lowercase().to_frame("url")
    table = table.with_columns(site=pl.when(opaque).then(url).otherwise(url.str.extract(_HOST)))
    table = table.with_columns(site.replace("", "/"))
    if crowded:
        table = table.with_columns(path=url.str.extract(_PATH).str.replace(_LOCALE, ""))
    for divided in crowded:
        step = pl.when(site == divided).then(path.str.extract(r"^([^/]+)"))
        section = pl.format("{}/{}", site.str.strip_suffix("/"), step)
        table = table.with_columns(
            site=pl.coalesce(section, site), path=path.str.replace(r"^[^/]*/*", "")
        )
    return table["site"]


def with_top_sites(clusters: pl.DataFrame, clicks: pl.DataFrame) -> pl.DataFrame:
    """With `top_sites` and their `site_clicks`, from rows of cluster, site and clicks."""
    sums = clicks.cast({"cluster": pl.Int64, "site": pl.String, "clicks": pl.Int64})
    sums = sums.group_by("cluster", "site").agg(pl.sum("clicks"))
    ranked = sums.sort("clicks", "site", descending=[True, False]).group_by("cluster")
    top = ranked.agg(
        top_sites=pl.col("site").head(_SHOWN), site_clicks=pl.col("clicks").head(_SHOWN)
    )
    top = clusters.select("cluster").join(top, on="cluster", how="left", maintain_order="left")
    return clusters.with_columns(top.select(pl.col("top_sites", "site_clicks").fill_null([])))
