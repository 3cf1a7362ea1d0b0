"""From workspaces and files to what a model is fitted on: examples, traffic and recipe."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from intentory.classifier.methods import method_named
from intentory.classifier.recipe import Recipe
from intentory.classifier.training.tagging import has_markup, null_unless_marked
from intentory.classifier.training.traffic import sampled
from intentory.commands.workspace import Workspace
from intentory.encoder.choice import EncoderChoice, all_chinese
from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.formats.examples import read_entity_lists, read_examples
from intentory.formats.logs import IS_KEPT, read_log
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, each_source, source_name
from intentory.knowledge.entities import build_gazetteer
from intentory.progress import log as notes
from intentory.review.examples import examples_of
from intentory.storage import is_store
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.tags import Tags
from intentory.text.requests import Requests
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


def training_set(
    sources: TrainingSources, training: Training, options: ReadOptions
) -> tuple[pl.DataFrame, Recipe]:
    """What `train` fits: text, label, origin and entities, and everything else about the model."""
    encoder, uses_vectors = training.encoder, method_named(training.method).uses_vectors
    examples, works = gather_examples(sources, options, training.per_intent)
    gazetteer = _joined([work.snapshot.lexicon.entities for work in works])
    if training.entities is not None:
        texts = pl.concat([examples["text"], *(work.snapshot.sample["text"] for work in works)])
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
    """The sources' text, label, origin, entities and form, and the workspaces among them."""
    opened = opened_sources(sources)
    tables = [_examples(source, options, per_intent) for source in opened]
    if not any(map(len, tables)):
        raise IntentoryError(
            "There are no labelled examples. Give some, or name some clusters with "
            "`intentory review`."
        )
    works = [source for source in opened if isinstance(source, Workspace)]
    return pl.concat(tables, how="diagonal"), works


def _examples(
    source: "Source | Workspace", options: ReadOptions, per_intent: int | None
) -> pl.DataFrame:
    if not isinstance(source, Workspace):
        rows = read_examples(source, options, origins=True, entities=True, forms=True)
        return null_unless_marked(rows).drop("description")
    forms = source.state.known["text", "label", "form"].unique(["text", "label"], keep="first")
    examples = examples_of(source.state, per_intent)
    return examples.join(forms, on=["text", "label"], how="left", maintain_order="left")


def _entity_lists(sources: TrainingSources, options: ReadOptions) -> EntityLists:
    found: list[EntityLists] = []
    for source in opened_sources(sources):
        if isinstance(source, Workspace):
            found += source.snapshot.entity_lists.values()
        else:
            found.append(read_entity_lists(source, options))
    return reduce(or_, found, EntityLists())


def opened_sources(sources: Any) -> "list[Source | Workspace]":
    given = sources if isinstance(sources, list | tuple) else [sources]
    return [each for source in given for each in _parts(source)]


def opened_logs(logs: Any) -> "list[Source | Workspace]":
    """A list holds files and workspaces, or else the queries themselves."""
    if isinstance(logs, list | tuple) and any(isinstance(log, Path | Workspace) for log in logs):
        return opened_sources(logs)
    return _parts(logs)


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
        notes.info("The workspace's encoder object was not passed again, so the default is used.")
    if len(names := names - {OWN_ENCODER}) > 1:
        raise IntentoryError(
            f"The workspaces use different encoders: {', '.join(sorted(map(str, names)))}. "
            "Choose one with --encoder."
        )
    return names.pop() if names else None


def sample_traffic(
    logs: "Sequence[Source | Workspace]", options: ReadOptions, most: int | None = None
) -> list[str]:
    """Distinct queries to fit a model to: the same in whatever order, and in bounded memory."""
    sample: list[str] = []
    for log in logs:
        for texts in _queries(log, options):
            sample = sampled([*sample, *texts.unique()], most)
    return sample


def _queries(log: "Source | Workspace", options: ReadOptions) -> Iterator[pl.Series]:
    if isinstance(log, Workspace):  # those that have a vector already, without replies and junk
        yield log.state.sample.filter(pl.col("kind").is_in([Kind.REQUEST, Kind.SMALL_TALK]))["text"]
        return
    found = 0
    for batch in read_log(log, options).batches():
        found += len(kept := batch.filter(IS_KEPT)["text"])
        yield kept
    if not found:
        raise IntentoryError(f"The log {source_name(log)} has no queries.")
