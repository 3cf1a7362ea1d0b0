"""The words of a cluster that may be shown, and those that set it apart."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from intentory.languages import INSTALLED
from intentory.text.characters import HAN
from intentory.text.language import is_foreign
from intentory.text.lexicon import Lexicon
from intentory.text.normalize import normalize
from intentory.text.redaction import PLACEHOLDER, Corpus, redact
from intentory.text.tokens import is_stopword, listed_words, written_words

Documents = Sequence[Sequence[str]]  # the words of each of a cluster's queries

TERMS = 10  # shown for a cluster
_NO_TERM = re.compile(r"https?://[!-~]+|\d{5,}")
_ADDRESS_PARTS = re.compile(r"www\.|\.(?:com|org|cn)(?![a-z])|(?<=\w{4})\.net(?![a-z])")
_PHRASES = {tuple(each.split()) for each in INSTALLED.words("naming", "phrases")}
_NEGATION = re.compile(INSTALLED.pattern("naming", "negated_verb"))
_ELISION = re.compile("^" + INSTALLED.pattern("naming", "elision"))


@lru_cache(2**15)  # a query is read for the terms, and again for the examples
def public_words(text: str, corpus: Corpus | None) -> tuple[str, ...]:
    """The words of a text, without private details, links and long numbers."""
    public = _NO_TERM.sub(" ", normalize(PLACEHOLDER.sub(" ", redact(text, corpus=corpus))))
    return tuple(written_words(_NEGATION.sub("not", _ADDRESS_PARTS.sub(" ", public))))


def documents_of(texts: Sequence[str], lexicon: Lexicon) -> list[list[str]]:
    """The public words of each request, without listed entities and foreign stop words."""
    if lexicon.requests is not None:
        texts = lexicon.requests.extract_all(texts)
    if lexicon.entities:
        texts = list(map(lexicon.entities.remove, texts))
    documents = [list(public_words(text, lexicon.corpus)) for text in texts]
    some = documents[:: len(documents) // 20 + 1]
    if 5 * sum(is_foreign(" ".join(each)) for each in some) > len(some):
        foreign = listed_words("ambiguous_stop")
        documents = [
            [bare for word in each if (bare := _ELISION.sub("", word)) not in foreign]
            for each in documents
        ]
    return _rejoined(documents)


def distinctive_terms(documents: Documents, shares: Counter[str]) -> list[str]:
    """The terms that are common in `documents` and rare elsewhere, best first.

    `shares` holds the sum over all clusters of `term_shares`.
    """
    own = term_shares(documents)

    def rank(term: str) -> tuple[float, str]:
        gain = own[term] * (own[term] / shares[term]) ** 0.5
        return -gain * (
            0.02 if is_stopword(term) else 0.1 if is_number_or_letter(term) else 1
        ), term

    terms = sorted(own, key=rank)[:TERMS]
    # A word of one query may be a person's name, and says nothing about the rest.
    shared = [term for term in terms if own[term] * len(documents) > 1.5]
    return [term for term in shared if not is_stopword(term)] or shared or terms[:3]


def term_shares(documents: Documents) -> Counter[str]:
    """The share of the documents that has each term."""
    counts = Counter(term for document in documents for term in set(document))
    return Counter({term: times / len(documents) for term, times in counts.items()})


def total_shares(clusters: Sequence[Documents]) -> Counter[str]:
    shares = Counter[str]()
    for documents in clusters:
        shares.update(term_shares(documents))
    return shares


def is_number_or_letter(term: str) -> bool:
    return term.isdecimal() or (len(term) == 1 and term.isascii())


def _rejoined(documents: list[list[str]]) -> list[list[str]]:
    """The documents, with each phrase made one word, and likewise Chinese words that nearly always
    stand together. The segmenter cuts the names that it does not know."""
    uses = Counter(word for document in documents for word in document)
    pairs = Counter(pair for document in documents for pair in pairwise(document))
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
