"""Finding where a text refuses something: "do not cancel my order", 不要退款.

A complaint ("my card is not working", "I can't log in") has a negation too, and refuses nothing.
"""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from intentory.text.screening import Screen

_DONT = r"(?:don'?t|do not)"
_ADVERBS = "really|actually|ever|even|definitely|certainly|just|please|absolutely|think i|think we"
_WISHES = (
    "want|wanna|need|wish|intend|intention|plan|mean|require|request|ask|tell you|told you|said"
    "|say to|necessary|reason|looking|trying to|interested|like to|like you"
)
_WISH = rf"(?:(?:{_ADVERBS}) )*(?:{_WISHES})(?:ed|ing|t)?(?: in| for)?(?: you| u| anyone)?(?: to)?"
# "Don't know my PIN" and "never got it" leave out "I"; "don't forget to" asks for something.
_NO_COMMAND = (
    r"(?:know|knew|understand|recogni[sz]e|remember|recall|see|have|think|like|care|mind|worry|get"
    r"|seem|feel|believe|forget|let me forget|got|gotten|came|went|made|did|had|was|been|saw|heard"
    r"|work|sent|paid|bought|\w{2,}ed|you|i|we|they)\b"
)
# "My payments don't arrive" has a subject, and so is no command.
_HAS_SUBJECT = re.compile(
    r"\b(?:i|we|they|he|she|it|that|which|who|people|will|would|have|had|\w+'(?:ve|d|ll)"
    r"|(?<!sure )you|(?:my|the|this) (?!mind)\w+|(?!pls|thanks|yes|thoughts)\w+s)"
    r"(?: (?:still|also|just|\w+ly))* $"
)
_ABOUT_A_THING = re.compile(  # "The machine didn't want to pay out"
    r"\b(?:they|(?:my|the) (?!mind)\w+|seems|appears|does|for)(?: is| was| did| do| will| would)? $"
)
_ENGLISH = (
    rf"(?:{_DONT}|(?:did|wo|would)n'?t|no longer|never|not|no)(?: be)? {_WISH}"
    r"|(?<!seem )not to"
    r"|(?:rather|prefer)(?: that)?(?: you)? (?:not|didn'?t|did not|don'?t)"
    r"|(?:better|let's|(?:could|can|would) you(?: please)?) not"
    rf"|you (?:(?:should|must|need) not|(?:should|must|need)n'?t|{_DONT} have to)"
    rf"|i(?:(?:'?m| am) not (?:going to|gonna)| will not| won'?t)(?! be\b| wait| {_NO_COMMAND})"
    r"|i (?:want|need) no|^no(?= \w+,? please$)"
    r"|refuse to|refrain from|hold off on|under no circumstances|nobody should"
    rf"|(?P<command>{_DONT}|never)(?: ever| you dare| bother|,? under any circumstances,?)*"
    rf"(?! (?:(?:{_ADVERBS}) )*(?:{_NO_COMMAND}|(?:{_WISHES})\b))"
)
_CHINESE = (
    r"(?<!要)不要|(?<!用)不用|(?<!想)不想要?|(?<!需)(?<!需要)不需要|不必|无需|不打算|不希望|请勿"
    r"|没有?(?:说要|想|要|让你)|(?:^|(?<=[,。!; 请先你您万就可]))别(?![人的墅名克])"
)
# A thing that the writer has and does not want is a complaint too: "I don't want this card".
_OWN_THING = r"(?:this|that|these|those|my|it|them|lose|miss)\b(?!(?: \w+){0,3} \w{3,}ed$)|[这那它]"
_REFUSAL = re.compile(
    rf"(?:(?<![a-z])(?:{_ENGLISH}) (?!to |(?:you|u|for) )|(?![ -~])(?:{_CHINESE}))(?!{_OWN_THING})"
    r"(?P<refused>.+?)(?=[,.!?;。]| - |而是|我[要想只]|$"
    r"| (?:but|because|just|instead|so|i(?:'d| would| want| need| just| only| still))\b)"
)
_WANTED = re.compile(r"\b(?:want|need|require|request|for|in) $")
_QUESTION = re.compile(
    r"\b(?:if|when|why|how|what|where|which|who)\b[^,.!?;]*$|(?:如果|怎么|为什么)[^,。!?;]*$"
)
_CHINESE_QUESTION = re.compile("吗|怎么|什么|如何|哪")
_CLAUSE = re.compile(r"[^,.!?;。]*$")
_CONTRADICTION = re.compile(
    r"(?:(?:no|that'?s|that is|it'?s|it is|this is) )*(?:not|(?:that|it|this) isn'?t) "
    r"(?!bad)(?:quite |really )?\w+|(?!why)(?:\w+|of course) not|不太?(?!错)\w{1,2}"
)
UNDOING = re.compile(
    r"\b(?:cancel|terminat|clos[eiu]|delet|remov|stop|unsubscrib|deactivat|return)|取消|退|注销|删"
)
# One gives up "the order", which one has. "A refund" is only turned down, unless "any more".
_HAVING = re.compile(
    r"(?:keep|continue|use) |i want (?:(?!(?:an?|any|another|some) )|.*any ?(?:more|longer))"
)
_REMEDY = re.compile(r"refund|money back|reimburs|chargeback|exchange|replacement")
NEGATION = re.compile(r"\b(?:no|not|never|dont|stop|cannot)\b|n't\b|[不别没勿]")


