"""Training a tagger beside the classifier, in one pass of the encoder."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from intentory.classifier.methods import method_named
from intentory.classifier.model import Model
from intentory.classifier.recipe import Recipe
from intentory.encoder import choose_encoder
from intentory.encoder.remembering import Remembering
from intentory.entities.examples import examples_in, marked_by_list
from intentory.entities.training import fit_tagger
from intentory.formats.markup import ENTITIES
from intentory.labels import Origin
from intentory.progress import counted, log
from intentory.text.normalize.batch import match_keys


def has_markup(examples: pl.DataFrame) -> bool:
    return "entities" in examples.columns and bool(examples["entities"].list.len().sum())


def null_unless_marked(examples: pl.DataFrame) -> pl.DataFrame:
    """One source's examples. If none has markup, their entities are unknown, not absent."""
    unknown = pl.lit(None, ENTITIES)
    return examples if has_markup(examples) else examples.with_columns(entities=unknown)


def fit_with_tagger(
    fit: Callable[[Recipe], Model], examples: pl.DataFrame, recipe: Recipe, quiet: bool = False
) -> Model:
    """The model that `fit` gives, with a tagger if the examples have markup."""
    if not has_markup(examples):
        return fit(recipe)
    # Given examples of an intent that never has markup, such as a greeting, have no entities.
    never = pl.col("entities").list.len().sum().over("label") == 0
    none = pl.when(never, pl.col("origin") == Origin.GIVEN).then(pl.lit([], ENTITIES))
    filled = examples.with_columns(pl.coalesce("entities", none))
    marked = examples_in(filled)
    if gazetteer := recipe.lexicon.entities:
        unmarked = examples.filter(filled["entities"].is_null())
        marked += marked_by_list(unmarked, gazetteer, {s.type for e in marked for s in e.spans})
    chosen = encoder = None
    if method_named(recipe.method).uses_vectors:
        chosen = choose_encoder(recipe.encoder, match_keys(examples["text"]))
        encoder = Remembering.of(chosen)
    tagger = fit_tagger(marked, recipe.lists, recipe.lexicon.entities, encoder, recipe.seed)
    if not quiet:
        learned = counted(len(tagger.types), "type")
        how = "" if tagger.layers else ", by spelling and context with no token vectors"
        log.info(f"Learned {learned} of entity from {counted(len(marked), 'example')}{how}.")
    model = fit(replace(recipe, encoder=encoder))
    return replace(model.using(chosen), tagger=tagger)
