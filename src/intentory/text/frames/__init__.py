"""A query as a frame, which says what is wanted, around a subject: "how much is the _".

Stop words and cues, the seeds, belong to frames. Another word does if it is common and predicts
which seeds a query has: "born" comes with "where was", and "dimensions" never comes with a price.
A subject such as "tent" comes with all seeds alike.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats, Sparse, unit_rows
from intentory.text.frames.cues import cues_in, is_cue, spellings
from intentory.text.language import mostly_chinese
from intentory.text.terms import Vocabulary
from intentory.text.tokens import is_stopword, listed_words, written_words

_COMMON, _LEAST = 0.002, 5  # the share of the queries, and their number, that a frame word needs
_DEPENDENT = 0.2  # the dependence on the seeds that a frame word needs, in nats for each seed
_FEWEST_SEEDS = 2  # assumed for each query, so that one stray seed in a log of keywords is little
_COHERENT, _LEAST_NEEDED = 0.22, 0.5  # the usual cosine of two queries that share a word
_LONGEST_NAME = 5  # words
_FEWEST_SUBJECTS = 3
_IN_NAMES = listed_words("in_names")
_SITE = re.compile(
    r"(https?://)?(www\.\S+|[\w.-]+\.(com|net|org|gov|edu|cn|de|fr|uk|io|tv)(/\S*)?)"
)


@dataclass(frozen=True)
class WordUse:
    """How a log uses its words. The words of a cue count as that cue."""

    terms: list[str]
    present: Sparse  # (queries, terms)
    seeds: Bools  # (terms,) stop words and cues
    common: Bools  # (terms,)
    dependence: Floats  # (terms,) on the seeds; about 0 for a subject
    error: Floats  # (terms,) the standard error of that

    @classmethod
    def of(cls, documents: Sequence[Sequence[str]]) -> Self:
        documents = list(map(with_cues, documents))
        vocabulary = Vocabulary.of(documents)
        present = (vocabulary.counts(documents) > 0).astype(np.float32)
        seeds = np.array([is_stopword(term) or is_cue(term) for term in vocabulary.terms], bool)
        common = present.sum(axis=0) >= max(_LEAST, _COMMON * len(documents))
        dependence, error = np.zeros((2, len(seeds)))
        dependence[common], error[common] = _dependence(present, common, seeds & common)
        return cls(vocabulary.terms, present, seeds, common, dependence, error)

    def frame_words(self, vectors: Floats | None = None) -> frozenset[str]:
        """With the queries' `vectors`, a word needs more evidence the more it sets their topic."""
        uses = self.present.sum(axis=0)
        needed = np.full(len(uses), _DEPENDENT)
        if vectors is not None:
            centres = self.present[:, self.common].T @ unit_rows(vectors - vectors.mean(axis=0))
            coherence = ((centres**2).sum(axis=1) / uses[self.common] - 1) / uses[self.common]
            needed[self.common] *= np.maximum(coherence / _COHERENT, _LEAST_NEEDED)
        framing = self.seeds | (self.dependence - self.error > needed)
        # A popular name, such as a new film's, also predicts seeds. Unlike a frame word, it comes
        # with no subject, or always with the same one: the rest of the name.
        candidates = np.flatnonzero(framing & ~self.seeds)
        own, subjects = self.present[:, candidates], self.present[:, ~framing]
        if own.nnz and subjects.nnz:
            accompanied = (subjects.sum(axis=1) > 0) @ own
            by_one = (subjects.T @ own).max(axis=0).toarray()
            framing[candidates] = (2 * accompanied > uses[candidates]) & (2 * by_one < accompanied)
        return frozenset(term for term, chosen in zip(self.terms, framing, strict=True) if chosen)


