"""Entities proposed by the log itself, for teams that have no list.

A name is the subject of a query, where other subjects fill the same frame, such as "_ size guide".
"""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from intentory.knowledge.common_words import is_common
from intentory.text.frames import Frames
from intentory.text.frames.crossing import FEWEST, is_crossed
from intentory.text.kinds.word_roles import listed_roles
from intentory.text.lookup.names import written
from intentory.text.normalize import normalize
from intentory.text.privacy import mask
from intentory.text.wordlists import ordinary_words

_LONGEST = 6  # words
_VARIED = 5  # different subjects that make a frame
_SAMPLE = 50_000  # queries


def propose_entities(requests: Sequence[str]) -> pl.DataFrame:
    """name, queries (how many hold it) and example."""
    # Addresses and account numbers vary inside frames too.
    sample = sorted(set(map(normalize, requests[:: len(requests) // _SAMPLE + 1])))
    sample = [text for text in sample if mask(text) == text]
    frames = Frames.learn(sample)
    holders: dict[str, list[str]] = defaultdict(list)
    fillers: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for text in sample:
        names = [name for run in frames.subjects(text) if (name := _name(run))]
        for name in dict.fromkeys(names):
            holders[name].append(text)
        if len(names) == 1 and (frame := tuple(frames.terms(text))):
            fillers[frame].add(names[0])
    proposed = {name for names in fillers.values() if len(names) >= _VARIED for name in names}
    if len(sample) >= FEWEST and not is_crossed(sample):  # "card" is part of a bank's intents
        proposed = {name for name in proposed if not ordinary_words().issuperset(name.split())}
    rows = [(name, len(holders[name]), holders[name][0]) for name in proposed]
    schema = {"name": pl.String, "queries": pl.Int64, "example": pl.String}
    return pl.DataFrame(rows, schema, orient="row").sort(
        "queries", "name", descending=[True, False]
    )


def _name(run: list[str]) -> str | None:
    """The subject without a verb before it, unless it is a clause, or says next to nothing."""
    if listed_roles().get(run[0]) == "action":
        run = run[1:]
    clause = any(listed_roles().get(word.replace("'", "")) == "negation" for word in run)
    if clause or len(run) > _LONGEST or all(map(is_common, run)):
        return None
    return written(" ".join(run))
