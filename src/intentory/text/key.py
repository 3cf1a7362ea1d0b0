"""A query's identity. Frozen: workspaces and models store keys, so this may never change."""

import unicodedata


def query_key(text: str) -> str:
    """NFKC, lower case and single spaces. Texts with the same key are the same query."""
    if not text.isascii():
        # Lower-casing can leave marks that compose, hence the second pass.
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).lower())
    return " ".join(text.lower().split())
