"""The verb `train`: workspaces and example files to a model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from intentory import progress
from intentory.classifier.methods import method_named
from intentory.classifier.model import About, Model
from intentory.classifier.tagging import fit_with_tagger, has_markup, null_unless_marked
from intentory.classifier.traffic import Traffic
from intentory.classifier.training import Recipe, fit_model, is_multi_label
from intentory.commands.log_sample import sample_traffic, scope_note
from intentory.commands.workspace import Workspace
from intentory.encoder.choice import EncoderChoice, all_chinese
from intentory.encoder.remembering import behind
from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.formats.examples import read_entity_lists, read_examples
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, Sources, each_source
from intentory.knowledge.entities import build_gazetteer
from intentory.labels import Origin, intents_in
from intentory.review.collisions import collision_notes
from intentory.review.examples import examples_of
from intentory.storage import Store, is_store
from intentory.storage.parts import load_part
from intentory.text.gazetteer import Gazetteer
from intentory.text.lexicon import Lexicon
from intentory.text.requests import Requests
from intentory.text.tags import Tags
from intentory.workspace.snapshot import OWN_ENCODER
from intentory.workspace.vectors import TrainingCache, VectorCache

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
    log: "Sources | Workspace | None" = None,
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

    The model is fitted to the unlabelled traffic in `log`, else to that of the workspaces. A
    workspace also brings its known examples, entities, tags and encoder along. `per_intent` is the
    most queries that its accepted clusters add to one intent.
    """
    training = Training(method, encoder, tags, entities, parser, per_intent, seed)
    options, sources = options or ReadOptions(), _opened(sources)
    works = [source for source in sources if isinstance(source, Workspace)]
    logs = works if log is None else _logs(log)
    # As in `discover`, filters and layout are the log's.
    beside = options if all(isinstance(each, Workspace) for each in logs) else options.beside_log()
    examples, recipe = training_set(sources, training, beside)
    counts = examples["origin"].value_counts(sort=True).iter_rows()
    progress.log.info(
        f"Training on {', '.join(f'{n:,} {origin}' for origin, n in counts)} examples."
    )
    texts, labels, origins = (examples[name].to_list() for name in ("text", "label", "origin"))
    traffic = Traffic()
    if not (method_named(method).as_published or is_multi_label(labels)):
        known = intents_in(examples.filter(origin=Origin.GIVEN)["label"])
        traffic = sample_traffic(logs, options, known)
    # Texts from elsewhere must not be left in a workspace.
    cache = TrainingCache if len(sources) == 1 and logs == works else VectorCache
    run = works[0].snapshot.folder if works else None
    cached = (lambda each: cache(behind(each), run)) if run else None
    fit = partial(fit_model, texts, labels, origins=origins, traffic=traffic, cached=cached)
    model = fit_with_tagger(fit, examples, recipe)
    progress.log.info(scope_note(model, traffic))
    for work in works:
        for note in collision_notes(work.state, model):
            progress.log.warning(note)
    return model


def intent_changes(model: Model, path: Path) -> str | None:
    """Which intents come and go if `model` replaces the one at `path`. None if there is none."""
    try:
        before = set(load_part(About, Store(path, "model").current() / "about").intents)
    except (IntentoryError, OSError, ValueError):  # a damaged model can still be replaced
        return None
    changes = {"New": set(model.intents) - before, "Gone": before - set(model.intents)}
    lines = [f"{what}: {', '.join(sorted(names))}." for what, names in changes.items() if names]
    return "\n".join(lines) or "The intents are the same as before."


def training_set(
    sources: TrainingSources, training: Training, options: ReadOptions
) -> tuple[pl.DataFrame, Recipe]:
    """What `train` fits: text, label, origin and entities, and everything else about the model."""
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
        if encoder == "multilingual" and all_chinese(examples["text"].to_list()):
            encoder = None  # it is discovery's default, not the classifier's
    learnt = filter(None, (work.snapshot.lexicon.requests for work in works))
    requests = Requests(sorted({repeat for each in learnt for repeat in each.repeats}))
    lexicon = Lexicon(gazetteer, tags, training.parser, requests)
    lists = _entity_lists(sources, options) if has_markup(examples) else EntityLists()
    return examples, Recipe(training.method, encoder, lexicon, training.seed, lists)


def gather_examples(
    sources: TrainingSources, options: ReadOptions, per_intent: int | None = None
) -> tuple[pl.DataFrame, list[Workspace]]:
    """The sources' text, label, origin and entities, and the workspaces among them."""
    opened = _opened(sources)
    tables = [
        examples_of(source.state, per_intent)
        if isinstance(source, Workspace)
        else null_unless_marked(read_examples(source, options, origins=True, entities=True))
        for source in opened
    ]
    if not any(map(len, tables)):
        raise IntentoryError(
            "There are no labelled examples. Give some, or name some clusters with "
            "`intentory review`."
        )
    works = [source for source in opened if isinstance(source, Workspace)]
    return pl.concat(tables, how="diagonal"), works


def _entity_lists(sources: TrainingSources, options: ReadOptions) -> EntityLists:
    found: list[EntityLists] = []
    for source in _opened(sources):
        if isinstance(source, Workspace):
            found += source.snapshot.entity_lists.values()
        else:
            found.append(read_entity_lists(source, options))
    return reduce(or_, found, EntityLists())


def _opened(sources: Any) -> "list[Source | Workspace]":
    given = sources if isinstance(sources, list | tuple) else [sources]
    return [each for source in given for each in _parts(source)]


def _logs(logs: Any) -> "list[Source | Workspace]":
    """A list holds files and workspaces, or else the queries themselves."""
    listed = isinstance(logs, list | tuple) and any(
        isinstance(each, Path | Workspace) for each in logs
    )
    return _opened(logs) if listed else _parts(logs)


def _parts(source: Any) -> "list[Source | Workspace]":
    if is_store(source):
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
        progress.log.info(
            "The workspace's encoder object was not passed again, so the default is used."
        )
    if len(names := names - {OWN_ENCODER}) > 1:
        raise IntentoryError(
            f"The workspaces use different encoders: {', '.join(sorted(map(str, names)))}. "
            "Choose one with --encoder."
        )
    return names.pop() if names else None
