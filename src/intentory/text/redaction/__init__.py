"""What may leave a workspace: words that are known to be ordinary, outside any private detail.

`dictionary` says which words of a language are ordinary, and `corpus` which words of a log are.
`cues` finds the details that are made of ordinary words. `analysis` applies the three to a text,
and `names` then finds where each name starts and ends.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from intentory.text.redaction.analysis import analyse, has_plain_words
from intentory.text.redaction.corpus import Corpus as Corpus
from intentory.text.redaction.cues import PLACEHOLDER as PLACEHOLDER
from intentory.text.redaction.cues import SURE_KINDS, find_cues
from intentory.text.redaction.dictionary import WordClass
from intentory.text.redaction.names import find_names
from intentory.text.spans import Span, replaced

Detail: TypeAlias = tuple[int, int, str]  # start, end and placeholder

_HIDING_KINDS = *SURE_KINDS, "perhaps_private"  # the cues that hide even an ordinary word


def redact(text: str, keep: Iterable[Span] = (), corpus: Corpus | None = None) -> str:
    """The text with a placeholder, such as <name>, for whatever may be private outside `keep`.

    Without the `corpus` of the text's log, its products and jargon are hidden too.
    """
    return replaced(text, private_spans(text, keep, corpus))


def redact_all(texts: Iterable[str], corpus: Corpus | None = None) -> list[str]:
    """The texts are their own corpus, unless one is given."""
    texts = list(texts)
    corpus = corpus or Corpus.of(texts)
    return [redact(text, corpus=corpus) for text in texts]


def redact_for_hashing(texts: Sequence[str], corpus: Corpus | None = None) -> list[str]:
    """For what a model keeps only as hashes. A hash of a name or a PIN can be guessed, so those go.
    Words that are merely unknown stay: they may be all that a model has to learn from."""
    corpus = corpus or Corpus.of(texts)
    return [
        replaced(text, [each for each in _details(text, corpus) if each[2] != "<word>"])
        for text in texts
    ]


def private_spans(
    text: str, keep: Iterable[Span] = (), corpus: Corpus | None = None
) -> list[Detail]:
    """Start, end and placeholder of what `redact` hides, in order and without overlaps."""
    keep = list(keep)
    return [
        (start, end, placeholder)
        for first, last, placeholder in _details(text, corpus)
        for start, end in _outside((first, last), keep, text)
    ]


def shown(texts: Sequence[str], count: int, corpus: Corpus | None = None) -> list[str]:
    """Up to `count` of the texts for a report, redacted. Those that lose nothing come first."""
    harmless: list[str] = []
    others: list[str] = []
    for text in texts:
        (harmless if is_harmless(text, corpus) else others).append(text)
        if len(harmless) == count:
            break
    redacted = (redact(text, corpus=corpus) for text in others[: 2 * count])
    return list(dict.fromkeys([*harmless, *redacted]))[:count]


def is_harmless(text: str, corpus: Corpus | None = None) -> bool:
    """Whether a text has nothing to hide, and no number that could be a short secret."""
    return not (re.search(r"\d{3}", text) or private_spans(text, corpus=corpus))


@lru_cache(2**15)  # training asks about each example several times
def _details(text: str, corpus: Corpus | None) -> list[Detail]:
    if has_plain_words(text) and not find_cues(text, _HIDING_KINDS):
        return []
    analysis = analyse(text, corpus.languages, corpus.word_set) if corpus else analyse(text, None)
    unknown = [
        (word.start, word.end, "<number>" if re.search(r"\d", word.key) else "<word>")
        for word in analysis.words
        if word.word_class is WordClass.UNKNOWN
    ]
    names = [(start, end, "<name>") for start, end in find_names(analysis)]
    cued = [(start, end, f"<{kind}>") for start, end, kind in analysis.cues if kind in SURE_KINDS]
    return _merged([*cued, *names, *unknown], text)


def _merged(details: list[Detail], text: str) -> list[Detail]:
    """Details that overlap become one, and so do neighbours with the same placeholder."""
    merged: list[Detail] = []
    for start, end, placeholder in sorted(details, key=lambda detail: (detail[0], -detail[1])):
        first, last, before = merged[-1] if merged else (0, -1, "")
        if start < last or (placeholder == before and text[last:start] in ("", " ", "-")):
            merged[-1] = first, max(end, last), before
        else:
            merged.append((start, end, placeholder))
    return merged


def _outside(span: Span, keep: list[Span], text: str) -> list[Span]:
    """The parts of a span that are not to be kept, without spaces at their ends."""
    parts = [span]
    for first, last in keep:
        cut = [part for a, b in parts for part in ((a, min(b, first)), (max(a, last), b))]
        parts = [(a, b) for a, b in cut if any(map(str.isalnum, text[a:b]))]
    return [(a + text[a:b].startswith(" "), b - text[a:b].endswith(" ")) for a, b in parts]
