"""Finding addresses, secrets and links in a folded text: what `mask` does not see."""

import re
from collections.abc import Iterator
from itertools import pairwise

from intentory.text.privacy import EMAIL, long_numbers
from intentory.text.stopwords import STOPWORDS
from intentory.text.word_roles import NUMBER_WORDS, STREET_WORDS
from intentory.text.wordlists import ordinary_words

Span = tuple[int, int]


def _any(words: str) -> str:
    return f"(?:{'|'.join(sorted(words.split(), key=len, reverse=True))})"


_LETTER = r"[^\W\u2e80-\uffff]"  # of a script that puts spaces between words
_START, _END = rf"(?<!{_LETTER})", rf"(?!{_LETTER})"

_PROVIDER = _any("gmail gmial googlemail hotmail yahoo ymail outlook icloud aol protonmail qq")
_DOT = r"(?: ?[\[(]dot[\])] ?| dot |\.)"
_PIECE = r"[a-z0-9_+-]{1,40}"
_MAILBOX = rf"{_START}{_PIECE}(?:(?:{_DOT}| underscore | (?=\d)){_PIECE}){{0,4}}"
_TOP = _any("com net org edu gov co io uk in de fr cn info")
_PART = rf"(?:{_LETTER}|[\u0900-\u0dff.+%-]){{1,64}}"
_ODD_EMAIL = re.compile(
    rf"(?:{_PART}|[\u2e80-\ud7ff]{{1,4}}\d*)@+(?!\d+(?:\.\d+)?{_END}(?!\.))"
    rf"(?:{_PART}(?<!\.)|[\u2e80-\ud7ff]{{1,8}}[.。](?:[a-z]+|[\u2e80-\ud7ff]{{2}}))"
    rf"|{_MAILBOX}(?: ?[\[(]at[\])] ?| ?@ ?"
    rf"| at (?:the rate )?(?=\w+(?: dot | ?[\[(]dot)|{_PROVIDER})|#)"
    rf"(?:[a-z0-9-]+(?:{_DOT}[a-z]+){{0,2}}{_DOT}{_TOP}|{_PROVIDER}(?: ?com)?){_END}"
    rf"|{_MAILBOX} {_PROVIDER} ?com{_END}|{_START}[\w.]{{2,40}}(?:{_PROVIDER}|mail)\.?com{_END}"
    rf"|(?:(?<=mail is )|(?<=address is )|(?<=mail id is ))[\w.]{{4,40}}com{_END}"
)
_LINK = re.compile(
    rf"(?:://[\w.:-]+|{_START}[a-z0-9-]+\.(?:{_TOP}|ly|me|gl|app))([/?#][!-~]*[\w/=])"
)

_UNITS = _any("gb tb mb inch day days hour hours min mins minute minutes wheel speed star pack x")
_NOT_STREET = _any(f"{' '.join(STOPWORDS - {'s'})} hard flash usb thumb test disk ssd one two best")
_UNIT = r"(?:,? (?:apt|apartment|suite|unit|flat|floor|#)\.? ?#?\w{1,5})"
_POSTCODE = r"(?:\d{5,6}(?:-\d{4})?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2})"
_HOUSE = r"(?<![\w$.])\d{1,5}(?:[a-z]|[/-]\d{1,4})?"
_ADDRESS = re.compile(
    rf"(?:{_HOUSE},? (?!{_UNITS} )(?:(?!{_NOT_STREET} )[\w'.]+ ){{1,3}}{_any(STREET_WORDS)}{_END}"
    rf"|{_HOUSE},? (?:rue|via|calle|avenida)(?: [^\W\d]+){{1,3}}|\bp\.? ?o\.? box \d+"
    rf"|{_START}[^\W\d]{{2,30}}(?:stra(?:ss|ß)e|straat|weg|gasse) \d{{1,4}}"
    rf"|\b(?:street|road|avenue) (?:number|no\.?) \d+)"
    rf"{_UNIT}?(?:(?:,? [a-z]+){{0,4}},? {_POSTCODE}{_END})?"
    rf"|(?:(?<=address is )|(?<=address to )|(?<=address: )|(?<=i live at )){_HOUSE}"
    rf"(?:,? (?!{_NOT_STREET}\b)\w+){{1,6}}"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}\b(?<![gtm]b)(?<![ap]m|nd|rd|th|st)"
    r"|(?:(?:(?![到在是为至寄送往址])[\u4e00-\u9fff]){2,4}[省市区县镇]){0,4}"
    r"(?:(?![到在是为至寄送往址])[\u4e00-\u9fff]){2,5}(?:路|街|道|巷|弄|村|小区|花园|公寓|大厦|苑)"
    r" ?(?:[\d一二三四五六七八九十百]{1,5} ?"
    r"(?:号楼|号院|号(?!线)|弄|栋|幢|单元|楼|层|室) ?)+\d{0,4}"
)

