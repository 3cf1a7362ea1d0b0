"""Finding where a text refuses something ("do not cancel my order") or takes it back ("cancel my
order, never mind").

A complaint ("my card is not working", "I can't log in") has a negation too, and refuses nothing.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from intentory.languages import INSTALLED, Languages, rules_for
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
            finder = _finder(languages, code)
            if refusal := (finder.refusal if is_refusal else finder.withdrawal)(texts[row]):
                found[row] = refusal
                break
    return found


def withdraws(text: str, languages: Languages = INSTALLED) -> bool:
    """Whether a prepared sentence starts by taking back what came before it."""
    candidates = _screen(languages).candidates([text])[0]
    return any(_finder(languages, code).starts_withdrawal(text) for _, code in candidates)


class _Finder:
    """In one language."""

    def __init__(self, languages: Languages, code: str) -> None:
        self._rules = rules_for(languages, "refusals", code)
        self._padding = set(TOKEN.findall(" ".join(self._rules.words("withdrawal_padding"))))

    def starts_withdrawal(self, text: str) -> bool:
        found = self._rules[_WITHDRAWAL].search(text)
        return found is not None and self._is_padding(text[: found.start()])

    def withdrawal(self, text: str) -> Refusal | None:
        """A phrase such as "never mind" after a request, in a clause that says nothing else."""
        rules, is_padding = self._rules, self._is_padding
        for found in rules[_WITHDRAWAL].finditer(text):
            before, after = text[: found.start()], text[found.end() :]
            clause_after = re.split("[,.!?;。]", text[found.end() - 1 :], maxsplit=1)[0][1:]
            if is_padding(before) or not is_padding(clause_after):
                continue
            clause = before[_clause_start(before) :]
            # "How do you say never mind", "so that I don't forget it"
            if not is_padding(clause) and rules[_GOES_ON].search(clause):
                continue
            # "I want a refund, I changed my mind" gives a reason.
            if found["doubtful"] and rules["{undoing}|{remedy}"].search(before):
                continue
            while is_padding(before[_clause_start(before) :]):
                before = before[: _clause_start(before) - 1]
            rest = "" if is_padding(after) else after[len(clause_after) :].strip(_PUNCTUATION)
            refused = before.strip(_PUNCTUATION)
            return Refusal(refused, rest, gives_up=bool(found["doubtful"]), withdrawn=True)
        return None

    def refusal(self, text: str) -> Refusal | None:
        """The first. In a complaint, a question, a condition or a quotation, nothing is refused."""
        rules = self._rules
        if rules["{reminding}"].search(text):  # "don't let me forget" is "remind me"
            plainly = rules["{reminding}"].sub(rules.words("remind")[0], text)
            return Refusal("", text, shorter=Refusal("", plainly))
        for found in rules[_REFUSAL].finditer(text):
            before, start = text[: found.start()], _clause_start(text[: found.start()])
            refused = "".join(filter(None, found.groups())).strip()
            negation = found[0].removesuffix(found.groups()[-1])
            subject = "{other_subject}$" if found["command"] is None else "{subject}$"
            if refused and not (
                rules[subject].search(before)
                or rules["{quoting}"].search(before[start:])
                or rules["{question_before}"].search(before[start:] + negation)
                or rules["{question_after}"].search(refused)
            ):
                rest = _joined(before[:start], text[found.end() :])
                return self._interpreted(negation, refused, rest)
        return None

    def _interpreted(self, negation: str, refused: str, rest: str) -> Refusal:
        rules = self._rules
        # To a classifier, "I want the reservation" says more than "the reservation".
        wanted = rules["{wanting}$"].search(negation)
        wish = "".join(f"{each} " for each in rules.words("wish") if wanted)
        # A cancellation or a refund is itself the end of a thing.
        is_end = rules["{undoing}|{remedy}"].search(refused)
        gives_up = bool(rules["{having}"].match(wish + refused)) and not is_end
        whole = Refusal(wish + refused, rest, gives_up)
        for request in rules["{request_start}"].finditer(refused, 1):
            head, tail = refused[: request.start()].strip(), refused[request.start() :]
            if not rules["{unfinished}$"].search(head):
                return whole._replace(shorter=Refusal(wish + head, _joined(tail, rest), gives_up))
        return whole

    def _is_padding(self, text: str) -> bool:
        """Whether a text has only withdrawals, and words such as "oh wait"."""
        return self._padding.issuperset(TOKEN.findall(self._rules[_WITHDRAWAL].sub(" ", text)))


_finder = lru_cache(64)(_Finder)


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
