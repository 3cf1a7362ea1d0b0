"""The terms that set a cluster apart, and a name made of them."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import count, pairwise

from intentory.text.characters import HAN
from intentory.text.normalize import normalize
from intentory.text.privacy import mask
from intentory.text.tokens import is_stopword, words

TERMS = 10  # shown for a cluster
_PRIVATE = re.compile(
    r"<email>|<number>|@[a-z0-9_.]+|https?://[!-~]+|\b[a-z_]*\d{4,}[a-z]\w*|\d{5,}"
)
_ADDRESS_PARTS = re.compile(r"www\.|\.(?:com|net|org|cn)(?![a-z])")
_MIXED = 0.2  # of the queries have a top term, or the name says that they are mixed
_TOGETHER = 0.25  # of the queries with a name's terms so far, that must have its next term


def public_words(text: str, plain: Callable[[str], str] = str) -> list[str]:
    """The words of a text, without addresses, links and long numbers."""
    public = _PRIVATE.sub(" ", mask(normalize(mask(text))))
    return words(plain(_ADDRESS_PARTS.sub(" ", public)).lower())


def rejoined(documents: list[list[str]]) -> list[list[str]]:
    """The documents, with Chinese words that nearly always stand together made one. The segmenter
    cuts the names that it does not know."""
    if all(word.isascii() for document in documents for word in document):
        return documents
    uses = Counter(word for document in documents for word in document)
    pairs = Counter(pair for document in documents for pair in pairwise(document))
    bound = {
        (a, b)
        for (a, b), times in pairs.items()
        if times >= max(2, 0.8 * max(uses[a], uses[b]))
        and all(HAN.search(word) and not is_stopword(word) for word in (a, b))
    }
    joined = []
    for document in documents:
        merged = document[:1]
        for a, b in pairwise(document):
            merged.append(merged.pop() + b if (a, b) in bound else b)
        joined.append(merged)
    return joined


def telling_terms(documents: Sequence[Sequence[str]], shares: Counter[str]) -> list[str]:
    """The terms that are common in `documents` and rare elsewhere, best first.

    `shares` holds the sum over all clusters of `term_shares`.
    """
    own = term_shares(documents)

    def rank(term: str) -> tuple[float, str]:
        gain = own[term] * (own[term] / shares[term]) ** 0.5
        return -gain * (0.02 if is_stopword(term) else 0.1 if _is_slight(term) else 1), term

    terms = sorted(own, key=rank)[:TERMS]
    # A word of one query may be a person's name, and says nothing about the rest.
    shared = [term for term in terms if own[term] * len(documents) > 1.5]
    return [term for term in shared if not is_stopword(term)] or shared or terms[:3]


def term_shares(documents: Sequence[Sequence[str]]) -> Counter[str]:
    """The share of the documents that has each term."""
    counts = Counter(term for document in documents for term in set(document))
    return Counter({term: times / len(documents) for term, times in counts.items()})


def suggest_name(
    terms: list[str], documents: Sequence[Sequence[str]], taken: Container[str]
) -> str:
    """Up to three top terms that occur together, in the order in which people write them."""
    return next(name for name in _names(terms, documents) if name not in taken)


def _names(terms: list[str], documents: Sequence[Sequence[str]]) -> Iterator[str]:
    spoken_for = sum(not set(terms[:3]).isdisjoint(each) for each in documents)
    prefix = "mixed_" if 0 < spoken_for < _MIXED * len(documents) else ""
    terms = terms[:1] + [term for term in terms[1:] if not _is_slight(term)]
    chosen, having = terms[:1], [each for each in documents if terms and terms[0] in each]
    for term in terms[1:]:
        enough = _TOGETHER * max(len(having), len(documents) / 2)
        both = [each for each in having if term in each]
        if len(chosen) < 3 and len(both) >= enough and _adds(term, chosen):
            chosen, having = [*chosen, term], both
    chosen.sort(key=lambda term: sum(each.index(term) for each in having))
    spare = [term for term in terms if _adds(term, chosen)]
    if len(chosen) == 1 and spare and len(having) < len(documents) / 2:
        chosen.append(spare.pop(0))  # one term would misdescribe most of the cluster
    name = prefix + _joined(chosen, documents) or "no_words"
    yield name
    yield from (f"{name}_{term}" for term in spare[:3])
    yield from (f"{name}_{number}" for number in count(2))


def _adds(term: str, chosen: list[str]) -> bool:
    """Whether the term is more than another form of one already chosen."""
    return not any(term.startswith(each[:5]) or each.startswith(term[:5]) for each in chosen)


def _is_slight(term: str) -> bool:
    return term.isdecimal() or len(term) == 1


def _joined(terms: list[str], documents: Sequence[Sequence[str]]) -> str:
    """Chinese terms are written as one only if people write them so."""
    name = "".join(terms[:1])
    for pair in pairwise(terms):
        glued = all(map(HAN.search, pair)) and any(pair in pairwise(each) for each in documents)
        name += pair[1] if glued else f"_{pair[1]}"
    name = name.replace("'", "")[:48]
    return "none_" if name == "none" else name  # `none` would mean out of scope
