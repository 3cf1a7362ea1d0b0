"""Cross-validation: every trusted example is answered by a model that never saw its text."""

import zlib
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl

from intentory.arrays import Floats
from intentory.classifier.methods import method_named
from intentory.classifier.training import Recipe, fit_model
from intentory.encoder import Encoder, choose_encoder
from intentory.errors import IntentoryError
from intentory.evaluation.answers import answers_table, canonical
from intentory.labels import NONE, Origin, split_labels
from intentory.progress import track, watching
from intentory.text.batch import match_keys
from intentory.text.privacy import mask


def cross_validate(
    examples: pl.DataFrame, recipe: Recipe, folds: int, threshold: float | None = None
) -> pl.DataFrame:
    """The answers to the testable rows of text, label and origin, in their order."""
    fold_of = assign_folds(examples, folds, recipe.seed)
    if method_named(recipe.method).uses_vectors:
        prepared = recipe.lexicon.prepare(map(mask, examples["text"]))
        recipe = replace(recipe, encoder=_Remembering(choose_encoder(recipe.encoder, prepared)))
    rows, parts = examples.with_columns(fold=fold_of).with_row_index(), []
    for fold in track(fold_of.drop_nulls().unique().sort().to_list(), "Cross-validating"):
        held = pl.col("fold").eq_missing(fold)
        texts, labels, origins = rows.filter(~held).select("text", "label", "origin")
        test = rows.filter(held, pl.col("origin") != Origin.INFERRED)
        with watching(lambda *_: None):
            model = fit_model(texts.to_list(), labels.to_list(), recipe, list(origins), quiet=True)
            found = model.predict(test["text"].to_list(), threshold=threshold)
        answers = answers_table(found, test["label"].to_list(), model.multi_label)
        parts.append(answers.with_columns(test["index"]))
    return pl.concat(parts).sort("index").drop("index")


def assign_folds(examples: pl.DataFrame, folds: int, seed: int) -> pl.Series:
    """The fold in which each row is held out, or null if it is always trained on.

    Copies of a text share a fold, each label is dealt evenly, and row order does not matter.
    """
    keys = match_keys(examples["text"])
    rows = list(zip(keys, map(canonical, examples["label"]), examples["origin"], strict=True))
    distinct = {(key, name) for key, label, _ in rows for name in split_labels(label)}
    texts_of = Counter(name for _, name in distinct)
    # Without its only text an intent could not be answered at all.
    needed = {key for key, name in distinct if texts_of[name] == 1}
    dealt = sorted(
        (label, zlib.crc32(f"{seed} {key}".encode()), key)
        for key, label, origin in rows
        if origin != Origin.INFERRED and key not in needed
    )
    fold_of = {key: n % folds for n, key in enumerate(dict.fromkeys(key for *_, key in dealt))}
    if not any(label != NONE for label, *_ in dealt):
        raise IntentoryError(
            "There is nothing to cross-validate: that takes an intent with two or more examples, "
            "and rows inferred from clusters never count as test data. Give a labelled test file."
        )
    return pl.Series([fold_of.get(key) for key in keys], dtype=pl.Int64)


class _Remembering:
    """Encoding is most of the cost of a fold, and is the same in each."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.name = encoder, getattr(encoder, "name", None)
        self._vectors: dict[str, Floats] = {}

    def encode(self, texts: list[str]) -> Floats:
        if fresh := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(fresh, np.asarray(self._encoder.encode(fresh)), strict=True))
        return np.array([self._vectors[text] for text in texts])
