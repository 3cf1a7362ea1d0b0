"""The verb `train`: workspaces and example files to a model."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from intentory.classifier.model import Model
from intentory.classifier.training import Recipe, fit_model
from intentory.encoder.choice import EncoderChoice
from intentory.formats.examples import read_examples
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, each_source
from intentory.knowledge.entities import build_gazetteer
from intentory.labels import Origin
from intentory.storage import kind_of
from intentory.text.lexicon import Lexicon
from intentory.text.tags import Tags
from intentory.workspace.examples import PER_INTENT, examples_of
from intentory.workspace.snapshot import OWN_ENCODER
from intentory.workspace.workspace import Workspace


def train(
    sources: "Source | Workspace | Sequence[Source | Workspace]",
    *,
    method: str = "hybrid",
    encoder: EncoderChoice = None,
    tags: str | os.PathLike[str] | None = None,
    entities: "Source | None" = None,
    per_intent: int = PER_INTENT,
    seed: int = 0,
    options: ReadOptions | None = None,
) -> Model:
    """A workspace brings its known examples, entities, tags and encoder along."""
    options, lexicon, tables = options or ReadOptions(), Lexicon(), []
    several: Sequence[Any] = sources if isinstance(sources, list | tuple) else [sources]
    for source in several:
        if isinstance(source, str | os.PathLike) and kind_of(Path(source)):
            source = Workspace(source)
        if isinstance(source, Workspace):
            tables.append(examples_of(source, per_intent))
            lexicon = source.snapshot.lexicon
            if source.snapshot.settings.encoder != OWN_ENCODER:
                encoder = encoder or source.snapshot.settings.encoder
        else:
            given = (read_examples(each, options) for each in each_source(source))
            tables += [table.with_columns(origin=pl.lit(Origin.GIVEN.value)) for table in given]
    texts, labels, origins = (column.to_list() for column in pl.concat(tables))
    lexicon = Lexicon(
        lexicon.entities if entities is None else build_gazetteer(entities, texts, options),
        lexicon.tags if tags is None else Tags.load(Path(tags)),
    )
    return fit_model(texts, labels, Recipe(method, encoder, lexicon, seed), origins)
