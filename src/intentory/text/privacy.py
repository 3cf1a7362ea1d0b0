"""Masking e-mail addresses and long numbers. Frozen: saved models' features depend on it.

Text that leaves a workspace goes through `redaction`, which hides more.
"""

import re
from collections.abc import Iterator

# Letters of scripts that put spaces between words, so that a match ends where the address does.
_LETTER = r"A-Za-z0-9À-ÖØ-öø-ɏͰ-ӿＡ-Ｚａ-ｚ０-９"
_LABEL = rf"[{_LETTER}\-－]+"
_MAILBOX = rf"[{_LETTER}._%+\-．＿－](?:'?[{_LETTER}._%+\-．＿－]){{0,63}}|[\u4e00-\u9fff]{{1,4}}"
_AT = r"[@＠]|%40| ?[@＠] ?(?=[A-Za-z])"  # "2 @ 3.50" is a price
EMAIL = re.compile(rf"(?:{_MAILBOX})(?:{_AT}){_LABEL}(?:[.．]{_LABEL}|[。,，](?:com|cn|net|org))+")

_DIGIT = r"[\d零〇一幺二三四五六七八九]"  # speech recognisers write phone numbers out
_GAP = (
    r"(?:[\s.()/_+*·\-\u2010-\u2015\u2212\u200b－．（）]{0,3}|%20"
    rf"|(?<={_DIGIT}{{3}})[,，、] ?(?={_DIGIT}{{3}}))"  # other commas separate small numbers
)
_OPENING = r"(?:\+|[(（]\+?(?=\d{1,4}[)）]))?"
_DIGITS = re.compile(rf"{_OPENING}{_DIGIT}(?:{_GAP}{_DIGIT}){{6,}}")  # however they are grouped
_ANY_DIGIT = re.compile(_DIGIT)  # far quicker to rule out

_YEAR, _DAY, _TIME = r"(?:19|20)\d\d", r"(?:[0-2]?\d|3[01])", r"[0-2]?\d\.[0-5]\d"
_DATE = rf"(?:{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}(?:/\d\d)?)"
_TO = r" ?[-\u2013] ?"
_WHEN = re.compile(rf"{_DATE}(?:{_TO}{_DATE}| {_DAY})?|{_YEAR}{_TO}{_YEAR}|{_TIME}{_TO}{_TIME}")


def mask(text: str) -> str:
    """Replace e-mail addresses and strings of seven or more digits, other than dates and times."""
    if "@" in text or "＠" in text or "%40" in text:
        text = EMAIL.sub("<email>", text)
    return _DIGITS.sub(_number, text) if _ANY_DIGIT.search(text) else text


def long_numbers(text: str) -> Iterator[re.Match[str]]:
    """The numbers that `mask` replaces."""
    return (digits for digits in _DIGITS.finditer(text) if not _WHEN.fullmatch(digits[0]))


def _number(digits: re.Match[str]) -> str:
    return digits[0] if _WHEN.fullmatch(digits[0]) else "<number>"
