"""What ST-UIC reads in a query: parts of speech, key nouns and target words (section 3.1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from intentory.text.parsing.parser import Parser

# Noun, place, organisation, other proper noun and noun phrase, in jieba's tag set.
KEY_NOUN_CLASSES = frozenset({"n", "ns", "nt", "nz", "nl"})


@dataclass(frozen=True)
class ParsedQuery:
    text: str
    words: list[tuple[str, str]]  # each with its part of speech
    objects: list[str]  # of verbs

    @property
    def key_nouns(self) -> list[str]:
        return [word for word, part in self.words if part in KEY_NOUN_CLASSES]

    @property
    def target_words(self) -> list[str]:
        """The objects of verbs, or in a query that has none, the key nouns."""
        return self.objects or self.key_nouns


def read_queries(texts: Sequence[str], parser: Parser) -> Iterator[ParsedQuery]:
    """Segment, tag and parse normalised texts."""
    import rjieba

    tagged = [[pair for pair in rjieba.tag(text) if not pair[0].isspace()] for text in texts]
    objects = parser.objects([word for word, _ in pairs] for pairs in tagged)
    return map(ParsedQuery, texts, tagged, objects)
