"""Finding where a text refuses something: "do not cancel my order", 不要退款.

A complaint ("my card is not working", "I can't log in") has a negation too, and refuses nothing.
"""

import re
from typing import NamedTuple

from intentory.text.screening import Cues

_DONT = r"(?:don'?t|do not)"
_ADVERB = r"(?:(?:really|actually|ever|even|definitely|certainly|just|please|absolutely) )*"
_WISH = r"(?:want|wanna|need|wish|intend|plan|mean|require)(?:ed|ing)?"
_TO = r"(?: (?:for )?(?:you|u|anyone))?(?: to)?"
_CLAUSE_START = r"(?:^|(?<=[,.!?;:-] )|(?<=[,.!?;:]))"
_LEAD_IN = r"(?:(?:no|ok|okay|wait|actually|oh|and|but|so|just|now|sorry|you) )*"
# "Don't know my PIN" and "never got it" leave out "I"; "don't forget to" asks for something.
_NO_COMMAND = (
    r"(?:know|knew|understand|recogni[sz]e|remember|recall|see|have|think|like|care|mind|worry|get"
    r"|seem|feel|believe|forget|let me forget|got|gotten|came|went|made|did|had|was|been|saw|heard"
    r"|work|sent|paid|bought|\w{2,}ed|you|i|we|they)\b"
)
_ENGLISH = (
    rf"\b(?:{_DONT}|didn'?t|did not|no longer|never|not|won'?t) {_ADVERB}"
    rf"(?:{_WISH}|(?:ask|tell|told)(?:ed|ing)? (?:for|you)|asking|looking (?:for|to)|trying to"
    rf"|interested in|like to){_TO}"
    rf"|\bno (?:need|reason)(?: for(?! (?:you|u) to))?{_TO}"
    r"|\b(?:rather|prefer)(?: that)?(?: you)? (?:not|didn'?t|did not|don'?t)(?: to)?"
    r"|\b(?:decided|better|let's|(?:could|can|would) you(?: please)?) not(?: to)?"
    rf"|\byou (?:(?:should|must|need) not|(?:should|must|need)n'?t|{_DONT} have to)"
    r"|\bi(?:(?:'?m| am) not (?:going to|gonna)| will not| won'?t)(?! be\b| have\b)"
    r"|\bi (?:want|need) no|^no(?= \w+,? please$)"
    r"|\b(?:refrain from|hold off on|don'?t bother)"
    rf"|(?:{_CLAUSE_START}{_LEAD_IN}|\b(?:please|pls|plz|kindly|said|but|so|my mind) ){_ADVERB}"
    rf"(?:{_DONT}|never)(?! {_ADVERB}(?:{_NO_COMMAND}|{_WISH}\b))"
)
_CHINESE = (
    r"(?<!要)不要|(?<!用)不用|(?<!想)不想要?|(?<!需)(?<!需要)不需要|不必|无需|不打算|不希望|请勿"
    r"|没有?(?:说要|想|要|让你)|(?:^|(?<=[,。!; 请先你您万就可]))别(?![人的墅名克])"
)
# A thing that the writer has and does not want is a complaint too: "I don't want this card".
_OWN_THING = r"(?:this|that|these|those|my|it|them|to be|to have|to lose|to miss)\b|[这那它]"
_REFUSAL = re.compile(
    rf"(?:(?:{_ENGLISH}) (?!to |(?:you|u|for) )|{_CHINESE})(?!{_OWN_THING})"
    r"(?P<refused>.+?)(?=[,.!?;。]| - |而是|我[要想只]|$"
    r"| (?:but|because|just|instead|so|i(?:'d| would| want| need| just| only| still))\b)"
)
_QUESTION = re.compile(
    r"\b(?:if|when|why|how|what|where|which|that|who)\b[^,.!?;]*$|(?:如果|怎么|为什么)[^,。!?;]*$"
)
_CHINESE_QUESTION = re.compile("吗|怎么|什么|如何|哪")
_CLAUSE = re.compile(r"[^,.!?;。]*$")
_CONTRADICTION = re.compile(
    r"(?:(?:no|that'?s|that is|it'?s|it is|this is) )*(?:not|(?:that|it|this) isn'?t) "
    r"(?!bad)(?:quite |really )?\w+|(?!why)(?:\w+|of course) not|不太?(?!错)\w{1,2}"
)
NEGATION = re.compile(r"\b(?:no|not|never|dont|stop|cannot)\b|n't\b|[不别没勿]")
CUES = Cues(
    " don't | dont | not | never | no | didn't | didnt | won't | wont "
    "|shouldn|mustn|needn|refrain|hold off|不|别|无需|请勿|没"
)


class Refusal(NamedTuple):
    refused: str  # "cancel my order"
    rest: str  # the text's other clauses


def find_refusal(text: str) -> Refusal | None:
    """The first one in a prepared text. In a question or a condition, nothing is refused."""
    for found in _REFUSAL.finditer(text):
        before = text[: found.start()]
        if not _QUESTION.search(before) and not _CHINESE_QUESTION.search(found["refused"]):
            rest = f"{_CLAUSE.sub('', before)} {text[found.end() :].lstrip(',.!?;。')}"
            return Refusal(found["refused"].strip(), " ".join(rest.split()).strip(" ,.!?;。"))
    return None


def is_contradiction(text: str) -> bool:
    """Whether a text is one negated word, such as "not correct" or "absolutely not"."""
    return bool(_CONTRADICTION.fullmatch(text))
