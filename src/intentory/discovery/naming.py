"""The terms that set a cluster apart, and a name made of them."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import count

from intentory.text.characters import HAN
from intentory.text.normalize import normalize
from intentory.text.privacy import mask
from intentory.text.tokens import is_stopword, words

TERMS = 10  # shown for a cluster
_PRIVATE = re.compile(r"<email>|<number>|\S*@\S*|(?:https?://|www\.)\S+|[a-z_]*\d{5,}[a-z0-9_]*")
_TOGETHER = 0.25  # of the queries with a name's terms so far, that must have its next term


def public_words(text: str) -> list[str]:
    """The words of a text, without addresses, links and long numbers."""
    return words(_PRIVATE.sub(" ", mask(normalize(mask(text)))))


def telling_terms(documents: Sequence[Sequence[str]], shares: Counter[str]) -> list[str]:
    """The terms that are common in `documents` and rare elsewhere, best first.

    `shares` holds the sum over all clusters of `term_shares`.
    """
    own = term_shares(documents)

    def rank(term: str) -> tuple[float, str]:
        weak = term.isdecimal() or len(term) == 1
        worth = own[term] * (own[term] / shares[term]) ** 0.5
        return -worth * (0.02 if is_stopword(term) else 0.3 if weak else 1), term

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
    chosen, having = terms[:1], [each for each in documents if terms and terms[0] in each]
    for term in terms[1:]:
        both = [each for each in having if term in each]
        if len(chosen) < 3 and len(both) >= _TOGETHER * len(having) and _adds(term, chosen):
            chosen, having = [*chosen, term], both
    chosen.sort(key=lambda term: sum(each.index(term) for each in having))
    spare = [term for term in terms if _adds(term, chosen)]
    if len(chosen) == 1 and spare and len(having) < len(documents) / 2:
        chosen.append(spare.pop(0))  # one term would misdescribe most of the cluster
    name = _joined(chosen) or "no_words"
    yield name
    yield from (f"{name}_{term}" for term in spare[:3])
    yield from (f"{name}_{number}" for number in count(2))


def _adds(term: str, chosen: list[str]) -> bool:
    """Whether the term is more than another form of one already chosen."""
    return not any(term.startswith(each[:5]) or each.startswith(term[:5]) for each in chosen)


def _joined(terms: list[str]) -> str:
    joiner = "" if all(HAN.search(term) for term in terms) else "_"
    name = joiner.join(term.replace("'", "") for term in terms)[:48]
    return "none_" if name == "none" else name  # `none` would mean out of scope
