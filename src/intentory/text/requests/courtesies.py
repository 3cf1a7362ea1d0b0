"""Greetings, apologies and thanks around a request.

A clause is a courtesy if all its words are ones that courtesies are made of, so that any wording
of them is found, and a clause with one word of substance never is. Texts come folded.
"""

import re
from functools import cached_property
from itertools import islice

from intentory.languages import Rules
from intentory.text.tokens import TOKEN

SIGNS = "{marker}|{smile}"  # a text without one has no courtesy
_CLAUSE = re.compile(r"(?:[^,.!?¡¿;:~\n。、…—–]+|(?<=\w)[.,:](?=\d))+")
_DASH = re.compile(r"(?<= )-+(?= )")
_FEWEST_TOKENS = 3  # of a request that no punctuation sets apart: "hello kitty" is not a greeting


class Courtesies:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def inside(self, text: str, folded: str) -> slice:
        """The part between the opening and closing courtesies: all, if the text has no other."""
        rules, spans = self._rules, self._clauses(folded)
        polite = [self._is_polite(text[span], folded[span]) for span in spans]
        marked = [  # polite, and with a word such as "thanks" that makes it a courtesy
            is_polite and bool(rules["{marker}"].search(folded[span].strip()))
            for is_polite, span in zip(polite, spans, strict=True)
        ]
        if len(spans) > 1 and rules["{thanks_for}"].fullmatch(folded[spans[-1]].strip()):
            polite[-1] = marked[-1] = True
        if all(polite):  # "Hi, can you help me? Thanks"
            polite = [m or _is_short(folded[span]) for m, span in zip(marked, spans, strict=True)]
        if all(polite):
            return slice(0, len(text))
        first, last = polite.index(False), len(polite) - polite[::-1].index(False)
        start = spans[first].start if any(marked[:first]) else 0
        end = spans[last - 1].stop if any(marked[last:]) else len(text)
        end += folded.startswith("?", end)
        # Without punctuation, only set phrases can be told from the request.
        opening = rules["(?:{opening}|[ .!]|{smile})+"].match(folded, start, end)
        if opening and not _is_short(folded[opening.end() : end]):
            start = opening.end()
        if not _is_short(folded[start:end]):
            end = start + len(folded[start:end].rstrip(self._smiles))
        return slice(start, end)

    def _clauses(self, folded: str) -> list[slice]:
        """Punctuation ends one, and so does the start of a closing phrase."""
        spans = []
        for clause in _CLAUSE.finditer(_DASH.sub(_commas, folded) if "- " in folded else folded):
            start, end = clause.span()
            if not TOKEN.search(clause[0]):
                continue
            closing = self._rules["{closing}"].search(folded, start + 1, end)
            before = folded[start : closing.start()] if closing else ""
            is_request = before and not self._is_polite(before, before)
            if is_request and not self._rules[r"{mention}\W*$"].search(before):  # "say thanks"
                spans.append(slice(start, start + len(before)))
                start += len(before)
            spans.append(slice(start, end))
        return spans

    def _is_polite(self, clause: str, folded: str) -> bool:
        rules, vocabulary = self._rules, self._vocabulary
        for word in TOKEN.finditer(folded):
            if word[0] not in vocabulary and not rules["{hello}|{thanks}"].fullmatch(word[0]):
                by_name = rules["(?i:{before_name})(?: [A-Z][a-zß-ÿ]+){1,2}"]
                is_address = rules["{address}"].fullmatch(folded.strip())
                return bool(is_address or by_name.fullmatch(clause.strip()))
        return not rules[r"\s*{question}"].match(folded)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(TOKEN.findall(" ".join(self._rules.words("vocabulary"))))

    @cached_property
    def _smiles(self) -> str:
        return "".join([" .!", *self._rules.words("smile")])


def _is_short(folded: str) -> bool:
    return next(islice(TOKEN.finditer(folded), _FEWEST_TOKENS - 1, None), None) is None


def _commas(dashes: re.Match[str]) -> str:
    return "," * len(dashes[0])