def _each_pair(firsts: str, seconds: str) -> str:
    return "|".join(map(" ".join, product(firsts.split("|"), seconds.split("|"))))


# Negation is common and refusals are rare, so a trigger is a negation with its neighbour.
_SCREEN = Screen(
    _each_pair(
        "n't|dont|didnt|wont|wouldnt|not|never| no|no longer",
        f"{_ADVERBS}|{_WISHES}|be |to |have to|going to|gonna",
    ),
    _each_pair("|".join("\n -abcdefghjklmnopqrstuvwxyz"), "don't|dont|do not|never"),  # all but "I"
    _each_pair("rather|prefer|prefer that", "not|you|did|do"),
    _each_pair("better|let's|you|please|you should|you must|you need|i will", "not "),
    "\n no |want no |need no |i won't|i wont|you shouldn|you mustn|you needn|refuse to|refrain"
    "|hold off|under no|nobody should|不要|不用|不想|不需|不必|不打算|不希望|别|无需|请勿|没",
)


class Refusal(NamedTuple):
    refused: str  # "cancel my order"
    rest: str  # the text's other clauses

    @property
    def gives_up(self) -> bool:
        """Whether a thing is no longer wanted, which is to ask for its end. A cancellation or a
        refund is such an end itself."""
        is_end = UNDOING.search(self.refused) or _REMEDY.search(self.refused)
        return bool(_HAVING.match(self.refused)) and not is_end


def find_refusals(texts: Sequence[str]) -> dict[int, Refusal]:
    """By row, for the prepared texts that have one."""
    rows = sorted(set().union(*_SCREEN.rows(texts)))
    return {row: refusal for row in rows if (refusal := _first_refusal(texts[row]))}


def _first_refusal(text: str) -> Refusal | None:
    """In a question or a condition, nothing is refused."""
    for found in _REFUSAL.finditer(text):
        before = text[: found.start()]
        if (_HAS_SUBJECT if found["command"] else _ABOUT_A_THING).search(before):
            continue
        if not _QUESTION.search(before) and not _CHINESE_QUESTION.search(found["refused"]):
            rest = f"{_CLAUSE.sub('', before)} {text[found.end() :].lstrip(',.!?;。')}"
            # "The reservation" says less than "I want the reservation" of what is refused.
            wish = "i want " if _WANTED.search(text, 0, found.start("refused")) else ""
            refused = wish + found["refused"].strip()
            return Refusal(refused, " ".join(rest.split()).strip(" ,.!?;。"))
    return None


def is_contradiction(text: str) -> bool:
    """Whether a text is one negated word, such as "not correct" or "absolutely not"."""
    return bool(_CONTRADICTION.fullmatch(text))
