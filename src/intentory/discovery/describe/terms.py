"""The words of a cluster that may be shown, and those that set it apart."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from intentory.languages import INSTALLED
from intentory.text.characters import HAN
from intentory.text.language import is_foreign
from intentory.text.lexicon import Lexicon
from intentory.text.normalize import normalize
from intentory.text.parts.asking import prose
from intentory.text.redaction import PLACEHOLDER, Corpus, redact
from intentory.text.tokens import is_stopword, listed_words, written_words

Documents = Sequence[Sequence[str]]  # the words of each of a cluster's queries

TERMS = 10  # shown for a cluster
_NO_TERM = re.compile(r"https?://[!-~]+|</?[a-z][^<>]{0,80}>|\d{5,}")
_ADDRESS_PARTS = re.compile(r"www\.|\.(?:com|org|cn)(?![a-z])|(?<=\w{4})\.net(?![a-z])")
_PHRASES = {tuple(each.split()) for each in INSTALLED.words("naming", "phrases")}
_NEGATION = re.compile(INSTALLED.pattern("naming", "negated_verb"))
_ELISION = re.compile("^" + INSTALLED.pattern("naming", "elision"))


def public_words(text: str, corpus: Corpus | None) -> list[str]:
    """The words of a text, without private details, links, markup and long numbers."""
    public = _NO_TERM.sub(" ", normalize(PLACEHOLDER.sub(" ", redact(text, corpus=corpus))))
    return written_words(_NEGATION.sub("not", _ADDRESS_PARTS.sub(" ", public)))


def documents_of(texts: Sequence[str], lexicon: Lexicon) -> list[list[str]]:
    """The public words of each request, without code, listed entities and foreign stop words."""
    if lexicon.requests is not None:
        texts = lexicon.requests.extract_all(texts)
    if lexicon.entities:
        texts = list(map(lexicon.entities.remove, texts))
    documents = [public_words(prose(text), lexicon.corpus) for text in texts]
    some = documents[:: len(documents) // 20 + 1]
    if 5 * sum(is_foreign(" ".join(each)) for each in some) > len(some):
        foreign = listed_words("ambiguous_stop")
        documents = [
            [bare for word in each if (bare := _ELISION.sub("", word)) not in foreign]
            for each in documents
        ]
    return _rejoined(documents)


def distinctive_terms(clusters: Sequence[Documents]) -> list[list[str]]:
    """For each cluster, the terms that are common in it and rare in the others, best first."""
    shares, total = list(map(term_shares, clusters)), Counter[str]()
    for own in shares:
        total.update(own)
    found = []
    for documents, own in zip(clusters, shares, strict=True):
        gains = {term: _worth(term) * own[term] ** 1.5 / total[term] ** 0.5 for term in sorted(own)}
        terms = sorted(gains, key=gains.__getitem__, reverse=True)[:TERMS]
        # A word of one query may be a person's name, and says nothing about the rest.
        shared = [term for term in terms if own[term] * len(documents) > 1.5]
        found.append([term for term in shared if not is_stopword(term)] or shared or terms[:3])
    return found


def term_shares(documents: Documents) -> dict[str, float]:
    """The share of the documents that has each term."""
    counts = Counter(chain.from_iterable(map(set, documents)))
    return {term: times / len(documents) for term, times in counts.items()}


def is_number_or_letter(term: str) -> bool:
    return term.isdecimal() or (len(term) == 1 and term.isascii())


def _worth(term: str) -> float:
    return 0.02 if is_stopword(term) else 0.1 if is_number_or_letter(term) else 1


def _rejoined(documents: list[list[str]]) -> list[list[str]]:
    """The documents, with each phrase made one word, and likewise Chinese words that nearly always
    stand together. The segmenter cuts the names that it does not know."""
    uses = Counter(chain.from_iterable(documents))
    pairs = Counter(chain.from_iterable(map(pairwise, documents)))
    bound = _PHRASES | {
        (a, b)
        for (a, b), times in pairs.items()
        if times >= max(2, 0.8 * max(uses[a], uses[b]))
        and all(HAN.search(word) and not is_stopword(word) for word in (a, b))
    }
    joined = []
    for document in documents:
        merged = document[:1]
        for a, b in pairwise(document):
            merged.append(merged.pop() + " " * b.isascii() + b if (a, b) in bound else b)
        joined.append(merged)
    return joined
