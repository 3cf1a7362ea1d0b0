"""From a user's entities to the gazetteer that suits their texts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import polars as pl

from intentory.formats.entities import read_entities
from intentory.formats.options import ReadOptions
from intentory.formats.roles import UNNAMED
from intentory.formats.sources import Source
from intentory.knowledge.catch_all import catch_alls
from intentory.knowledge.common_words import is_common, substance
from intentory.knowledge.weighing import sample_of, weigh
from intentory.progress import log
from intentory.text.language import mostly_chinese
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import written

_CALLED_SO = 5  # different entities that must follow "the WORD" for it to name their type


def build_gazetteer(source: Source, texts: Sequence[str], options: ReadOptions) -> Gazetteer:
    """`texts` are the queries or examples that the entities will be looked for in."""
    return gazetteer_of(read_entities(source, options), texts)


def gazetteer_of(entities: pl.DataFrame, texts: Sequence[str]) -> Gazetteer:
    """From what `read_entities` gives."""
    types, mentions = weigh(entities, texts)
    # Replacing "France" or "zombies" by "tag" would only hide what the query says.
    vague = catch_alls(entities)
    types = {key: kind for key, kind in types.items() if kind not in vague or substance(key) > 1}
    called = _type_words(types, mentions, texts)
    classes = dict(entities.select("type", "iri").drop_nulls().iter_rows())
    _report(types, mentions)
    return Gazetteer({key: called.get(kind, kind) for key, kind in types.items()}, classes)


def plain_type(texts: Sequence[str]) -> str:
    """The word for an entity of no known type, in the language of the texts."""
    return "物品" if mostly_chinese(sample_of(texts, 1000)) else "item"


def _type_words(
    types: Mapping[str, str], mentions: pl.DataFrame, texts: Sequence[str]
) -> dict[str, str]:
    """A word for each type that has none: what the log itself says, as in "the movie _"."""
    sample = " ".join(sample_of(texts)).lower().split()
    nouns = Counter(word for before, word in pairwise(sample) if before in ("the", "a"))
    # A noun, unlike "damaged" in "a damaged _", has no entity after it in most of its uses.
    before_entity = Counter(mentions["left"])
    nouns &= Counter(sample) - before_entity - before_entity
    before: dict[str, Counter[str]] = {k: Counter() for k in {*types.values()} if k[0] == UNNAMED}
    for key, word in mentions.select("key", "left").unique().sort("left").iter_rows():
        if types.get(key) in before and nouns[word] >= _CALLED_SO and not is_common(word):
            before[types[key]][word] += 1
    return {
        kind: next((w for w, n in words.most_common(1) if n >= _CALLED_SO), plain_type(texts))
        for kind, words in before.items()
    }


def _report(types: Mapping[str, str], mentions: pl.DataFrame) -> None:
    counts = Counter(mentions["key"].sort())
    dropped = [key for key, _ in counts.most_common() if key not in types]
    note = f"Kept {len(types):,} entity names"
    if dropped:
        shown = ", ".join(f"“{written(key)}”" for key in dropped[:5])
        note += f", and left out {len(dropped):,} that are ordinary words here, such as {shown}"
    log.info(f"{note}.")
    if len(dropped) == len(counts):
        log.info("None of the entities occurs in these texts.")
