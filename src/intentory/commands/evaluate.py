"""The verb `evaluate`: a model against test examples, or cross-validation without them."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from intentory.classifier.model import Model, load
from intentory.classifier.recipe import Recipe
from intentory.classifier.training.tagging import has_markup
from intentory.commands.compare import short_names
from intentory.commands.training_set import Training, TrainingSources, gather_examples, training_set
from intentory.encoder.remembering import Remembering
from intentory.errors import IntentoryError
from intentory.evaluation.answers import RIGHT, answers_table, canonical, with_doubt
from intentory.evaluation.baseline import compare, with_baseline
from intentory.evaluation.folds import cross_validate
from intentory.evaluation.metrics import measure
from intentory.evaluation.result import Evaluation
from intentory.evaluation.spans import measure_spans, spans_table
from intentory.evaluation.thresholds import by_threshold
from intentory.formats.options import ReadOptions
from intentory.formats.predictions import read_predictions
from intentory.formats.sources import Source, source_name
from intentory.labels import CHECKED, intents_in
from intentory.progress import log
from intentory.storage import kind_of
from intentory.text.query_keys import query_keys


def evaluate(
    model: "Model | TrainingSources",
    examples: "TrainingSources | None" = None,
    *,
    baseline: "Model | Source | None" = None,
    threshold: float | None = None,
    folds: int = 5,
    options: ReadOptions | None = None,
    **training: Any,
) -> Evaluation:
    """Score `model` on `examples`. Without them, cross-validate it on its own.

    In place of a model, workspaces and example files are cross-validated as `train` would use
    them, with its keywords in `training`. `baseline` is an older model, or a table of another
    system's predictions.
    """
    options, notes = options or ReadOptions(), list[str]()
    about = {"Model": _named(model)}
    if baseline is not None:
        own, other = short_names(model, baseline)
        about = {"Model": own or _named(model), "Baseline": other or _named(baseline)}
    subject, baseline = _opened(model), _opened(baseline)
    if isinstance(subject, Model) and training:
        raise IntentoryError(
            f"--{next(iter(training))} says how to train on examples, and a model has its own."
        )
    if examples is not None:
        if not isinstance(subject, Model):
            name = model if isinstance(model, str | os.PathLike) else "The first argument"
            raise IntentoryError(
                f"{name} is not a model that `intentory train` made. To cross-validate examples "
                "or a workspace, give them alone."
            )
        answers, spans = _test(subject, examples, threshold, options, notes)
        recipe, about["Tested on"] = subject.recipe, _named(examples)
        threshold = subject.threshold if threshold is None else threshold
    elif isinstance(baseline, Model):
        raise IntentoryError(
            "Two models are compared on examples that neither was trained on. Give a test file."
        )
    else:
        if isinstance(subject, Model):
            rows, recipe = _own_examples(subject, notes), subject.recipe
        else:
            rows, recipe = training_set(subject, Training(**training), options)
        answers, spans = cross_validate(rows, recipe, folds, threshold)
        if alone := len(_trusted(rows, notes)) - len(answers):
            notes.append(f"{alone:,} rows are their intent's only text, so they are not tested.")
        about["Tested on"] = f"{folds}-fold cross-validation of {_named(model)}"
    about["Model"] += f" ({_described(recipe)})"
    about["Threshold"] = "each fold's own" if threshold is None else f"{threshold:.2f}"
    curve = by_threshold(answers.with_columns(count=1, weight=1), threshold)
    answers, comparison = with_doubt(answers.drop("guesses", "chances")), None
    if baseline is not None:
        answers = with_baseline(answers, *_old_answers(baseline, answers["text"], options, notes))
        comparison = compare(answers)
        if newer := [f"{name} ({rows:,})" for name, rows in comparison.new_intents.items()]:
            notes.append(
                "The test file is older than these intents, which answer rows that it labels "
                f"none: {_some(newer)}. Those rows count as wrong in the figures, but not as "
                "broken. Label them again: --errors FILE writes them."
            )
    for note in notes:
        log.warning(f"Warning: {note}")
    return Evaluation(
        **vars(measure(answers, cross_validated=examples is None)),
        folds=folds if examples is None else None,
        seen_in_training=int(answers["in_training"].sum()),
        unseen_accuracy=_unseen_accuracy(answers),
        baseline=comparison,
        entities=measure_spans(spans) if len(spans) else None,
        threshold=threshold,
        by_threshold=curve,
        about=about,
        warnings=notes,
        answers=answers,
        spans=spans,
    )


def _named(given: Any) -> str:
    """Without folders, since a report is passed on."""
    each = given if isinstance(given, list | tuple) else [given]
    names = (Path(x).name if isinstance(x, str | os.PathLike) else "given in Python" for x in each)
    return ", ".join(dict.fromkeys(names))


def _described(recipe: Recipe) -> str:
    encoder = getattr(recipe.encoder, "name", recipe.encoder)
    return recipe.method + (f", encoder {Path(encoder).name}" if isinstance(encoder, str) else "")


def _some(names: list[str]) -> str:
    return ", ".join([*names[:10], "..."] if len(names) > 10 else names)


def _own_examples(model: Model, notes: list[str]) -> pl.DataFrame:
    if model.tagger is not None:
        notes.append("A model keeps no markup. To cross-validate entities, give its examples.")
    own = model.examples
    return pl.DataFrame({"text": own.texts, "label": own.labels, "origin": own.origins})


def _opened(given: Any) -> Any:
    saved = isinstance(given, str | os.PathLike) and kind_of(Path(given)) == "model"
    return load(given) if saved else given


def _test(
    model: Model,
    examples: TrainingSources,
    threshold: float | None,
    options: ReadOptions,
    notes: list[str],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tables of answers and of spans."""
    rows = _trusted(gather_examples(examples, options)[0], notes)
    if rows.is_empty():
        raise IntentoryError(
            "There are no labelled rows to test on. Rows inferred from clusters do not count."
        )
    if has_markup(rows) and model.encoder is not None:  # the texts are read twice
        model = model.using(Remembering.of(model.encoder))
    answers = answers_table(model, rows, threshold)
    answers = answers.with_columns(in_training=pl.Series(model.examples.contains(rows["text"])))
    if seen := answers["in_training"].sum():
        rest = _unseen_accuracy(answers)
        notes.append(
            f"{seen:,} of {len(rows):,} test texts were in the training data, which flatters the "
            + ("figures." if rest is None else f"figures. On the others, accuracy is {rest:.1%}.")
        )
    if unknown := sorted(intents_in(rows["label"]) - set(model.intents)):
        notes.append(
            f"The model lacks {len(unknown):,} of the test intents, so their rows count as wrong: "
            f"{_some(unknown)}."
        )
    if has_markup(rows) and not model.finds_entities:
        notes.append("The test texts have markup, but the model has learned no entities.")
        rows = rows.drop("entities")
    return answers, spans_table(model, rows)


