"""Masking private details in text that leaves the workspace."""

import re

_EMAIL = re.compile(r"[A-Za-z0-9._%+-]{1,64}[@＠][A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
_DIGIT = r"[\d零〇一幺二三四五六七八九]"  # speech recognisers write phone numbers out
_DIGITS = re.compile(rf"{_DIGIT}(?:[ .()\-－]{{0,2}}{_DIGIT}){{6,}}")  # however they are grouped


def mask(text: str) -> str:
    """Replace e-mail addresses and strings of seven or more digits."""
    if "@" in text or "＠" in text:
        text = _EMAIL.sub("<email>", text)
    return _DIGITS.sub("<number>", text)
