"""A trained tagger: texts and their intents to entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, groupby

from intentory.arrays import Floats, Ints
from intentory.encoder.remembering import Remembering
from intentory.entities.crf import Posterior
from intentory.entities.features import hashed_features, token_vectors
from intentory.entities.lists import Lists
from intentory.entities.merging import merged
from intentory.entities.neighbours import values_in
from intentory.entities.network import Inputs, Network, sparse_rows
from intentory.entities.numbers import number_in, with_numbers
from intentory.entities.tokens import Tokens
from intentory.languages import INSTALLED, Languages
from intentory.storage.parts import schema
from intentory.text.lookup.gazetteer import Entity, Gazetteer
from intentory.text.normalize import MAX_CHARACTERS
from intentory.threads import one_blas_thread

_LEAST_CONFIDENCE = 0.35
_BATCH = 25_000  # characters

Label = list[tuple[str, str | None, str | None]]  # type, role and group; several may share a span


@dataclass(frozen=True)
class EncodedTokens:
    """The part of tagging that needs no intent, and so comes before classifying."""

    tokens: Tokens
    vectors: Floats


@dataclass(frozen=True)
class Tagger:
    SCHEMA = schema("labels", "intents", "layers", "keys", "network", "lists", "separable")

    labels: list[Label]
    intents: list[str]  # those that its examples have
    layers: list[int]  # of the encoder, counted from the last; empty without one
    keys: Ints  # the hashes of the known features, sorted
    network: Network
    lists: Lists
    separable: dict[str, list[int]] = field(default_factory=dict)  # see `separable_values`

    @property
    def types(self) -> list[str]:
        return sorted({kind for label in self.labels for kind, _, _ in label})

    def read(self, texts: Sequence[str], encoder: Remembering | None) -> EncodedTokens:
        tokens = Tokens.of(texts)
        return EncodedTokens(tokens, token_vectors(tokens, encoder, self.layers))

    def find(
        self,
        encoded: EncodedTokens,
        probabilities: Floats,
        intents: list[str],
        gazetteer: Gazetteer | None,
        languages: Languages = INSTALLED,
    ) -> list[tuple[Entity, ...]]:
        """Each text's learned and listed entities. `probabilities` is (texts, intents)."""
        probabilities = probabilities[:, list(map(intents.index, self.intents))]
        listed = find_listed(encoded.tokens.texts, self.lists, gazetteer)
        found = self._learned(encoded, probabilities, listed, languages)
        for row, matches in enumerate(listed):
            if matches:
                valued = [replace(e, value=self.lists.canonical(e.value, e.type)) for e in matches]
                found[row] = merged(found[row], valued)
        texts = encoded.tokens.texts
        return [tuple(with_numbers(*each, languages)) for each in zip(texts, found, strict=True)]

    @cached_property
    def _separable(self) -> dict[str, frozenset[int]]:
        return {kind: frozenset(hashes) for kind, hashes in self.separable.items()}

    def _learned(
        self,
        encoded: EncodedTokens,
        probabilities: Floats,
        listed: list[list[Entity]],
        languages: Languages,
    ) -> list[list[Entity]]:
        tokens = encoded.tokens
        found: list[list[Entity]] = [[] for _ in tokens.texts]
        if not len(tokens):
            return found
        hashes = hashed_features(tokens, listed)
        columns = self.keys.searchsorted(hashes).clip(max=len(self.keys) - 1)
        features = sparse_rows(columns, self.keys[columns] == hashes, len(self.keys))
        inputs = Inputs(features, encoded.vectors, probabilities[tokens.rows], tokens.first)
        with one_blas_thread:
            scores, _ = self.network.run(inputs)
            posterior = Posterior.of(scores, self.network.transitions, tokens.first)
        first, last, labels, confidence = posterior.spans(_LEAST_CONFIDENCE)
        kept = tokens.rows[first], tokens.starts[first], tokens.ends[last], labels, confidence
        for row, start, end, label, chance in zip(*(each.tolist() for each in kept), strict=True):
            written = tokens.texts[row][start:end]
            for kind, role, group in self.labels[label]:
                spans = [(0, len(written))]
                if kind in self.separable and number_in(written, languages) is None:
                    spans = values_in(written, self._separable[kind])
                for a, b in spans:
                    value = self.lists.canonical(written[a:b], kind)
                    found[row].append(
                        Entity(start + a, start + b, value, kind, chance, role, group)
                    )
        return found


def find_listed(texts: list[str], lists: Lists, gazetteer: Gazetteer | None) -> list[list[Entity]]:
    if not (lists.lookups or lists.regexes or gazetteer):
        return [[]] * len(texts)
    return [lists.find(text) + (gazetteer.find(text) if gazetteer else []) for text in texts]


def in_batches(texts: list[str]) -> Iterator[list[str]]:
    """Memory goes by tokens, so long texts are tagged a few at a time."""
    sizes = accumulate(min(len(text), MAX_CHARACTERS) + 1 for text in texts)
    for _, batch in groupby(zip(sizes, texts, strict=True), lambda each: each[0] // _BATCH):
        yield [text for _, text in batch]
