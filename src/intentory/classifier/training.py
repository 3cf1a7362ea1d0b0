"""Examples to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from intentory.classifier.features import rarity, weigh
from intentory.classifier.learners import Inputs
from intentory.classifier.methods import method_named
from intentory.classifier.model import About, Model
from intentory.encoder import choose_encoder, encode
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.labels import Origin, split_labels
from intentory.text.lexicon import Lexicon
from intentory.text.privacy import mask
from intentory.text.terms import Vocabulary


@dataclass(frozen=True)
class Recipe:
    """Everything about a model that is not its examples."""

    method: str = "hybrid"
    encoder: EncoderChoice = None
    lexicon: Lexicon = field(default_factory=Lexicon)
    seed: int = 0


def fit_model(
    texts: Sequence[str],
    labels: Sequence[str],
    recipe: Recipe,
    origins: Sequence[Origin] | None = None,
) -> Model:
    """`labels` are cells as in a file: `a`, `a|b` or `none`. Origins default to given."""
    method = method_named(recipe.method)
    sets = [split_labels(label) for label in labels]
    intents = sorted({intent for row in sets for intent in row})
    if not intents:
        raise IntentoryError("No example has an intent. Label some, or name some clusters.")
    targets = np.array([[intent in row for intent in intents] for row in sets])
    prepared = recipe.lexicon.prepare(map(mask, texts))
    terms = method.analyzer(prepared, recipe.lexicon)
    vocabulary = Vocabulary.of(terms)
    counts = vocabulary.counts(terms)
    about = About(recipe.method, intents, 0.25, rarity(counts))
    encoder = choose_encoder(recipe.encoder, prepared) if method.uses_vectors else None
    inputs = Inputs(
        weigh(counts, about.term_weights), encode(encoder, prepared) if encoder else None
    )
    return Model(about, recipe.lexicon, vocabulary, encoder, method.learner.fit(inputs, targets))
