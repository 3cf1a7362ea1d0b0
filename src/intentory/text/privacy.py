"""Masking private details in text that leaves the workspace."""

import re

# Letters of scripts that put spaces between words, so that a match ends where the address does.
_LETTER = r"A-Za-z0-9À-ÖØ-öø-ɏͰ-ӿＡ-Ｚａ-ｚ０-９"
_LABEL = rf"[{_LETTER}\-－]+"
_EMAIL = re.compile(
    rf"[{_LETTER}._%+\-．＿－](?:'?[{_LETTER}._%+\-．＿－]){{0,63}}[@＠]"
    rf"{_LABEL}(?:[.．]{_LABEL}|。(?:com|cn|net|org))+"
)
_DIGIT = r"[\d零〇一幺二三四五六七八九]"  # speech recognisers write phone numbers out
_GAP = r"[\s.()/\-\u2010-\u2015\u2212\u200b－．（）]{0,3}"
_DIGITS = re.compile(rf"{_DIGIT}(?:{_GAP}{_DIGIT}){{6,}}")  # however they are grouped


def mask(text: str) -> str:
    """Replace e-mail addresses and strings of seven or more digits."""
    if "@" in text or "＠" in text:
        text = _EMAIL.sub("<email>", text)
    return _DIGITS.sub("<number>", text)
