"""Simulated clicks for labelled queries, since no public log has both labels and clicks."""

import numpy as np
import polars as pl

_SPECIALISTS, _PORTALS, _RARE_SITES = 36, 4, 400
_OWN_SHARES = (0.6, 0.3, 0.1)  # of an intent's three sites


def simulated_clicks(rows, seed, specialist=0.5, one_site=False):
    """query, url and count, from rows of text and label. A query gets one to three clicks.

    With the probability `specialist`, a click goes to one of three sites that suit the intent, and
    that other intents share. Seven in ten of the others go to a portal, and the rest to rare sites.
    With `one_site`, the sites are sections of one host.
    """
    random = np.random.default_rng(seed)
    intent = rows["label"].rank("dense").to_numpy() - 1
    own = np.array([random.permutation(_SPECIALISTS)[:3] for _ in range(intent.max() + 1)])
    query = np.repeat(
        np.arange(len(rows)), random.choice([1, 2, 3], len(rows), p=[0.5, 0.25, 0.25])
    )

    def ranked(sites):
        weights = 1 / np.arange(1, sites + 1)
        return random.choice(sites, len(query), p=weights / weights.sum())

    general = np.where(
        random.random(len(query)) < 0.7, ranked(_PORTALS), _PORTALS + ranked(_RARE_SITES)
    )
    suiting = own[intent[query], random.choice(3, len(query), p=_OWN_SHARES)]
    site = np.where(random.random(len(query)) < specialist, suiting, _SPECIALISTS + general)
    address = "https://shop.example/s{}/p{}" if one_site else "https://s{}.example/p{}"
    clicks = pl.DataFrame({"query": rows["text"][query], "site": site, "page": query})
    urls = clicks.select("query", url=pl.format(address, "site", "page"))
    return urls.group_by("query", "url", maintain_order=True).len("count")