@dataclass(frozen=True)
class Frames:
    """Takes prepared texts apart."""

    learned: frozenset[str]
    asking: frozenset[str] = frozenset()  # words that ask, though too rare to be learned as frames
    _words: dict[str, list[str]] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def learn(cls, texts: Sequence[str], vectors: Floats | None = None) -> Self:
        documents = list(map(written_words, texts))
        learned = WordUse.of(documents).frame_words(vectors)
        frames = cls(learned, _words=dict(zip(texts, documents, strict=True)))
        return replace(frames, asking=frames._asking_words(documents))

    def terms(self, text: str) -> list[str]:
        """The words and cues of the frame, and their pairs. `^` is the start of the query."""
        terms = (term for term, _ in groupby(with_cues(self._cut(text))))
        marked = [term if self._in_frame(term) else "" for term in terms]
        pairs = [f"{a} {b}" for a, b in pairwise(["^", *marked]) if a and b]
        return [*filter(None, marked), *pairs]

    def subjects(self, text: str) -> list[list[str]]:
        """Each run of words outside the frame."""
        cut = self._cut(text)
        runs = groupby(zip(cut, with_cues(cut), strict=True), lambda pair: self._in_frame(pair[1]))
        return [[word for word, _ in run] for framing, run in runs if not framing]

    def wording(self, documents: Sequence[Sequence[str]]) -> list[list[str]]:
        """The documents without their subjects, and with each cue in one spelling. If that leaves
        next to nothing, as of bare names, they are whole."""
        split = [" ".join(each).split() for each in documents]
        chinese = mostly_chinese(list(map("".join, split)))
        terms = [[term for term, _ in groupby(with_cues(each))] for each in split]
        if 3 * sum(any(map(self._asks, each)) for each in terms) <= len(terms):
            return list(map(list, documents))
        used = spellings(split, chinese)
        return [[used.get(term, term) for term in each if self._in_frame(term)] for each in terms]

    def is_navigational(self, text: str) -> bool:
        """Whether the query is only a name or a site."""
        cut = self._cut(text)
        indefinite = text.partition(" ")[0] in listed_words("indefinite")  # "a thai dessert"
        asks = indefinite or not self.asking.isdisjoint(cut)
        return (self._is_bare(cut) and not asks) or bool(_SITE.fullmatch(text))

    def _is_bare(self, document: Sequence[str]) -> bool:
        terms = [term for term in with_cues(document) if term not in _IN_NAMES]
        return 0 < len(terms) <= _LONGEST_NAME and not any(map(self._in_frame, terms))

    def _asking_words(self, documents: Sequence[Sequence[str]]) -> frozenset[str]:
        """The words that stand in place of a frame, as in "samosa nutrition facts": they come with
        several subjects of other queries, but hardly with a frame, and never alone."""
        bare, framed = set[frozenset[str]](), Counter[str]()
        for document in documents:
            if self._is_bare(document):
                bare.add(frozenset(document) - _IN_NAMES)
            else:
                framed.update(set(document))
        uses = Counter(word for each in bare for word in each)
        own = {w for w, n in uses.items() if 2 * framed[w] < n and frozenset([w]) not in bare}
        pairs = {(w, frozenset(rest)) for each in bare for w in each & own if (rest := each - own)}
        subjects = Counter(word for word, rest in pairs if all(framed[each] for each in rest))
        return frozenset(
            word for word, n in subjects.items() if n >= max(_FEWEST_SUBJECTS, uses[word] / 2)
        )

    def _in_frame(self, term: str) -> bool:
        return term in self.learned or is_stopword(term) or is_cue(term)

    def _asks(self, term: str) -> bool:
        return term in listed_words("question") or (self._in_frame(term) and not is_stopword(term))

    def _cut(self, text: str) -> list[str]:
        return self._words.get(text) or written_words(text)


def with_cues(document: Sequence[str]) -> list[str]:
    return [cue or word for word, cue in zip(document, cues_in(document), strict=True)]


def _dependence(present: Sparse, judged: Bools, seeds: Bools) -> tuple[Floats, Floats]:
    """How far the seeds beside each judged term are from those of any query as long, and the error.

    It is the Poisson deviance, less what chance gives, for each seed expected.
    """
    terms, beside = present[:, np.flatnonzero(judged)], present[:, np.flatnonzero(seeds)]
    lengths = present.sum(axis=1)
    expected = np.outer(terms.T @ lengths / max(lengths.sum(), 1), beside.sum(axis=0))
    seen = (terms.T @ beside).toarray()
    deviance = seen * np.log(np.maximum(seen, 1) / expected) - seen + expected
    chance = np.minimum(0.55, expected * np.log1p(1 / expected)).sum(axis=1)
    total = np.maximum(expected.sum(axis=1), _FEWEST_SEEDS * terms.sum(axis=0))
    return (deviance.sum(axis=1) - chance) / total, np.sqrt(chance) / total