def _trusted(rows: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    trusted = rows.filter(pl.col("origin").is_in(CHECKED))
    if inferred := len(rows) - len(trusted):
        notes.append(f"{inferred:,} rows are inferred or model-labelled, so they are not tested.")
    return trusted


def _unseen_accuracy(answers: pl.DataFrame) -> float | None:
    accuracy: float | None = answers.filter(~pl.col("in_training")).select(RIGHT.mean()).item()
    return accuracy


def _old_answers(
    baseline: "Model | Source", texts: pl.Series, options: ReadOptions, notes: list[str]
) -> tuple[Sequence[str | None], Collection[str]]:
    """The baseline's answer to each text, if it has one, and its intents."""
    if isinstance(baseline, Model):
        if seen := sum(baseline.examples.contains(texts)):
            notes.append(f"{seen:,} test texts were in the baseline's training data.")
        return list(map(canonical, baseline.answers(texts.to_list()).intent)), baseline.intents
    table = read_predictions(baseline, options.beside_log())
    keys, given = query_keys(texts).to_list(), query_keys(table["text"]).to_list()
    intents = list(map(canonical, table["intent"]))
    if keys == given:  # row for row, which also suits a text that is there twice
        return intents, intents_in(intents)
    found = list(map(dict(zip(given, intents, strict=True)).get, keys))
    if (missing := found.count(None)) == len(texts):
        raise IntentoryError(f"The baseline {source_name(baseline)} has none of the test texts.")
    if missing:
        notes.append(f"The baseline lacks {missing:,} test texts; the comparison leaves them out.")
    return found, intents_in(filter(None, found))
