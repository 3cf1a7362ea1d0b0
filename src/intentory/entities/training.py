"""Examples with markup to a tagger."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from intentory.arrays import Bools, Floats, Ints
from intentory.encoder.remembering import Remembering
from intentory.entities.descent import TrainingSet, descend
from intentory.entities.examples import Example
from intentory.entities.features import ABSENT, LETTERS, hashed_features, token_vectors
from intentory.entities.lists import Lists
from intentory.entities.neighbours import separable_values
from intentory.entities.settings import settings_for
from intentory.entities.tagger import Label, Tagger, find_listed
from intentory.entities.tokens import Tokens
from intentory.entities.variants import variants
from intentory.formats.entity_lists import EntityLists
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import written
from intentory.text.redaction import Corpus, private_spans
from intentory.threads import one_blas_thread

_MOST_TOKENS = 150_000  # to learn from; their vectors take a few hundred MB
# The fewer marked spans a label has, the more overconfident the network is on unseen names.
_SPANS, _TEMPERATURES = (4, 25, 500), (2.5, 1.75, 1.1)


def fit_tagger(
    examples: Sequence[Example],
    given: EntityLists,
    gazetteer: Gazetteer | None,
    encoder: Remembering | None,
    seed: int,
) -> Tagger:
    """Whatever an example leaves unmarked is taken to be no entity."""
    rng, settings = np.random.default_rng(seed), settings_for(len(examples))
    examples = sorted(examples, key=lambda each: (each.text, each.intents))
    lists = Lists.fit(given, [each.text for each in examples], [each.spans for each in examples])
    separable = separable_values(examples)
    spans = sum(len(each.spans) for each in examples)
    examples = _sample([*examples, *variants(examples, _names(given, gazetteer), seed)], rng)
    tokens = Tokens.of([each.text for each in examples])
    labels, tags = _tags(tokens, examples)
    intents = sorted({intent for each in examples for intent in each.intents})
    applies = np.array([[name in each.intents for name in intents] for each in examples], bool)

    hashes = hashed_features(tokens, find_listed(tokens.texts, lists, gazetteer))
    hashes[_private(tokens, examples), LETTERS] = ABSENT
    keys = np.unique(hashes[hashes != ABSENT])
    features = np.where(hashes == ABSENT, ABSENT, keys.searchsorted(hashes))

    depth = None if encoder is None else encoder.depth
    # The last layer serves the sentence; those a little below it know more of each word.
    layers = [] if depth is None else sorted({depth // 6, depth // 2})
    vectors = token_vectors(tokens, encoder, layers, np.float16)
    mean, scale = _standardise(vectors, settings.vector_scale)

    data = TrainingSet(features, vectors, applies[tokens.rows], tokens.first, tags)
    with one_blas_thread:
        network = descend(data, len(keys), 2 * len(labels) + 1, settings, rng)
    temperature = float(np.interp(np.log(spans / len(labels)), np.log(_SPANS), _TEMPERATURES))
    network = network.for_raw_vectors(mean, scale).softened(temperature)
    return Tagger(labels, intents, layers, keys, network, lists, separable)


def _names(given: EntityLists, gazetteer: Gazetteer | None) -> dict[str, list[str]]:
    names = {kind: list(each) for kind, each in given.lookups.items()}
    for key, kind in sorted(gazetteer.types.items()) if gazetteer else ():
        names.setdefault(kind, []).append(written(key))
    return names


def _sample(examples: Sequence[Example], rng: np.random.Generator) -> list[Example]:
    """All the examples, or as many as fit: one of each intent and set of types in turn."""
    sizes = np.bincount(Tokens.of([each.text for each in examples]).rows, minlength=len(examples))
    seen, turns = Counter[object](), np.empty(len(examples), int)
    for row in rng.permutation(len(examples)):
        kind = examples[row].intents, frozenset(span.type for span in examples[row].spans)
        seen[kind] += 1
        turns[row] = seen[kind]
    order = np.argsort(turns, kind="stable")
    return [examples[row] for row in order[sizes[order].cumsum() <= _MOST_TOKENS]]


def _tags(tokens: Tokens, examples: list[Example]) -> tuple[list[Label], Ints]:
    """The labels, and each token's tag. Markup that cuts a word takes all of it."""
    marked: dict[tuple[int, int, int], Label] = {}
    for row, example in enumerate(examples):
        for start, end, kind, _, role, group in example.spans:
            marked.setdefault((row, start, end), []).append((kind, role, group))
    numbers, tags = dict[object, int](), np.zeros(len(tokens), int)
    labels: list[Label] = []
    for at, label in zip(tokens.touched(list(marked)), marked.values(), strict=True):
        if (number := numbers.setdefault(frozenset(label), len(labels))) == len(labels):
            labels.append(label)
        tags[at] = 2 * number + 2
        tags[at][:1] -= 1
    return labels, tags


def _private(tokens: Tokens, examples: list[Example]) -> Bools:
    """The tokens of unmarked private details, and their neighbours, whose pairs show them."""
    corpus = Corpus.of(each.text for each in examples)
    spans = [
        (row, start, end)
        for row, (text, _, marked) in enumerate(examples)
        for start, end, _ in private_spans(text, [span[:2] for span in marked], corpus)
    ]
    private = np.zeros(len(tokens), bool)
    for at in tokens.touched(spans):
        private[max(at.start - 1, 0) : at.stop + 1] = True
    return private


def _standardise(vectors: Floats, deviation: float) -> tuple[Floats, Floats]:
    """Changes the vectors in place. Gives the mean that they lost and the factor after that."""
    sample = vectors[:: len(vectors) // 10_000 + 1].astype(np.float32)
    mean, scale = sample.mean(axis=0), deviation / (sample.std(axis=0) + 0.01)
    for part in np.array_split(vectors, len(vectors) // 1_000 + 1):
        part[:] = (part - mean) * scale
    return mean, scale
