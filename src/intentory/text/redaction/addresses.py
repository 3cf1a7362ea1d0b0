"""Finding postal addresses in a folded text."""

import re
from collections.abc import Iterator

from intentory.text.redaction.patterns import END, START, Span, any_of
from intentory.text.wordlists.chat import STREET_WORDS
from intentory.text.wordlists.stopwords import STOPWORDS

_UNITS = any_of("gb tb mb inch day days hour hours min mins minute minutes wheel speed star pack x")
_NOT_STREET = any_of(
    f"{' '.join(STOPWORDS - {'s'})} hard flash usb thumb test disk ssd one two best"
)
_UNIT = r"(?:,? (?:apt|apartment|suite|unit|flat|floor|#)\.? ?#?\w{1,5})"
_POSTCODE = r"(?:\d{5,6}(?:-\d{4})?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2})"
_HOUSE = r"(?<![\w$.])\d{1,5}(?:[a-z]|[/-]\d{1,4})?"
_NAMED = rf"{_HOUSE},? (?!{_UNITS} )(?:(?!{_NOT_STREET} )[\w'.]+ ){{1,3}}"
_BOOKED = any_of(
    "slot session booking room suite ticket switch seat pass"
)  # "2 tennis court slots"
# These end a street's name only after a word that leads to a place.
_PERHAPS_STREET = any_of(
    "mews gardens grove view park row walk hill green wharf quay plaza rise heights parade loop"
)
_HAN_PLACE = r"(?:(?![到在是为至寄送往址改]|(?<=改)成)[\u4e00-\u9fff])"
_HAN_UNIT = r"(?:[\d一二三四五六七八九十百]{1,5} ?(?:号楼|号院|号(?!线)|弄|栋|幢|单元|楼|层|室) ?)"
_ADDRESS = (
    rf"(?:(?:{_NAMED}{any_of(STREET_WORDS)}|(?:(?<=\b(?:at|to|is) )|(?<=from )|(?<=: )|^)"
    rf"{_NAMED}{_PERHAPS_STREET}){END}(?! {_BOOKED}(?:e?s)?\b(?! #?\d))(?: [ns][ew]\b)?"
    rf"|\b(?:flat|apt|apartment|plot|(?:house|door|flat|plot) (?:no|number))\.? #?\d{{1,4}}[a-z]?"
    rf"(?:,(?: (?!{_NOT_STREET}\b|please)\w+){{1,3}}){{1,4}}"
    rf"|(?:(?<=live on )|(?<=live at )|(?<=live in ))(?:(?!{_NOT_STREET} )\w+ ){{1,2}}"
    rf"{any_of(STREET_WORDS)}{END}(?: (?:number|no\.?) \d+)?"
    rf"|{_HOUSE},? (?:rue|via|calle|avenida)(?: [^\W\d]+){{1,3}}|\bp\.? ?o\.? box \d+"
    rf"|{START}[^\W\d]{{2,30}}(?:stra(?:ss|ß)e|straat|weg|gasse) \d{{1,4}}"
    rf"|\b(?:street|road|avenue) (?:number|no\.?) \d+)"
    rf"{_UNIT}?(?:(?:,? [a-z]+){{0,4}},? {_POSTCODE}{END})?"
    rf"|(?:(?<=address is )|(?<=address to )|(?<=address: )|(?<=i live at )){_HOUSE}"
    rf"(?: the)?(?:,? (?!{_NOT_STREET}\b)\w+){{1,6}}"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}\b(?<![gtm]b)(?<![ap]m|nd|rd|th|st)"
    rf"|(?:{_HAN_PLACE}{{1,18}}[省市区县镇])?{_HAN_PLACE}{{2,9}}"
    rf"(?:(?:路|街|道|巷|弄|村|区|园|公寓|大厦|苑) ?(?:{_HAN_UNIT}+|\d+-\d+-)|{_HAN_UNIT}{{2,}})"
    r"\d{0,4}"
)

# Without a house number, a street is private where something is to be brought there.
SURE_STREETS = "street road avenue lane boulevard terrace crescent rd ave blvd"
_SURE_STREET = re.compile(f" {any_of(SURE_STREETS)}")
_DESTINATION = (
    r"\b(?:(?:sen[dt]|(?:re)?deliver|ship|post|mail|bring|forward|redirect|mov(?:e|ing)|address)\w*"
    r"(?: [\w']+){0,4}? (?:to|at)|address is) "
    rf"((?:(?!(?:{_NOT_STREET}|wrong|right|same|other|old|new) )[\w'.]+ ){{1,3}}"
    rf"{any_of(SURE_STREETS)}){END}"
)


def find_addresses(folded: str) -> Iterator[Span]:
    if re.search(r"\d|[路街号楼室]|live ", folded):
        yield from (match.span() for match in re.finditer(_ADDRESS, folded))
    if _SURE_STREET.search(folded):
        yield from (match.span(1) for match in re.finditer(_DESTINATION, folded))
