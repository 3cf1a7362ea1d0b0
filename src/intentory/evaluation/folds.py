"""Cross-validation: every trusted example is answered by a model that never saw its text."""

import zlib
from collections import Counter
from dataclasses import replace
from functools import partial

import polars as pl

from intentory.classifier.methods import method_named
from intentory.classifier.recipe import Recipe
from intentory.classifier.training.fit import fit_model
from intentory.classifier.training.tagging import fit_with_tagger
from intentory.encoder import choose_encoder
from intentory.encoder.remembering import Remembering
from intentory.errors import IntentoryError
from intentory.evaluation.answers import answers_table, canonical
from intentory.evaluation.spans import spans_table
from intentory.labels import CHECKED, NONE, split_labels
from intentory.progress import track, watching
from intentory.text.normalize.batch import match_keys


def cross_validate(
    examples: pl.DataFrame, recipe: Recipe, folds: int, threshold: float | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tables of answers and of spans."""
    if folds < 2:
        raise IntentoryError(f"Cross-validation takes 2 or more folds, not {folds}.")
    fold_of = assign_folds(examples, folds, recipe.seed)
    if method_named(recipe.method).uses_vectors:  # encoding is most of the cost of a fold
        encoder = choose_encoder(recipe.encoder, match_keys(examples["text"]))
        recipe = replace(recipe, encoder=Remembering(encoder))
    rows, answers, spans = examples.with_row_index().with_columns(fold=fold_of), [], []
    for fold in track(fold_of.drop_nulls().unique().sort().to_list(), "Cross-validating"):
        known = rows.filter(pl.col("fold").ne_missing(fold))
        test = rows.filter(pl.col("origin").is_in(CHECKED), fold=fold)
        texts, labels, origins = map(list, known.select("text", "label", "origin"))
        fit = partial(fit_model, texts, labels, origins=origins, quiet=True)
        with watching(lambda *_: None):
            model = fit_with_tagger(fit, known, recipe, quiet=True)
            answers.append(answers_table(model, test, threshold).hstack(test.select("index")))
            spans.append(spans_table(model, test))
    in_order = pl.concat(answers).sort("index").drop("index")
    return in_order.with_columns(in_training=False), pl.concat(spans)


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
