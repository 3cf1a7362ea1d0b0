"""Finding addresses, secrets and links in a folded text: what `mask` does not see."""

import re
from collections.abc import Iterator
from itertools import pairwise

from intentory.text.privacy import EMAIL, long_numbers
from intentory.text.stopwords import STOPWORDS
from intentory.text.wordlists import ordinary_words
from intentory.text.wordlists.chat import NUMBER_WORDS, STREET_WORDS

Span = tuple[int, int]


def _any(words: str) -> str:
    return f"(?:{'|'.join(sorted(words.split(), key=len, reverse=True))})"


_LETTER = r"[^\W\u2e80-\uffff]"  # of a script that puts spaces between words
_START, _END = rf"(?<!{_LETTER})", rf"(?!{_LETTER})"

_PROVIDER = _any("gmail gmial googlemail hotmail yahoo ymail outlook icloud aol protonmail qq")
_DOT = r"(?: ?[\[(]dot[\])] ?| dot |\.)"
_PIECE = r"[a-z0-9_+-]{1,40}"
_MAILBOX = rf"{_START}{_PIECE}(?:(?:{_DOT}| underscore | (?=\d)){_PIECE}){{0,4}}"
_TOP = _any("com net org edu gov co io uk in de fr cn info me ru ca au es nl")
_PART = rf"(?:{_LETTER}|[\u0900-\u0dff.+%-]){{1,64}}"
_ODD_EMAIL = re.compile(
    rf"(?:{_PART}|[\u2e80-\ud7ff]{{1,4}}\d*)@+(?!\d+(?:\.\d+)?{_END}(?!\.))"
    rf"(?:{_PART}(?<!\.)|[\u2e80-\ud7ff]{{1,8}}[.。](?:[a-z]+|[\u2e80-\ud7ff]{{2}}))"
    rf"|{_MAILBOX}(?: ?[\[(]at[\])] ?| ?@ ?"
    rf"| at (?:the rate )?(?=\w+(?: dot | ?[\[(]dot)|{_PROVIDER})|#)"
    rf"(?:[a-z0-9-]+(?:{_DOT}[a-z]+){{0,2}}{_DOT}{_TOP}|{_PROVIDER}(?: ?com)?){_END}"
    rf"|{_MAILBOX} {_PROVIDER} ?com{_END}|{_START}[\w.]{{2,40}}(?:{_PROVIDER}|mail)\.?com{_END}"
    r"|[a-z0-9_.-]{2,40} ?(?:艾特|at|@) ?[a-z0-9]+ ?[点點] ?(?:com|cn|net)"
    rf"|(?:(?<=mail is )|(?<=address is )|(?<=mail id is ))[\w.]{{4,40}}com{_END}"
    rf"|(?<!\S)@[a-z]+[\d_.][a-z\d_.]*[a-z\d]"  # a handle
)
_EMAIL_CUE = re.compile(rf"@|%40|[点點] ?[cn]|\bdot\b|[\[(]at|mail|{_PROVIDER}")
_LINK = re.compile(
    rf"(?:://[\w.:-]+|{_START}[a-z0-9-]+\.(?:{_TOP}|ly|gl|app|us)|\w\.[a-z]+(?=/\S*[?#]))"
    r"([/?#][!-~]*[a-z\d_/=])"
)
_HOST_TOKEN = re.compile(r"://((?:[a-z-]*\d+[a-z]){2}[a-z\d-]*)\.")

