"""Finding where a text refuses something ("do not cancel my order") or takes it back ("cancel my
order, never mind").

A complaint ("my card is not working", "I can't log in") has a negation too, and refuses nothing.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from intentory.languages import INSTALLED, Languages, Rules, rules_for
from intentory.text.screening import Screen
from intentory.text.tokens import TOKEN

_WITHDRAWAL = "{withdrawal}|(?P<doubtful>{doubtful_withdrawal})"
_NEGATED = "{negated_wish}|{command}|{reminding}"
_REFUSAL = (
    "(?:{negated_wish}|{command}(?P<command>))(?!{not_refused})"
    "(.*?)(?=[,.!?;。]| - |$|{clause_end})"
)
_GOES_ON = r"(?:{quoting}(?:\W*\w+)?|{negation}|{unfinished})\W*$"
_PUNCTUATION = " ,.!?;。-—…"


class Refusal(NamedTuple):
    refused: str  # "cancel my order"
    rest: str  # the text's other clauses
    gives_up: bool = False  # a thing is no longer wanted, which is to ask for its end
    withdrawn: bool = False
    # Another reading, if a request may follow with no comma: "I don't want to cook find a pizzeria"
    shorter: "Refusal | None" = None


def find_refusals(texts: Sequence[str], languages: Languages = INSTALLED) -> dict[int, Refusal]:
    """By row, for the prepared texts that have one."""
    found = {}
    for row, names in sorted(_screen(languages).candidates(texts).items()):
        for is_refusal, code in sorted(set(names)):
            rules = rules_for(languages, "refusals", frozenset([code]))
            if refusal := (_first_refusal if is_refusal else _withdrawal)(texts[row], rules):
                found[row] = refusal
                break
    return found


def withdraws(text: str, languages: Languages = INSTALLED) -> bool:
    """Whether a prepared sentence starts by taking back what came before it."""
    for _, code in _screen(languages).candidates([text])[0]:
        rules = rules_for(languages, "refusals", frozenset([code]))
        if (found := rules[_WITHDRAWAL].search(text)) and _is_padding(text[: found.start()], rules):
            return True
    return False


def _withdrawal(text: str, rules: Rules) -> Refusal | None:
    """A phrase such as "never mind" that follows a request, in a clause of no other substance."""
    for found in rules[_WITHDRAWAL].finditer(text):
        before, after = text[: found.start()], text[found.end() :]
        clause_after = re.split("[,.!?;。]", text[found.end() - 1 :], maxsplit=1)[0][1:]
        if _is_padding(before, rules) or not _is_padding(clause_after, rules):
            continue
        clause = before[_clause_start(before) :]
        # "How do you say never mind", "so that I don't forget it"
        if not _is_padding(clause, rules) and rules[_GOES_ON].search(clause):
            continue
        # "I want a refund, I changed my mind" gives a reason.
        if found["doubtful"] and rules["{undoing}|{remedy}"].search(before):
            continue
        while _is_padding(before[_clause_start(before) :], rules):
            before = before[: _clause_start(before) - 1]
        rest = "" if _is_padding(after, rules) else after[len(clause_after) :]
        return Refusal(
            before.strip(_PUNCTUATION), rest.strip(_PUNCTUATION), bool(found["doubtful"]), True
        )
    return None


def _first_refusal(text: str, rules: Rules) -> Refusal | None:
    """In a question, a condition or a quotation, nothing is refused."""
    if rules["{reminding}"].search(text):  # "don't let me forget" is "remind me"
        plainly = rules["{reminding}"].sub(rules.words("remind")[0], text)
        return Refusal("", text, shorter=Refusal("", plainly))
    for found in rules[_REFUSAL].finditer(text):
        before, start = text[: found.start()], _clause_start(text[: found.start()])
        refused = "".join(filter(None, found.groups())).strip()
        negation = found[0].removesuffix(found.groups()[-1])
        subject = "{other_subject}$" if found["command"] is None else "{subject}$"
        if (
            not refused
            or rules[subject].search(before)
            or rules["{quoting}"].search(before[start:])
            or rules["{question_before}"].search(before[start:] + negation)
            or rules["{question_after}"].search(refused)
        ):
            continue
        # "The reservation" says less than "I want the reservation" of what is refused.
        wanted = rules["{wanting}$"].search(negation)
        wish = "".join(f"{each} " for each in rules.words("wish") if wanted)
        rest = _joined(before[:start], text[found.end() :])
        # A cancellation or a refund is itself the end of a thing.
        is_end = rules["{undoing}|{remedy}"].search(refused)
        gives_up = bool(rules["{having}"].match(wish + refused)) and not is_end
        whole = Refusal(wish + refused, rest, gives_up)
        for request in rules["{request_start}"].finditer(refused, 1):
            head, tail = refused[: request.start()].strip(), refused[request.start() :]
            if not rules["{unfinished}$"].search(head):
                return whole._replace(shorter=Refusal(wish + head, _joined(tail, rest), gives_up))
        return whole
    return None


def _is_padding(text: str, rules: Rules) -> bool:
    """Whether a text has only withdrawals, and words such as "oh wait"."""
    padding = set(TOKEN.findall(" ".join(rules.words("withdrawal_padding"))))
    return padding.issuperset(TOKEN.findall(rules[_WITHDRAWAL].sub(" ", text)))


def _clause_start(before: str) -> int:
    return max(map(before.rfind, ",.!?;。")) + 1


def _joined(first: str, second: str) -> str:
    return f"{first.strip()} {second.lstrip(_PUNCTUATION)}".strip(_PUNCTUATION)


@lru_cache(8)
def _screen(languages: Languages) -> Screen[tuple[bool, str]]:
    """Its names say whether a refusal or a withdrawal may be there, and in which language."""
    return Screen(
        {
            (is_refusal, code): pattern
            for is_refusal, signs in [(False, _WITHDRAWAL), (True, _NEGATED)]
            for code, pattern in languages.by_language("refusals", signs).items()
        }
    )
