"""Telling callers on this machine from pages of other sites, which a browser may send here."""

import ipaddress
from functools import lru_cache
from urllib.parse import urlsplit


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@lru_cache(64)
def is_local(place: str) -> bool:
    """Of a Host or an Origin header. Any port will do, since a tunnel may change it. Another name
    would be a site that points its DNS here."""
    try:
        url = urlsplit(place if "//" in place else f"//{place}")
        return url.username is None and is_loopback(url.hostname or "")
    except ValueError:
        return False
