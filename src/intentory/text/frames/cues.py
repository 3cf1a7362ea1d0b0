"""Phrases that say what a searcher wants, whatever the subject.

They only start the search for a log's own intent words, in `frames`.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from intentory.languages import INSTALLED
from intentory.text.characters import HAN

_CUE_OF = {
    phrase: f"<{cue}>"
    for code, table in INSTALLED.tables("cues").items()
    for cue in table
    for phrase in INSTALLED.words("cues", cue, code)
}


def cues_in(words: Sequence[str]) -> list[str | None]:
    """For each word, the cue that it is a part of, such as `<price>`. Two words go before one."""
    found = [_CUE_OF.get(word) for word in words]
    for at, (a, b) in enumerate(pairwise(words)):
        if cue := _CUE_OF.get(a + b if HAN.match(a) else f"{a} {b}"):
            found[at] = found[at + 1] = cue
    return found


def is_cue(term: str) -> bool:
    return term.startswith("<") and " " not in term


def spellings(documents: Sequence[Sequence[str]], chinese: bool) -> dict[str, str]:
    """A phrase for each cue of the documents: the one that stands for it, unless they only ever
    use one other. "Main course" is then not called "main tutorial"."""
    used = defaultdict(set)
    for words in documents:
        for cue, run in groupby(zip(cues_in(words), words, strict=True), itemgetter(0)):
            if cue:
                used[cue].add(("" if chinese else " ").join(word for _, word in run))
    return {cue: _usual(cue.strip("<>"), phrases) for cue, phrases in used.items()}


def _usual(cue: str, used: set[str]) -> str:
    if len(used) == 1 and used <= _CUE_OF.keys():
        return min(used)
    lists = [INSTALLED.words("cues", cue, code) for code in INSTALLED.tables("cues")]
    runs = " ".join(used)
    return max(filter(None, lists), key=lambda phrases: sum(each in runs for each in phrases))[0]
