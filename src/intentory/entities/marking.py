"""Marking up new examples as the known ones are."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from intentory.entities.examples import Example, examples_in
from intentory.entities.merging import SURE
from intentory.entities.training import fit_tagger
from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span
from intentory.labels import split_labels
from intentory.text.lookup.gazetteer import Entity


def sure_spans(
    known: pl.DataFrame, lists: EntityLists, texts: Sequence[str], labels: Sequence[str]
) -> list[list[Span]]:
    """For each text, the entities that a tagger of the `known` examples is sure of."""
    return found_spans(examples_in(known), lists, texts, list(map(split_labels, labels)), SURE)


def found_spans(
    known: Sequence[Example],
    lists: EntityLists,
    texts: Sequence[str],
    intents: Sequence[tuple[str, ...]],
    least: float,
) -> list[list[Span]]:
    """Those of the `known` examples' types, from a confidence of `least`. It needs no encoder."""
    if not texts or not any(each.spans for each in known):
        return [[] for _ in texts]
    tagger = fit_tagger(known, lists, None, None, seed=0)
    names, types = tagger.intents, set(tagger.types)
    probabilities = np.array([[name in each for name in names] for each in intents], np.float32)
    found = tagger.find(tagger.read(texts, None), probabilities, names, None)
    return [
        [_span(text, e) for e in entities if e.confidence >= least and e.type in types]
        for text, entities in zip(texts, found, strict=True)
    ]


def _span(text: str, entity: Entity) -> Span:
    value = None if entity.value == text[entity.start : entity.end] else entity.value
    return Span(entity.start, entity.end, entity.type, value, entity.role, entity.group)
