"""The patterns by which passages express a graph's relations (the paper's section 4.1)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from intentory.formats.graphs import Graph
from intentory.knowledge.mentions import GraphIndex, Mention
from intentory.languages import INSTALLED
from intentory.progress import track
from intentory.text.lookup.names import name_key

_RELATIVE_PRECISION = 0.75  # of the mean precision of a relation's patterns, that one must reach
_SECOND_RELATION = 0.65  # how often a relation must hold that is not the entity's usual one
_CLAUSE = re.compile(r"[,;:()\n，、；：（）。！？!?]|(?<!\b[A-Z])\.(?:\s|$)")
_SENTENCE = re.compile(r"[\n。！？]|(?<!\b[A-Z])[.!?](?:\s|$)")
_WORD = r"(?:[\u3400-\u9fff]{1,2}|[^\s\u3400-\u9fff]+)"
_AND = INSTALLED.pattern("naming", "conjunction")
_BEFORE = re.compile(rf"(?:(?<![^\s\u3400-\u9fff]){_WORD}\s*){{0,3}}\W*$")
_AFTER = [re.compile(rf"(?:\s*(?!{_AND}){_WORD}){{0,{words}}}") for words in (1, 3)]
_LISTING = re.compile(rf"^\W*{_AND}?\s*")
_REACH = 60  # characters that a few words may take
_LONGEST_SENTENCE = 200


@dataclass
class Pattern:
    """The words around one entity, as in "film directed by _"."""

    role: str
    words: str  # a name key, with `_` for the entity
    example: str
    seen: int = 0
    holds: Counter[str] = field(default_factory=Counter)  # how often each relation did
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evidence:
    patterns: list[Pattern]  # those that express no relation too
    sentences: list[tuple[str, list[Pattern]]]  # those with several patterns


def mine_passages(graph: Graph, passages: pl.DataFrame) -> Evidence:
    index, rows = GraphIndex(graph), passages.rows()
    patterns: dict[tuple[str, str], Pattern] = {}
    sentences = []
    for title, text in track(rows, "Reading passages"):
        for start, end, mentions in _sentences(text, index.mentions(title, text)):
            inside = []
            for mention, before, after in _windows(text, start, end, mentions):
                key = mention.role, f"{name_key(before)} _ {name_key(after)}".strip()
                example = before + text[mention.start : mention.end] + after
                pattern = patterns.setdefault(key, Pattern(*key, example))
                if mention.relations and not pattern.holds:
                    pattern.example = example
                pattern.seen += 1
                pattern.holds.update(mention.relations)
                inside.append(pattern)
            if any(m.relations for m in mentions) and end - start <= _LONGEST_SENTENCE:
                sentences.append((text[start:end].strip(), inside))
    _label(list(patterns.values()))
    return Evidence(list(patterns.values()), sentences)


def _label(patterns: list[Pattern]) -> None:
    """A pattern expresses each relation that usually holds where it stands.

    So "written and directed by _" gets two labels, and "produced by _" none, although some
    producers also direct. Graphs have gaps, so "usually" is measured for each relation.
    """
    hits, rates = Counter[str](), defaultdict[str, float](float)
    for pattern in patterns:
        for relation, count in pattern.holds.items():
            hits[relation] += count
            rates[relation] += count * count / (pattern.seen + 1)
    for pattern in patterns:
        shares = {name: count / (pattern.seen + 1) for name, count in pattern.holds.items()}
        pattern.labels = tuple(
            relation
            for relation, share in sorted(shares.items())
            if share >= _RELATIVE_PRECISION * rates[relation] / hits[relation]
            and (relation == pattern.role or share >= _SECOND_RELATION)
        )


def _sentences(text: str, mentions: list[Mention]) -> Iterator[tuple[int, int, list[Mention]]]:
    """Start, end and mentions. A full stop inside a name ends nothing."""
    start, at, inside = 0, 0, list[Mention]()
    for mention in mentions:
        if stops := list(_SENTENCE.finditer(text, at, mention.start + 1)):
            yield start, stops[0].start(), inside
            start, inside = stops[-1].end(), []
        inside.append(mention)
        at = mention.end
    if inside:
        stop = _SENTENCE.search(text, at)
        yield start, stop.start() if stop else len(text), inside


def _windows(
    text: str, start: int, end: int, mentions: list[Mention]
) -> Iterator[tuple[Mention, str, str]]:
    """Each mention with a few words of its clause on both sides, short of the next mention."""
    for i, mention in enumerate(mentions):
        left = max(mentions[i - 1].end if i else start, mention.start - _REACH)
        right = mentions[i + 1].start if i + 1 < len(mentions) else end
        clause = _CLAUSE.split(text[left : mention.start])[-1]
        before = _LISTING.sub("", found[0] if (found := _BEFORE.search(clause)) else "")
        # After "directed by _" comes the next relation; after a leading name comes its own.
        rest = _CLAUSE.split(text[mention.end : right][:_REACH])[0]
        leads = not before and not i
        after = found[0] if (found := _AFTER[leads].match(rest)) else ""
        if name_key(before + after):
            yield mention, before, after
