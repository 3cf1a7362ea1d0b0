"""Finding long numbers, ids and secrets, such as PINs and passwords, in a folded text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from intentory.text.privacy import long_numbers
from intentory.text.redaction.patterns import END, START, Span, any_of
from intentory.text.wordlists.chat import NUMBER_WORDS
from intentory.text.wordlists.stopwords import STOPWORDS

SPOKEN_DIGITS = NUMBER_WORDS.replace("hundred thousand", "oh double triple")
_SPELLED = any_of(SPOKEN_DIGITS)
_SPELLED_RUN = rf"{_SPELLED}(?:[ ,.-]{{1,2}}(?:{_SPELLED}|\d)\b)"
_SECRET = any_of(
    """
    pin cvv cvv2 cvc ssn otp passcode password pwd pswd social code digits ending ends account acct
    ac a/c card number num no id zip postcode dob birth born passport licen[cs]e pnr reference ref
    confirmation booking policy digit credit debit plate
    """
)
_BETWEEN = any_of(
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
_MONTH = rf"{any_of('jan feb mar apr may jun jul aug sep oct nov dec')}[a-z]*"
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
    rf"(?<![\d$£€¥.,]){START}(?!{_PLAIN})(\d{{5,}}){END}(?![.,]\d|[元块])",
    rf"{START}(?=(?:[a-z_-]{{0,40}}\d){{3}})([a-z\d_-]{{20,}})",  # a key or a token
    r"(?:密码|验证码|校验码|安全码|取件码|尾号|后[四三六346]位|卡号|账号|帐号|单号|身份证|cvv|pin)"
    r"[号码数字是为改成:, ]{0,4}([a-z]{0,12}[\d零〇幺一二三四五六七八九]{3,}[a-z\d]*)",
    r"(?:微信号?|qq号|用户名|车牌号?)[是为: ]{0,2}([\u4e00-\u9fff]?(?=[a-z_-]*\d)[a-z\d_-]{5,})",
]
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


def find_numbers(folded: str) -> Iterator[Span]:
    """Long numbers, and the short ones that are secrets or parts of an id."""
    if not _NUMBER_CUE.search(folded):
        return
    for match in long_numbers(folded):
        if not _is_list(match[0]) and not folded.endswith("0x", 0, match.start()):  # an error code
            yield match.span()
    yield from (match.span(1) for each in _SECRETS for match in re.finditer(each, folded))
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
