"""Finding e-mail addresses, however they are disguised, and the private parts of links."""

import re
from collections.abc import Iterator

from intentory.text.privacy import EMAIL
from intentory.text.redaction.patterns import END, LETTER, START, Span, any_of
from intentory.text.wordlists import ordinary_words

_PROVIDER = any_of("gmail gmial googlemail hotmail yahoo ymail outlook icloud aol protonmail qq")
_DOT = r"(?: ?[\[(]dot[\])] ?| dot |\.)"
_PIECE = r"[a-z0-9_+-]{1,40}"
_MAILBOX = rf"{START}{_PIECE}(?:(?:{_DOT}| underscore | (?=\d)){_PIECE}){{0,4}}"
_TOP = any_of("com net org edu gov co io uk in de fr cn info me ru ca au es nl")
_PART = rf"(?:{LETTER}|[\u0900-\u0dff.+%-]){{1,64}}"
_ODD_EMAIL = (
    rf"(?:{_PART}|[\u2e80-\ud7ff]{{1,4}}\d*)@+(?!\d+(?:\.\d+)?{END}(?!\.))"
    rf"(?:{_PART}(?<!\.)|[\u2e80-\ud7ff]{{1,8}}[.。](?:[a-z]+|[\u2e80-\ud7ff]{{2}}))"
    rf"|{_MAILBOX}(?: ?[\[(]at[\])] ?| ?@ ?"
    rf"| at (?:the rate )?(?=\w+(?: dot | ?[\[(]dot)|{_PROVIDER})|#)"
    rf"(?:[a-z0-9-]+(?:{_DOT}[a-z]+){{0,2}}{_DOT}{_TOP}|{_PROVIDER}(?: ?com)?){END}"
    rf"|{_MAILBOX} {_PROVIDER} ?com{END}|{START}[\w.]{{2,40}}(?:{_PROVIDER}|mail)\.?com{END}"
    r"|[a-z0-9_.-]{2,40} ?(?:艾特|at|@) ?[a-z0-9]+ ?[点點] ?(?:com|cn|net)"
    rf"|(?:(?<=mail is )|(?<=address is )|(?<=mail id is ))[\w.]{{4,40}}com{END}"
    rf"|(?<!\S)@[a-z]+[\d_.][a-z\d_.]*[a-z\d]"  # a handle
)
_EMAIL_CUE = re.compile(rf"@|%40|[点點] ?[cn]|\bdot\b|[\[(]at|mail|{_PROVIDER}")
_LINK = re.compile(
    rf"(?:://[\w.:-]+|{START}[a-z0-9-]+\.(?:{_TOP}|ly|gl|app|us)|\w\.[a-z]+(?=/\S*[?#]))"
    r"([/?#][!-~]*[a-z\d_/=])"
)
_HOST_TOKEN = re.compile(r"://((?:[a-z-]*\d+[a-z]){2}[a-z\d-]*)\.")


def find_emails(folded: str) -> Iterator[Span]:
    if _EMAIL_CUE.search(folded):
        for pattern in EMAIL, _ODD_EMAIL:
            yield from (match.span() for match in re.finditer(pattern, folded))


def find_link_tokens(folded: str) -> Iterator[Span]:
    """What follows a link's site, unless it is all ordinary words."""
    for link in _LINK.finditer(folded):
        if not set(re.findall(r"[^\W_]+|[?=]", link[1])) <= ordinary_words() | {"html", "en"}:
            yield link.start(1) + 1, link.end(1)
    yield from (match.span(1) for match in _HOST_TOKEN.finditer(folded))
