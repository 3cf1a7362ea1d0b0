"""What mail adds around a request: quoted replies, signatures and disclaimers."""

import re
from collections.abc import Container, Iterator

from intentory.languages import Languages, rules_for
from intentory.text.characters import HAN, fold
from intentory.text.spans import blank
from intentory.text.tokens import TOKEN, listed_words

# A text of one line has no footer without a sign or two details, and no notice without a company.
SIGNS = {
    "sign": "{start}|{valediction}|{sign_off}",
    "detail": "{legal}|{contact}|<email>|<number>",
    "company": "{company}",
}
_WRITER = r"{writer}|\?"
_SENTENCE = re.compile(r"(?m)\S[^.!?。\n]*+.*?(?:[.!?](?=\s)|[。!?](?=[^\x00-\x7f])|。|$)")
_WORD = re.compile(r"[^\s|,]+")
_UNFAMILIAR_SHARE = 0.25
_LONGEST_SIGNATURE = 1_000  # characters


class Footers:
    def __init__(self, languages: Languages) -> None:
        self._rules = rules_for(languages, "footers")
        self._stop_words = listed_words("stop", languages)
        self._joiners = frozenset(self._rules.words("name_joiner"))

    def blanked(self, text: str) -> str:
        """With spaces for all but the message and its postscript."""
        folded = fold(text)
        if ">" in text:  # a reply may stand below or between the lines that it quotes
            quotes = r"(?:(?:{attribution}|^[^\n.!?]{0,60}{wrote})\s*)?(?:^ *>.*\n?)+"
            reply = blank(text, [found.span() for found in self._rules[quotes].finditer(folded)])
            text, folded = (reply, fold(reply)) if TOKEN.search(reply) else (text, folded)
        first, _, rest = folded.partition("\n")
        start = len(first) if TOKEN.search(rest) and self._is_legal(first) else 0
        end = start + self._end(text[start:], folded[start:])
        postscript = self._rules[r"^{postscript}\b[.:]*(.+)"].search(folded, end)
        kept = postscript.span(1) if postscript else (end, end)
        return blank(text, [(0, start), (end, kept[0]), (kept[1], len(text))])

    def above_notice(self, text: str, familiar: Container[str]) -> str:
        """The text without last sentences that are set apart, or spoken by a company, and whose
        words are not `familiar`: a footer in any wording."""
        folded, end, words, unfamiliar = fold(text), len(text), 0, 0
        for sentence in reversed(sentences(folded)[1:]):
            if self._rules[_WRITER].search(sentence[0]):
                break
            known = [word in familiar for word in self._content(sentence[0])]
            words, unfamiliar = words + len(known), unfamiliar + known.count(False)
            above = folded[: sentence.start()]
            apart = above.rstrip(" ").endswith("\n") or self._rules["{company}"].search(sentence[0])
            has_request = any(word in familiar for word in self._content(above))
            if apart and has_request and unfamiliar >= max(2, _UNFAMILIAR_SHARE * words):
                end, words, unfamiliar = len(above), 0, 0
        return text[:end]

    def _end(self, text: str, folded: str) -> int:
        """Where a signature, a disclaimer or an earlier message starts, or else the text's end."""
        starts = (
            found.start()
            for found in self._rules[r"(?<![a-z])(?:{start}|\b(?P<bye>{valediction})\b)"].finditer(
                folded
            )
            if not found["bye"] or self._signs_off(text, folded, *found.span())
        )
        end = next((start for start in starts if TOKEN.search(folded, 0, start)), len(text))
        end = self._disclaimer(folded[:end])
        return self._signature(text[:end], folded[:end])

    def _signs_off(self, text: str, folded: str, start: int, end: int) -> bool:
        """Whether only a name follows: "regards, Sam", but not "a question regards my order"."""
        before, after = folded[max(start - 20, 0) : start], text[end:].partition("\n")[0].strip()
        if self._rules[r"\b{mention} \Z"].search(before):
            return False
        if not after[:1].isalpha():
            return True
        first, *others = TOKEN.findall(fold(after))
        if first in self._stop_words or self._stop_words & set(others) - self._joiners:
            return False
        is_formula = " " in folded[start:end] or not before.rstrip(" ")[-1:].isalnum()
        return is_formula or self._is_signature_line(after)

    def _is_legal(self, folded: str) -> bool:
        """Whether it has two legal terms, and the writer does not appear."""
        terms = set(self._rules["(?<![a-z]){legal}"].findall(folded))
        return len(terms) > 1 and not self._rules[_WRITER].search(folded)

    def _disclaimer(self, folded: str) -> int:
        """Where it starts, or else the end of the text."""
        rules = self._rules
        if not rules["(?<![a-z]){legal}"].search(folded):
            return len(folded)
        for number, sentence in enumerate(sentences(folded)):
            start, end = sentence.span()
            # A request without a full stop runs into the disclaimer.
            subject = rules["{legal_subject}"].search(folded, start, end)
            if subject and (number == 0 or rules[_WRITER].search(folded, start, subject.start())):
                start = subject.start()
            if self._is_legal(folded[start:end]) and not rules["{writer}"].search(folded, end):
                above = folded[:start]
                return start if TOKEN.search(above) and not self._is_legal(above) else len(folded)
        return len(folded)

    def _signature(self, text: str, folded: str) -> int:
        """Where names, titles and contact details start to fill the rest of the text."""
        rules, earliest = self._rules, max(len(text) - _LONGEST_SIGNATURE, 0)
        after_sign_off = {found.end() for found in rules["{sign_off}"].finditer(folded, earliest)}
        starts = {sentence.start() for sentence in sentences(folded)[1:]} | {
            found.start()
            for found in rules[r"(?<=[a-z] )(?:[A-Z][a-z]+,? ){2}|\| "].finditer(text, earliest)
            if not rules[r"\b{before_name} \Z"].search(folded, found.start() - 12, found.start())
        }
        for start in sorted(start for start in starts | after_sign_off if start >= earliest):
            signed = any(not folded[at:start].strip() for at in after_sign_off if at <= start)
            # On the request's own line, one link or number is more likely a part of it.
            own_line = "\n" in folded[start - 1 :].rstrip()
            contacts = len(rules["{contact}"].findall(folded, start)) + own_line
            if not (signed or contacts > 1) or rules[_WRITER].search(folded, start):
                continue
            above = text[:start]
            has_request = not above.isupper() and len(TOKEN.findall(above)) > 1
            if has_request and all(map(self._is_signature_line, text[start:].splitlines())):
                return start
        return len(text)

    def _is_signature_line(self, line: str) -> bool:
        if HAN.search(line):  # which has no capitals
            return all(map(self._rules["{signature_part}"].fullmatch, _WORD.findall(fold(line))))
        return not any(
            word.isalpha() and not word[0].isupper() and word not in self._joiners
            for word in _WORD.findall(line)
        )

    def _content(self, folded: str) -> Iterator[str]:
        return (word[0] for word in TOKEN.finditer(folded) if word[0] not in self._stop_words)


def sentences(folded: str) -> list[re.Match[str]]:
    """A line break ends one too."""
    return list(_SENTENCE.finditer(folded))
