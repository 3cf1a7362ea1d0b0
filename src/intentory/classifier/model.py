"""A trained classifier: it predicts, saves and loads."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intentory.arrays import Floats
from intentory.classifier.features import weigh
from intentory.classifier.learners import Inputs, Learner
from intentory.classifier.methods import method_named
from intentory.classifier.parts import load_part, save_part
from intentory.encoder import Encoder, OnnxEncoder, encode
from intentory.errors import IntentoryError
from intentory.labels import join_labels
from intentory.storage import Store
from intentory.text.gazetteer import Entity
from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary


@dataclass(frozen=True)
class Prediction:
    text: str
    intents: tuple[str, ...]  # empty when no intent applies
    confidence: float
    best_guess: str  # the top intent, rejected or not
    ranking: tuple[tuple[str, float], ...] = ()  # the likeliest intents, best first
    entities: tuple[Entity, ...] = ()

    @property
    def intent(self) -> str:
        """The intents joined by `|`, or `none`."""
        return join_labels(self.intents)


@dataclass(frozen=True)
class About:
    method: str
    intents: list[str]
    threshold: float
    term_weights: Floats


@dataclass(frozen=True)
class Model:
    about: About
    lexicon: Lexicon
    vocabulary: Vocabulary
    encoder: Encoder | None
    learner: Learner

    @property
    def intents(self) -> list[str]:
        return self.about.intents

    def probabilities(self, texts: Sequence[str]) -> Floats:
        """Shape (texts, intents): how likely each intent is to apply."""
        prepared = self.lexicon.prepare(texts)
        terms = method_named(self.about.method).analyzer(prepared, self.lexicon)
        weighted = weigh(self.vocabulary.counts(terms), self.about.term_weights)
        vectors = encode(self.encoder, prepared) if self.encoder else None
        return np.clip(self.learner.scores(Inputs(weighted, vectors)), 0, 1)

    def predict(self, texts: Sequence[str], *, threshold: float | None = None) -> list[Prediction]:
        threshold = self.about.threshold if threshold is None else threshold
        gazetteer, results = self.lexicon.entities, []
        for text, row in zip(texts, self.probabilities(texts) if texts else [], strict=True):
            ranking = tuple((self.intents[i], float(row[i])) for i in np.argsort(-row)[:10])
            best, confidence = ranking[0]
            intents = (best,) if confidence >= threshold else ()
            entities = tuple(gazetteer.find(text)) if gazetteer else ()
            results.append(Prediction(text, intents, confidence, best, ranking, entities))
        return results

    def save(self, path: str | os.PathLike[str]) -> None:
        with Store(Path(path), "model").new_version() as folder:
            save_part(self.about, folder / "about")
            save_part(self.vocabulary, folder / "vocabulary")
            save_part(self.learner, folder / "learner")
            self.lexicon.save(folder)
            if isinstance(self.encoder, OnnxEncoder):
                self.encoder.save(folder / "encoder")


def load(path: str | os.PathLike[str], *, encoder: Encoder | None = None) -> Model:
    """Open a saved model. One that was trained with an encoder object needs it again."""
    folder = Store(Path(path), "model").current()
    about = load_part(About, folder / "about")
    method = method_named(about.method)
    if (folder / "encoder").is_dir():
        encoder = OnnxEncoder(folder / "encoder")
    elif method.uses_vectors and encoder is None:
        raise IntentoryError(
            f"The model at {path} was trained with an encoder object, which cannot be saved. "
            "Pass it again: intentory.load(path, encoder=...)."
        )
    vocabulary = load_part(Vocabulary, folder / "vocabulary")
    learner = load_part(method.learner, folder / "learner")
    return Model(about, Lexicon.load(folder), vocabulary, encoder, learner)
