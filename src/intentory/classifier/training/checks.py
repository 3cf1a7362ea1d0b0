"""A look at the examples before training, for the slips that cost most."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from intentory.classifier.examples import Examples
from intentory.labels import join_labels, split_labels
from intentory.text.redaction import Corpus, redact

_FEW = 5
_SHOWN = 5


def check(examples: Examples) -> Iterator[str]:
    """A note for each kind of problem found. None of them stops the training."""
    if conflicts := examples.conflicts():
        corpus = Corpus.of(examples.texts, examples.labels)
        shown = [
            f"{redact(text, corpus=corpus)[:60]!r} ({', '.join(map(join_labels, labels))})"
            for text, labels in conflicts
        ]
        yield f"Texts with conflicting labels, which the model will decide: {_some(shown)}."

    pairs = dict.fromkeys(zip(examples.keys, examples.labels, strict=True))
    counts = Counter(intent for _, label in pairs for intent in split_labels(label))
    if few := [f"{intent} ({count})" for intent, count in sorted(counts.items()) if count < _FEW]:
        yield f"Intents with fewer than {_FEW} examples, which may be missed: {_some(few)}."

    spellings = defaultdict(list)
    for intent in sorted(counts):
        spellings[re.sub(r"[\s_-]", "", intent.casefold())].append(repr(intent))
    if alike := [" and ".join(names) for names in spellings.values() if len(names) > 1]:
        yield f"Labels that differ only by case or spaces, and stay apart: {_some(alike)}."


def _some(items: Sequence[str]) -> str:
    more = f"; and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return "; ".join(items[:_SHOWN]) + more
