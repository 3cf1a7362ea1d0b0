"""Marking a graph's entities in mined examples, so that a model learns to find others like them."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import polars as pl

from intentory.entities.examples import Example
from intentory.entities.marking import found_spans
from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span
from intentory.formats.roles import UNNAMED, object_word
from intentory.knowledge.catch_all import catch_alls
from intentory.knowledge.common_words import is_common
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import name_key
from intentory.text.spans import blank

_USUAL = 8  # examples that must have a word outside any name, for it to be no name
_OPEN = 0.05  # of all names: a type with fewer, such as languages, is taken to be complete
_LIKELY = 0.6  # the confidence that the tagger needs to add a name


def marked(
    rows: Sequence[tuple[str, tuple[str, ...]]], gazetteer: Gazetteer, entities: pl.DataFrame
) -> list[Example]:
    """`rows` are texts with their relations; `entities` has each name's every type."""
    vague, types_of = catch_alls(entities), dict[str, list[str]]()
    for name, kind in entities.sort("weight", descending=True).select("name", "type").iter_rows():
        if kind not in vague and not kind.startswith(UNNAMED):
            types_of.setdefault(name_key(name), []).append(kind)

    def spans(text: str, relations: tuple[str, ...]) -> list[Span]:
        asked, found = set(map(object_word, relations)), []
        for entity in gazetteer.find(text):
            usual = [] if entity.type in vague else [entity.type]
            # In "directed by Mel Gibson" an actor is a director.
            if kinds := usual + types_of.get(name_key(entity.value), []):
                kind = next((kind for kind in kinds if kind in asked), kinds[0])
                found.append(Span(entity.start, entity.end, kind))
        return found

    sizes = Counter(gazetteer.types.values())
    open_types = {kind for kind, size in sizes.items() if size >= _OPEN * len(gazetteer)}
    examples = [Example(text, relations, spans(text, relations)) for text, relations in rows]
    return _completed(examples, open_types)


def _completed(examples: list[Example], types: set[str]) -> list[Example]:
    """With names that the graph lacks. Left unmarked, they would teach that those are no names.

    A tagger learns from the examples that have no unusual word left, and reads the others.
    """
    outside = [_words(blank(text, [span[:2] for span in spans])) for text, _, spans in examples]
    inside = [_words(text[s.start : s.end]) for text, _, spans in examples for s in spans]
    counts = Counter(chain(*outside)) - Counter(chain(*inside))
    unusual = [{w for w in words if not is_common(w) and counts[w] < _USUAL} for words in outside]
    complete = [each for each, words in zip(examples, unusual, strict=True) if not words]
    texts, intents = [each.text for each in examples], [each.intents for each in examples]
    found = found_spans(complete, EntityLists(), texts, intents, _LIKELY)
    completed = []
    for example, spans, words in zip(examples, found, unusual, strict=True):
        new = [
            span
            for span in spans
            if span.type in types
            and words & _words(example.text[span.start : span.end])
            and all(span.end <= old.start or old.end <= span.start for old in example.spans)
        ]
        completed.append(example._replace(spans=sorted(example.spans + new)))
    return completed


def _words(text: str) -> set[str]:
    return set(name_key(text).split())
