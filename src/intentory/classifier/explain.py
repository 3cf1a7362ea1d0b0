"""Why a text got its answer: the nearest examples, or else the words that counted most."""

import re
from dataclasses import dataclass

import numpy as np

from intentory.classifier.examples import Examples
from intentory.classifier.learners.blend import Blend
from intentory.classifier.scorer import Scorer
from intentory.labels import join_labels
from intentory.text.normalize.batch import match_keys
from intentory.text.tokens import words

_SHOWN = 3
_MOST_WORDS = 40
_STEP = 256


@dataclass(frozen=True)
class Neighbour:
    text: str
    label: str
    similarity: float


@dataclass(frozen=True)
class Explanation:
    exact: str | None = None  # the label of the example that the text equals
    examples: tuple[Neighbour, ...] = ()  # of a model with an encoder, nearest first
    words: tuple[tuple[str, float], ...] = ()  # of other models: the score lost without each

    def __str__(self) -> str:
        if self.exact is not None:
            return f"equals an example of {self.exact}"
        if self.examples:
            shown = (f'"{e.text}" ({e.label}, {e.similarity:.2f})' for e in self.examples)
            return " ".join(f"nearest: {'; '.join(shown)}".split())
        shown = (f"{word} ({loss:+.2f})" for word, loss in self.words)
        return f"words: {', '.join(shown)}" if self.words else "no word counted"


def explain(texts: list[str], scorer: Scorer, examples: Examples) -> list[Explanation]:
    prepared, found = scorer.lexicon.prepare(texts, masked=True), []
    for start in range(0, len(texts), _STEP):
        step = prepared[start : start + _STEP]
        if isinstance(scorer.learner, Blend):
            found += _by_examples(step, scorer, scorer.learner, examples)
        else:
            found += _by_words(step, scorer)
    for row, intents in examples.matches(texts, match_keys(texts)).items():
        found[row] = Explanation(join_labels(intents), found[row].examples, found[row].words)
    return found


def _by_examples(
    texts: list[str], scorer: Scorer, blend: Blend, examples: Examples
) -> list[Explanation]:
    rows = blend.meaning.rows[blend.meaning.rows < len(examples)]  # the rest are extras
    vectors = np.asarray(scorer.inputs(texts).vectors)
    similarities = vectors @ blend.meaning.landmarks[: len(rows)].T
    return [
        Explanation(
            examples=tuple(
                Neighbour(examples.texts[rows[i]], examples.labels[rows[i]], float(near[i]))
                for i in np.argsort(-near)[:_SHOWN]
            )
        )
        for near in similarities
    ]


def _by_words(texts: list[str], scorer: Scorer) -> list[Explanation]:
    """Score each text again without each of its words, which works whatever the features are."""
    distinct = [list(dict.fromkeys(words(text)))[:_MOST_WORDS] for text in texts]
    variants = [
        variant
        for text, each in zip(texts, distinct, strict=True)
        for variant in [text, *(_without(word, text) for word in each)]
    ]
    blocks = np.split(scorer.scores(variants), np.cumsum([1 + len(each) for each in distinct])[:-1])
    found = []
    for each, scores in zip(distinct, blocks, strict=True):
        top = scores[:, scores[0].argmax()]
        losses = sorted(zip(each, (top[0] - top[1:]).tolist(), strict=True), key=lambda p: -p[1])
        found.append(Explanation(words=tuple(pair for pair in losses[:_SHOWN] if pair[1] >= 0.005)))
    return found


def _without(word: str, text: str) -> str:
    pattern = rf"(?a)\b{re.escape(word)}\b" if word.isascii() else re.escape(word)
    return " ".join(re.sub(pattern, " ", text).split())
