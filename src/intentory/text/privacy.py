"""Masking private details in text that leaves the workspace."""

import re

_EMAIL = re.compile(r"[A-Za-z0-9._%+-]{1,64}[@＠][A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
_DIGITS = re.compile(r"\d(?:[ .()-]{0,2}\d){6,}")  # phones, cards and accounts, however grouped


def mask(text: str) -> str:
    """Replace e-mail addresses and strings of seven or more digits."""
    return _DIGITS.sub("<number>", _EMAIL.sub("<email>", text))
