"""English words and people's names, in lower case and without accents or apostrophes."""

import gzip
import unicodedata
from functools import cache
from importlib.resources import files

# On the lists of given names, but far more often a place, a date, a brand or a plain word.
_NOT_PEOPLE = """
    january april june july monday friday sunday easter santa jan mar min max mac dev meta ide ora
    dom nan val cal cas geo imo ala sem eula emi oma ole lex nada versa isa ira ach ada
    doctor son sister brother friend baby boss else little
    america africa asia europa dallas york houston boston denver paris angeles london german austin
    orlando reno francisco rome brooklyn columbus diego cali olympia devon trenton columbia geneva
    melbourne antonio charlotte modesto salvador sydney milan berlin florence memphis richmond crete
    carolina trinidad cleveland raleigh savannah adelaide lincoln hamilton kingston vienna valencia
    santiago alberta dakota venice sofia alexandria newark oxford bristol chelsea cairo lima rio
    alexa siri mercedes porsche kia avis macy heinz levi oakley casper bose chanel armani nike tesla
    lexus zara bentley hilton marriott haskell pascal apollo vega caesar alfredo teddy barbie jean
"""
# Likewise, but only for redaction: the list above also shapes a model's corrections of typos.
_ALSO_NOT_PEOPLE = "england english november sep jul jun indie"
# In the dictionary, but far more often a person.
_PEOPLE = """
    john peter maria mike tom tony harry jimmy billy bobby bob carol sally martin matt josh rick
    roger robin terry randy jay lee brad heather holly hank victor warren glen ken nick jack frank
    sherry patty patsy phoebe colleen derrick felicity hector meg noel troy jasper
"""
# Newer than the dictionary, or abbreviations that it leaves out.
_MODERN = """
    app apps login logins logout signin signup username usernames wifi bluetooth atm atms otp sms
    pdf url faq tv pc usb gps vpn api admin bot chatbot cashback promo promos ebook passcode pincode
    contactless crypto timeout popup config todo asap etc ok id ids emi upi cod sim esim iban
"""


def common_words() -> frozenset[str]:
    """The 11,000 or so that everybody uses."""
    return _read("common")


@cache
def ordinary_words() -> frozenset[str]:
    """The 63,000 or so of a spelling dictionary, which leaves out proper names."""
    return (_read("ordinary") - frozenset(_PEOPLE.split())) | frozenset(_MODERN.split())


@cache
def given_names() -> frozenset[str]:
    """Some are ordinary words too, such as `bill`."""
    return _read("given_names") - frozenset((_NOT_PEOPLE + _MODERN).split())


def family_names() -> frozenset[str]:
    return _read("family_names")


@cache
def world_names() -> tuple[frozenset[str], frozenset[str]]:
    """Given and family names from many more countries, in their own scripts too."""
    others = place_words().union(f"{_NOT_PEOPLE} {_MODERN} {_ALSO_NOT_PEOPLE}".split())
    given = given_names() | _read("more_given_names") | frozenset(_PEOPLE.split())
    return given - others, (family_names() | _read("more_family_names")) - others


def place_words() -> frozenset[str]:
    """Of countries, states and large cities, unless they are as likely to be a person's name."""
    return _read("places")


def plain(word: str) -> str:
    """As the lists have it."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word.lower())
    return "".join(c for c in decomposed if not unicodedata.combining(c))


@cache
def _read(name: str) -> frozenset[str]:
    packed = files(__name__).joinpath(f"{name}.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())