_UNITS = _any("gb tb mb inch day days hour hours min mins minute minutes wheel speed star pack x")
_NOT_STREET = _any(f"{' '.join(STOPWORDS - {'s'})} hard flash usb thumb test disk ssd one two best")
_UNIT = r"(?:,? (?:apt|apartment|suite|unit|flat|floor|#)\.? ?#?\w{1,5})"
_POSTCODE = r"(?:\d{5,6}(?:-\d{4})?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2})"
_HOUSE = r"(?<![\w$.])\d{1,5}(?:[a-z]|[/-]\d{1,4})?"
_NAMED = rf"{_HOUSE},? (?!{_UNITS} )(?:(?!{_NOT_STREET} )[\w'.]+ ){{1,3}}"
_BOOKED = _any("slot session booking room suite ticket switch seat pass")  # "2 tennis court slots"
# These end a street's name only after a word that leads to a place.
_PERHAPS_STREET = _any(
    "mews gardens grove view park row walk hill green wharf quay plaza rise heights parade loop"
)
_HAN_PLACE = r"(?:(?![到在是为至寄送往址改]|(?<=改)成)[\u4e00-\u9fff])"
_HAN_UNIT = r"(?:[\d一二三四五六七八九十百]{1,5} ?(?:号楼|号院|号(?!线)|弄|栋|幢|单元|楼|层|室) ?)"
_ADDRESS = re.compile(
    rf"(?:(?:{_NAMED}{_any(STREET_WORDS)}|(?:(?<=\b(?:at|to|is) )|(?<=from )|(?<=: )|^)"
    rf"{_NAMED}{_PERHAPS_STREET}){_END}(?! {_BOOKED}(?:e?s)?\b(?! #?\d))(?: [ns][ew]\b)?"
    rf"|\b(?:flat|apt|apartment|plot|(?:house|door|flat|plot) (?:no|number))\.? #?\d{{1,4}}[a-z]?"
    rf"(?:,(?: (?!{_NOT_STREET}\b|please)\w+){{1,3}}){{1,4}}"
    rf"|(?:(?<=live on )|(?<=live at )|(?<=live in ))(?:(?!{_NOT_STREET} )\w+ ){{1,2}}"
    rf"{_any(STREET_WORDS)}{_END}(?: (?:number|no\.?) \d+)?"
    rf"|{_HOUSE},? (?:rue|via|calle|avenida)(?: [^\W\d]+){{1,3}}|\bp\.? ?o\.? box \d+"
    rf"|{_START}[^\W\d]{{2,30}}(?:stra(?:ss|ß)e|straat|weg|gasse) \d{{1,4}}"
    rf"|\b(?:street|road|avenue) (?:number|no\.?) \d+)"
    rf"{_UNIT}?(?:(?:,? [a-z]+){{0,4}},? {_POSTCODE}{_END})?"
    rf"|(?:(?<=address is )|(?<=address to )|(?<=address: )|(?<=i live at )){_HOUSE}"
    rf"(?: the)?(?:,? (?!{_NOT_STREET}\b)\w+){{1,6}}"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}\b(?<![gtm]b)(?<![ap]m|nd|rd|th|st)"
    rf"|(?:{_HAN_PLACE}{{1,18}}[省市区县镇])?{_HAN_PLACE}{{2,9}}"
    rf"(?:(?:路|街|道|巷|弄|村|区|园|公寓|大厦|苑) ?(?:{_HAN_UNIT}+|\d+-\d+-)|{_HAN_UNIT}{{2,}})"
    r"\d{0,4}"
)

# Without a house number, a street is private where something is to be brought there.
SURE_STREETS = "street road avenue lane boulevard terrace crescent rd ave blvd"
_DESTINATION = re.compile(
    r"\b(?:(?:sen[dt]|(?:re)?deliver|ship|post|mail|bring|forward|redirect|mov(?:e|ing)|address)\w*"
    r"(?: [\w']+){0,4}? (?:to|at)|address is) "
    rf"((?:(?!(?:{_NOT_STREET}|wrong|right|same|other|old|new) )[\w'.]+ ){{1,3}}"
    rf"{_any(SURE_STREETS)}){_END}"
)

