"""Marking up new examples as the known ones are."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from intentory.entities.merging import SURE
from intentory.entities.training import examples_in, fit_tagger
from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span
from intentory.labels import split_labels


def sure_spans(
    known: pl.DataFrame, lists: EntityLists, texts: Sequence[str], labels: Sequence[str]
) -> list[list[Span]]:
    """For each text, the entities that a tagger is sure of. It needs no encoder.

    It learns from `known`, which has text, label and entities, and gives only the types there.
    """
    examples = examples_in(known)
    if not texts or not any(each.spans for each in examples):
        return [[] for _ in texts]
    tagger = fit_tagger(examples, lists, None, None, seed=0)
    intents, types = tagger.intents, set(tagger.types)
    chances = np.array([[n in split_labels(label) for n in intents] for label in labels], "f")
    found = tagger.find(tagger.read(texts, None), chances, intents, None)
    return [
        [
            Span(
                e.start,
                e.end,
                e.type,
                None if e.value == text[e.start : e.end] else e.value,
                e.role,
                e.group,
            )
            for e in entities
            if e.confidence >= SURE and e.type in types
        ]
        for text, entities in zip(texts, found, strict=True)
    ]
