"""The verb `train`: workspaces and example files to a model."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from intentory.classifier.methods import method_named
from intentory.classifier.model import Model, ModelInfo
from intentory.classifier.training.fit import fit_model, learns_from_traffic
from intentory.classifier.training.tagging import fit_with_tagger
from intentory.classifier.training.traffic import SHORTEST_LOG, sampled
from intentory.classifier.training.zero_shot import (
    CANDIDATES,
    articles_as_examples,
    described_intents,
    inferred_examples,
)
from intentory.commands.training_set import (
    Training,
    TrainingSources,
    opened_logs,
    opened_sources,
    sample_traffic,
    training_set,
)
from intentory.commands.workspace import Workspace
from intentory.encoder import Encoder, choose_encoder
from intentory.encoder.choice import EncoderChoice
from intentory.encoder.remembering import Remembering, behind
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, Sources
from intentory.progress import counted
from intentory.progress import log as notes
from intentory.review.collisions import collision_notes
from intentory.storage import Store
from intentory.storage.parts import load_part
from intentory.text.normalize.batch import match_keys
from intentory.workspace.vectors import TrainingCache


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
    wrong_cost: float = 1.0,
    options: ReadOptions | None = None,
) -> Model:
    """Train on workspaces, example files and data frames, in any mix.

    The model is fitted to the unlabelled traffic in `log`, else to that of the workspaces. A
    workspace also brings its known examples, entities, tags and encoder along. `per_intent` is the
    most queries that its accepted clusters add to one intent. `wrong_cost` is how many missed
    answers one wrong answer is worth: the higher, the stricter the model's threshold.
    """
    training = Training(method, encoder, tags, entities, parser, per_intent, seed)
    options, sources = options or ReadOptions(), opened_sources(sources)
    works = [source for source in sources if isinstance(source, Workspace)]
    logs = works if log is None else opened_logs(log)
    # As in `discover`, filters and layout apply to the log, and not to the examples beside it.
    beside = options if all(isinstance(each, Workspace) for each in logs) else options.beside_log()
    examples, recipe = training_set(sources, training, beside)
    recipe = replace(recipe, wrong_cost=wrong_cost)
    adapts = learns_from_traffic(method, examples["label"].to_list())
    described = described_intents(examples)
    candidates = sample_traffic(logs, options, CANDIDATES if described else None) if adapts else []
    traffic = sampled(candidates)
    runs = (each.snapshot.folder for each in (*works, *logs) if isinstance(each, Workspace))
    run = next(runs, None)
    cache: TrainingCache | None = None

    def cached(chosen: Encoder) -> Encoder:
        nonlocal cache
        cache = cache or (TrainingCache(behind(chosen), run) if run else None)
        return cache or chosen

    inferred, chosen = [], None
    if described:
        how = f"With a log of {SHORTEST_LOG} or more queries, `hybrid` finds examples in it."
        if len(traffic) >= SHORTEST_LOG and method_named(method).uses_vectors:
            how = "The log's surest queries become their examples, which the model keeps."
            chosen = choose_encoder(recipe.encoder, match_keys([*examples["text"], *traffic]))
            recipe = replace(recipe, encoder=(once := Remembering.of(chosen)))
            found = inferred_examples(examples, candidates, recipe.lexicon, cached(once))
            inferred = [_undecided(found, logs)]
        notes.info(f"Known by a name or an article: {counted(len(described), 'intent')}. {how}")
    examples = pl.concat([articles_as_examples(examples), *inferred], how="diagonal")
    counts = examples["origin"].value_counts(sort=True).iter_rows()
    notes.info(f"Training on {', '.join(f'{n:,} {origin}' for origin, n in counts)} examples.")
    texts, labels, origins = (examples[name].to_list() for name in ("text", "label", "origin"))
    fit = partial(fit_model, texts, labels, origins=origins, traffic=traffic, cached=cached)
    model = fit_with_tagger(fit, examples, recipe)
    model = model if chosen is None else model.using(chosen)
    notes.info(_expectation(model, len(traffic)))
    for work in works:
        for note in collision_notes(work.state, model.using(cache) if cache else model):
            notes.warning(note)
    # Texts from elsewhere do not belong in a workspace.
    if cache and len(sources) == len(works) == 1 and logs == works:
        cache.store()
    return model


def _undecided(examples: pl.DataFrame, logs: "Sequence[Source | Workspace]") -> pl.DataFrame:
    """Without the queries that a person has labelled, discarded or removed."""
    for log in logs:
        if isinstance(log, Workspace):
            decided = log.state.sample.filter(pl.col("intent").is_not_null() | pl.col("removed"))
            examples = examples.join(decided, on="text", how="anti", maintain_order="left")
    return examples


def _expectation(model: Model, logged: int) -> str:
    """What the threshold is expected to do, and what that takes for granted."""
    scope, expected = model.about.decision.scope, model.about.decision.expected
    amount = "few" if scope is None else f"about {scope.out_of_scope:.0%} of"
    said = f"Confidence assumes that {amount} messages are out of scope, "
    said += "and that the rest are like the examples. "
    if scope is not None and logged >= SHORTEST_LOG:
        said = f"Fitted to {logged:,} queries of the log: {amount} them are out of scope."
    elif learns_from_traffic(model.method, model.examples.labels):
        said += f"Live bots do worse: give a log of {SHORTEST_LOG} or more queries to fit it to."
    else:
        said += "Only single-label hybrid and fast models can be fitted to a log."
    if expected is not None:
        said += (
            f"\nAt its threshold of {model.threshold:.2g}, the model is then expected to answer "
            f"{expected.answered:.0%} of the messages, and to get {expected.wrong:.0%} of those "
            "answers wrong. A higher --wrong-cost makes it more careful."
        )
    return said


def intent_changes(model: Model, path: Path) -> str | None:
    """Which intents come and go if `model` replaces the one at `path`. None if there is none."""
    try:
        before = set(load_part(ModelInfo, Store(path, "model").current() / "about").intents)
    except (IntentoryError, OSError, ValueError):  # a damaged model can still be replaced
        return None
    changes = {"New": set(model.intents) - before, "Gone": before - set(model.intents)}
    lines = [f"{what}: {', '.join(sorted(names))}." for what, names in changes.items() if names]
    return "\n".join(lines) or "The intents are the same as before."
