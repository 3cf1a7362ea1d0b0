"""Cross-validation: every trusted example is answered by a model that never saw its text."""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from intentory.classifier.methods import method_named
from intentory.classifier.model import Model
from intentory.classifier.recipe import Recipe
from intentory.classifier.training.fit import fit_model
from intentory.classifier.training.tagging import fit_with_tagger
from intentory.encoder import choose_encoder
from intentory.encoder.remembering import Remembering
from intentory.errors import IntentoryError
from intentory.evaluation.answers import canonical
from intentory.labels import CHECKED, NONE, split_labels
from intentory.progress import track, watching
from intentory.text.normalize.batch import match_keys


def fold_models(
    examples: pl.DataFrame, recipe: Recipe, folds: int
) -> Iterator[tuple[Model, pl.DataFrame]]:
    """For each fold, a model of the other examples, and the rows to test it on."""
    fold_of = assign_folds(examples, folds, recipe.seed)
    if method_named(recipe.method).uses_vectors:  # encoding is most of the cost of a fold
        encoder = choose_encoder(recipe.encoder, match_keys(examples["text"]))
        recipe = replace(recipe, encoder=Remembering(encoder))
    rows = examples.with_columns(fold=fold_of)
    for fold in track(fold_of.drop_nulls().unique().sort().to_list(), "Cross-validating"):
        is_held_out = pl.col("fold").eq_missing(fold)
        known = rows.filter(~is_held_out)
        texts, labels, origins = map(list, known.select("text", "label", "origin"))
        fit = partial(fit_model, texts, labels, origins=origins, quiet=True)
        with watching(lambda *_: None):
            model = fit_with_tagger(fit, known, recipe, quiet=True)
        yield model, rows.filter(is_held_out, pl.col("origin").is_in(CHECKED))


def assign_folds(examples: pl.DataFrame, folds: int, seed: int) -> pl.Series:
    """The fold in which each row is held out, or null if it is always trained on.

    Copies of a text share a fold, each label is spread evenly, and row order does not matter.
    """
    keys = match_keys(examples["text"])
    rows = list(zip(keys, map(canonical, examples["label"]), examples["origin"], strict=True))
    distinct = {(key, name) for key, label, _ in rows for name in split_labels(label)}
    texts_of = Counter(name for _, name in distinct)
    # Without its only text an intent could not be answered at all.
    needed = {key for key, name in distinct if texts_of[name] == 1}
    testable = sorted(
        (label, zlib.crc32(f"{seed} {key}".encode()), key)
        for key, label, origin in rows
        if origin in CHECKED and key not in needed
    )
    fold_of = {key: n % folds for n, key in enumerate(dict.fromkeys(key for *_, key in testable))}
    if not any(label != NONE for label, *_ in testable):
        raise IntentoryError(
            "There is nothing to cross-validate: that takes an intent with two or more examples, "
            "and rows inferred from clusters or labelled by an LLM never count as test data. Give "
            "a labelled test file."
        )
    return pl.Series([fold_of.get(key) for key in keys], dtype=pl.Int64)