SPOKEN_DIGITS = NUMBER_WORDS.replace("hundred thousand", "oh double triple")
_SPELLED = _any(SPOKEN_DIGITS)
_SPELLED_RUN = rf"{_SPELLED}(?:[ ,.-]{{1,2}}(?:{_SPELLED}|\d)\b)"
_SECRET = _any(
    """
    pin cvv cvv2 cvc ssn otp passcode password pwd pswd social code digits ending ends account acct
    ac a/c card number num no id zip postcode dob birth born passport licen[cs]e pnr reference ref
    confirmation booking policy digit credit debit plate
    """
)
_BETWEEN = _any(
    """
    is was are it's its in with of on my the number no num code security credit debit card account
    to be should as from new four actually s
    """
)
_VALUE = (
    rf"(?:\d{{1,4}}[/.-]\d\d?[/.-]\d{{2,4}}|[a-z]{{0,4}}-?\d(?:[ -]?\d){{2,24}}(?!k)[a-z\d]{{0,9}}"
    rf"|[a-z]{{2}}(?: \d\d){{3}} [a-d]\b|[a-z]{{2}}\d\d [a-z]{{3}}\b"  # British ids and plates
    rf"|(?=(?:[a-z]*\d){{2}})[a-z\d]{{5,}}|{_SPELLED_RUN}{{2,24}})"
)
_NO_SUM = r"(?![\w%]|[.,]\d| ?(?:dollars?|usd|euros?|pounds|rs|rupees|bucks|times|days|points)\b)"
_PLAIN = r"(?:19\d\d|20[0-3]\d|\d+00|1080|1440)\b"  # a year, a round sum or a screen's height
_MONTH = rf"{_any('jan feb mar apr may jun jul aug sep oct nov dec')}[a-z]*"
_DAY = r"\d\d?(?: ?(?:st|nd|rd|th))?"
_SECRETS = [
    rf"(?<!error )(?<!status )(?<!area )(?<!promo )(?<!coupon )(?<!discount )"
    rf"\b{_SECRET}(?:[ :#=.,'’-]+{_BETWEEN}\b){{0,6}}"
    rf"[ :#=.,-]*({_VALUE}){_NO_SUM}",
    rf"\b({_VALUE}) (?:this |that )?(?:is|was|as|for) (?:my|the) (?:\w+ ){{0,2}}{_SECRET}\b",
    rf"\b(?:pin|cvv|cvc|otp|passcode|digits)\b[a-z' ,]{{1,30}}\b(?:is|are|was|to) "
    rf"({_VALUE}){_NO_SUM}",
    r"(?:\bx{3,}|[*•]{3,})[ -]?(\d{3,4})\b",  # what a masked card number leaves
    rf"\b(?:born|birth|dob|birthday)(?: is| on|:)? ((?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})"
    r"(?:,? \d{4})?)",
    r"\b(?:expires|expiry|exp)(?: date)?(?: is| on|:)? ([01]\d/\d\d(?:\d\d)?)(?![\d/])",
    rf"\blast (?:\d|two|three|four|five|six)\b[a-z' ,:]{{0,40}}(\d{{2,}}){_NO_SUM}",
    r"\b(?:password|passcode|pwd|pswd|username)(?: is| was| to| ?[:=])? ?(?<=[ :=])"
    r"((?=\S*(?:[\d@#$%&*_]|!\S))[!-~]{4,})",
    rf"\b({_SPELLED_RUN}{{3,}}(?: (?:hundred|{_SPELLED})\b)*)",
    rf"\b(?:from|to|is|was|and|its|it's|be) (?!{_PLAIN})(\d{{4}}){_NO_SUM}",
    rf"^(?!{_PLAIN})(\d{{4}})(?=\W*$| (?:and|to|is|{_SECRET})\b)",
    rf"(?<![\d$£€¥.,]){_START}(?!{_PLAIN})(\d{{5,}}){_END}(?![.,]\d|[元块])",
    rf"{_START}(?=(?:[a-z_-]{{0,40}}\d){{3}})([a-z\d_-]{{20,}})",  # a key or a token
    r"(?:密码|验证码|校验码|安全码|取件码|尾号|后[四三六346]位|卡号|账号|帐号|单号|身份证|cvv|pin)"
    r"[号码数字是为改成:, ]{0,4}([a-z]{0,12}[\d零〇幺一二三四五六七八九]{3,}[a-z\d]*)",
    r"(?:微信号?|qq号|用户名|车牌号?)[是为: ]{0,2}([\u4e00-\u9fff]?(?=[a-z_-]*\d)[a-z\d_-]{5,})",
]
_SECRET_PATTERNS = [re.compile(pattern) for pattern in _SECRETS]
# Whatever `find_numbers` finds has one of these, which most texts lack.
_NUMBER_CUE = re.compile(
    rf"[\d零〇幺一二三四五六七八九]|{_SPELLED_RUN}|pass(?:word|code)|pwd|pswd|username"
)
_PASSWORD = re.compile(r"\b(?:password|passcode)(?: is| ?[:=]) ?([a-z]{4,})\b")
# What is said of a password, and so is not one.
_STATE = re.compile(
    r"\w+(?:ed|ing|ly|ble)|(?:in)?(?:correct|valid|secure)|wrong|right|fine|okay|weak|strong|long"
    r"|short|lost|stolen|forgotten|reset|still|always|never|already|blank|empty|different|case|same"
    r"|safe|good|hard|easy|gone|broken|unknown|sent|hidden|shown|wont|cant|doesnt|help|change"
)
_YEARS = re.compile(r"(?:19|20)\d\d(?:[/,] ?(?:19|20)\d\d)+")
_LIST = re.compile(r"[1-9]\d{0,2}(?:[ ,/]+[1-9]\d{0,2}){2,}")


def find_emails(folded: str) -> Iterator[Span]:
    if _EMAIL_CUE.search(folded):
        yield from (match.span() for each in (EMAIL, _ODD_EMAIL) for match in each.finditer(folded))


def find_link_tokens(folded: str) -> Iterator[Span]:
    """What follows a link's site, unless it is all ordinary words."""
    for link in _LINK.finditer(folded):
        if not set(re.findall(r"[^\W_]+|[?=]", link[1])) <= ordinary_words() | {"html", "en"}:
            yield link.start(1) + 1, link.end(1)
    yield from (match.span(1) for match in _HOST_TOKEN.finditer(folded))


def find_addresses(folded: str) -> Iterator[Span]:
    if re.search(r"\d|[路街号楼室]|live ", folded):
        yield from (match.span() for match in _ADDRESS.finditer(folded))
    yield from (match.span(1) for match in _DESTINATION.finditer(folded))


def find_numbers(folded: str) -> Iterator[Span]:
    """Long numbers, and the short ones that are secrets or parts of an id."""
    if not _NUMBER_CUE.search(folded):
        return
    for match in long_numbers(folded):
        if not _is_list(match[0]) and not folded.endswith("0x", 0, match.start()):  # an error code
            yield match.span()
    yield from (match.span(1) for each in _SECRET_PATTERNS for match in each.finditer(folded))
    for match in _PASSWORD.finditer(folded):
        if match[1] not in STOPWORDS and not _STATE.fullmatch(match[1]):
            yield match.span(1)


def _is_list(digits: str) -> bool:
    """Whether these are years, or sizes that rise in small or round steps: 10 12 14 16."""
    if _YEARS.fullmatch(digits):
        return True
    if not _LIST.fullmatch(digits):
        return False
    steps = [b - a for a, b in pairwise(map(int, re.findall(r"\d+", digits)))]
    return all(0 < step <= 10 or (step > 0 and (step % 10 == 0 or step % 8 == 0)) for step in steps)