_SPELLED = _any(NUMBER_WORDS.replace("hundred thousand", "oh double triple"))
_SPELLED_RUN = rf"{_SPELLED}(?:[ ,.-]{{1,2}}(?:{_SPELLED}|\d)\b)"
_SECRET = _any(
    """
    pin cvv cvv2 cvc ssn otp passcode password pwd pswd social code digits ending ends account acct
    ac a/c card number num no id zip postcode dob birth born passport licen[cs]e pnr reference ref
    confirmation booking policy digit credit debit
    """
)
_BETWEEN = _any(
    """
    is was are it's its in with of on my the number no num code security credit debit card account
    to be should as from new four actually
    """
)
_VALUE = (
    rf"(?:\d{{1,4}}[/.-]\d\d?[/.-]\d{{2,4}}|[a-z]{{0,4}}-?\d(?:[ -]?\d){{2,24}}(?!k)[a-z\d]{{0,9}}"
    rf"|(?=(?:[a-z]*\d){{2}})[a-z\d]{{5,}}|{_SPELLED_RUN}{{2,24}})"
)
_NO_SUM = r"(?![\w%]|[.,]\d| ?(?:dollars?|usd|euros?|pounds|rs|rupees|bucks|times|days|points)\b)"
_PLAIN = r"(?:19\d\d|20[0-3]\d|\d+00)\b"  # a year or a round sum
_SECRETS = [
    rf"(?<!error )(?<!status )(?<!area )\b{_SECRET}(?:[ :#=.,-]+{_BETWEEN}\b){{0,6}}"
    rf"[ :#=.,-]*({_VALUE}){_NO_SUM}",
    rf"\b({_VALUE}) (?:this |that )?(?:is|was|as|for) (?:my|the) (?:\w+ ){{0,2}}{_SECRET}\b",
    rf"\blast (?:\d|two|three|four|five|six)\b[a-z' ,:]{{0,40}}(\d{{2,}}){_NO_SUM}",
    r"\b(?:password|passcode|pwd|pswd|username)(?: is| was| to| ?[:=])? ?(?<=[ :=])"
    r"((?=\S*(?:[\d@#$%&*_]|!\S))[!-~]{4,})",
    rf"\b({_SPELLED_RUN}{{3,}})",
    rf"\b(?:from|to|is|was|and|its|it's|be) (?!{_PLAIN})(\d{{4}}){_NO_SUM}",
    rf"^(?!{_PLAIN})(\d{{4}})(?=\W*$| (?:and|to|is|{_SECRET})\b)",
    rf"(?<![\d$£€¥.,]){_START}(?!{_PLAIN})(\d{{5,}}){_END}(?![.,]\d|[元块])",
    rf"{_START}(?=(?:[a-z_-]{{0,40}}\d){{3}})([a-z\d_-]{{20,}})",  # a key or a token
    r"(?:密码|验证码|校验码|安全码|取件码|尾号|后[四三六346]位|卡号|账号|帐号|单号|身份证|cvv|pin)"
    r"[号码数字是为改成:, ]{0,4}([a-z]{0,12}[\d零〇幺一二三四五六七八九]{3,}[a-z\d]*)",
]
_SECRET_PATTERNS = [re.compile(pattern) for pattern in _SECRETS]
_PASSWORD = re.compile(r"\b(?:password|passcode)(?: is| ?[:=]) ?([a-z]{4,})\b")
_YEARS = re.compile(r"(?:19|20)\d\d(?:[/,] ?(?:19|20)\d\d)+")
_LIST = re.compile(r"[1-9]\d{0,2}(?:[ ,/]+[1-9]\d{0,2}){2,}")


def find_emails(folded: str) -> Iterator[Span]:
    if re.search(rf"@|%40|\bdot\b|[\[(]at|mail|{_PROVIDER}", folded):
        yield from (match.span() for each in (EMAIL, _ODD_EMAIL) for match in each.finditer(folded))


def find_link_tokens(folded: str) -> Iterator[Span]:
    """What follows a link's site, unless it is all ordinary words."""
    for link in _LINK.finditer(folded):
        if not set(re.findall(r"[^\W_]+|[?=]", link[1])) <= ordinary_words() | {"html", "en"}:
            yield link.start(1) + 1, link.end(1)


def find_addresses(folded: str) -> Iterator[Span]:
    return (match.span() for match in _ADDRESS.finditer(folded))


def find_numbers(folded: str) -> Iterator[Span]:
    """Long numbers, and the short ones that are secrets or parts of an id."""
    yield from (match.span() for match in long_numbers(folded) if not _is_list(match[0]))
    yield from (match.span(1) for each in _SECRET_PATTERNS for match in each.finditer(folded))
    yield from (m.span(1) for m in _PASSWORD.finditer(folded) if m[1] not in ordinary_words())


def _is_list(digits: str) -> bool:
    """Whether these are years, or sizes that rise in small or round steps: 10 12 14 16."""
    if _YEARS.fullmatch(digits):
        return True
    if not _LIST.fullmatch(digits):
        return False
    steps = [b - a for a, b in pairwise(map(int, re.findall(r"\d+", digits)))]
    return all(0 < step <= 10 or (step > 0 and (step % 10 == 0 or step % 8 == 0)) for step in steps)
