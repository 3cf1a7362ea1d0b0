"""The verb `train`: workspaces and example files to a model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from intentory.classifier.methods import method_named
from intentory.classifier.model import Model
from intentory.classifier.training import Recipe, fit_model
from intentory.commands.workspace import Workspace
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.examples import read_examples
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, each_source
from intentory.knowledge.entities import build_gazetteer
from intentory.labels import Origin
from intentory.progress import log
from intentory.review.examples import examples_of
from intentory.storage import kind_of
from intentory.text.gazetteer import Gazetteer
from intentory.text.lexicon import Lexicon
from intentory.text.tags import Tags
from intentory.workspace.snapshot import OWN_ENCODER

TrainingSources: TypeAlias = "Source | Workspace | Sequence[Source | Workspace]"


@dataclass(frozen=True)
class Training:
    """What a user can say about training: the keywords of `train`."""

    method: str = "hybrid"
    encoder: EncoderChoice = None
    tags: str | os.PathLike[str] | None = None
    entities: "Source | None" = None
    parser: str | os.PathLike[str] | None = None
    per_intent: int | None = None
    seed: int = 0


def train(
    sources: TrainingSources,
    *,
    method: str = "hybrid",
    encoder: EncoderChoice = None,
    tags: str | os.PathLike[str] | None = None,
    entities: "Source | None" = None,
    parser: str | os.PathLike[str] | None = None,
    per_intent: int | None = None,
    seed: int = 0,
    options: ReadOptions | None = None,
) -> Model:
    """Train on workspaces, example files and data frames, in any mix.

    A workspace brings its known examples, entities, tags and encoder along. `per_intent` is the
    most queries that its accepted clusters add to one intent.
    """
    training = Training(method, encoder, tags, entities, parser, per_intent, seed)
    examples, recipe = training_set(sources, training, options or ReadOptions())
    counts = examples["origin"].value_counts(sort=True).iter_rows()
    log.info(f"Training on {', '.join(f'{n:,} {origin}' for origin, n in counts)} examples.")
    texts, labels, origins = (column.to_list() for column in examples)
    return fit_model(texts, labels, recipe, [Origin(origin) for origin in origins])


def training_set(
    sources: TrainingSources, training: Training, options: ReadOptions
) -> tuple[pl.DataFrame, Recipe]:
    """What `train` fits: text, label and origin, and everything else about the model."""
    encoder, uses_vectors = training.encoder, method_named(training.method).uses_vectors
    examples, works = gather_examples(sources, options, training.per_intent)
    gazetteer = _joined([work.snapshot.lexicon.entities for work in works])
    if training.entities is not None:
        texts = pl.concat([examples["text"], *(work.snapshot.queries["text"] for work in works)])
        gazetteer = build_gazetteer(training.entities, texts.to_list(), options.beside_log())
    brought = (work.snapshot.lexicon.tags for work in works)
    tags = Tags.load(Path(training.tags)) if training.tags else next(filter(None, brought), None)
    if uses_vectors and encoder is None:
        encoder = _encoder_of(works)
    lexicon = Lexicon(gazetteer, tags, training.parser)
    return examples, Recipe(training.method, encoder, lexicon, training.seed)


def gather_examples(
    sources: TrainingSources, options: ReadOptions, per_intent: int | None = None
) -> tuple[pl.DataFrame, list[Workspace]]:
    """The sources' text, label and origin, and the workspaces among them."""
    given = sources if isinstance(sources, list | tuple) else [sources]
    opened = [each for source in given for each in _opened(source)]
    tables = [
        examples_of(source.state, per_intent)
        if isinstance(source, Workspace)
        else read_examples(source, options, origins=True)
        for source in opened
    ]
    if not any(map(len, tables)):
        raise IntentoryError(
            "There are no labelled examples. Give some, or name some clusters with "
            "`intentory review`."
        )
    return pl.concat(tables), [source for source in opened if isinstance(source, Workspace)]


def _opened(source: Any) -> "list[Source | Workspace]":
    if isinstance(source, str | os.PathLike) and kind_of(Path(source)):
        return [Workspace(source)]
    return [source] if isinstance(source, Workspace) else [*each_source(source)]


def _joined(gazetteers: Sequence[Gazetteer | None]) -> Gazetteer | None:
    each = [gazetteer for gazetteer in gazetteers if gazetteer is not None]
    if len(each) < 2:
        return each[0] if each else None
    return Gazetteer(
        {name: kind for one in each for name, kind in one.types.items()},
        {kind: iri for one in each for kind, iri in one.classes.items()},
    )


def _encoder_of(works: Sequence[Workspace]) -> str | None:
    """The workspaces' own encoder, unless it is the default, which the examples may overrule."""
    names = {work.snapshot.settings.encoder for work in works} - {None, "small"}
    if OWN_ENCODER in names:
        log.info("The workspace's encoder object was not passed again, so the default is used.")
    if len(names := names - {OWN_ENCODER}) > 1:
        raise IntentoryError(
            f"The workspaces use different encoders: {', '.join(sorted(map(str, names)))}. "
            "Choose one with --encoder."
        )
    return names.pop() if names else None
