"""The verb `bootstrap`: examples for a graph's relations, with nothing labelled by a person."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

import numpy as np
import polars as pl

from intentory.classifier.learners.boost import Boost
from intentory.errors import IntentoryError
from intentory.formats.entities import entities_of
from intentory.formats.graphs import Graph, read_graph
from intentory.formats.logs import read_log
from intentory.formats.markup import entities_column
from intentory.formats.options import ReadOptions
from intentory.formats.passages import read_passages
from intentory.formats.roles import roles_in
from intentory.formats.sources import Source, Sources, each_source, source_name
from intentory.knowledge.catch_all import catch_alls
from intentory.knowledge.entities import gazetteer_of
from intentory.knowledge.marking import marked
from intentory.knowledge.patterns import Evidence, mine_passages
from intentory.knowledge.queries import QueryLabeller
from intentory.knowledge.weighing import SAMPLE, weigh
from intentory.labels import join_labels
from intentory.progress import log as notes
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import name_key
from intentory.text.privacy import mask
from intentory.text.redaction import private_spans
from intentory.text.spans import replaced
from intentory.text.terms import Vocabulary, ngrams

# The most examples of each kind for one relation: few enough for a person to read.
_PATTERNS, _SENTENCES, _QUERIES = 40, 20, 1000
_ALIKE = 5  # queries that differ only in their entities
_ROUNDS, _SURE = 100, 2.0  # of the model that refines the labels, and the sum that adds one

Example = tuple[str, tuple[str, ...]]  # text and relations


@dataclass(frozen=True)
class Bootstrapped:
    examples: pl.DataFrame  # text, label, found_in (`passages` or `log`) and entities
    evidence: pl.DataFrame  # relation, triples, mentions, patterns, queries

    @property
    def unsupported(self) -> list[str]:
        """The relations that got no example."""
        return self.evidence.filter(patterns=0, queries=0)["relation"].to_list()


def bootstrap(
    graph: Source,
    passages: Source,
    *,
    log: "Sources | None" = None,
    options: ReadOptions | None = None,
) -> Bootstrapped:
    """Mine examples of each relation from passages that mention related entities, and a log."""
    options = options or ReadOptions()
    beside = options.beside_log(main=log is None)
    facts, queries = read_graph(graph, beside), _queries(log, options)
    evidence = mine_passages(facts, read_passages(passages, beside))
    names = facts.names.join(roles_in(facts), on="node").rename({"role": "type"})
    roles = Gazetteer(weigh(names, queries)[0])

    ranked = sorted(evidence.patterns, key=lambda pattern: -pattern.holds.total())
    patterns = _capped(((p.example, p.labels) for p in ranked), _PATTERNS, roles)
    sentences = _refined(_capped(_sentences(evidence), _SENTENCES, roles), patterns, roles)
    labeller = QueryLabeller(facts, roles, evidence.patterns)
    labelled = {mask(text): labeller.labels(text) for text in queries}
    # A catch-all is no evidence: "films from France" names a tag, but asks about countries.
    vague = catch_alls(names)
    sure = ((text, labels) for text, labels in labelled.items() if not vague.issuperset(labels))
    mined = _capped(sure, _QUERIES, roles, _ALIKE)
    mined = [(text, labels) for text, labels in mined if not _is_private(text, roles)]
    if not (rows := patterns + sentences + mined):
        raise IntentoryError(
            f"No passage in {source_name(passages)} mentions two entities that "
            f"{source_name(graph)} relates, so there are no examples. The graph's names or labels "
            "must be spelt as in the passages."
        )
    entities = entities_of(facts)
    gazetteer = gazetteer_of(entities, queries + [text for text, _ in patterns + sentences])
    examples = pl.DataFrame(
        {
            "text": [text for text, _ in rows],
            "label": [join_labels(labels) for _, labels in rows],
            "found_in": ["passages"] * len(patterns + sentences) + ["log"] * len(mined),
            "entities": entities_column(each.spans for each in marked(rows, gazetteer, entities)),
        }
    )
    result = Bootstrapped(examples, _tally(facts, evidence, patterns, mined))
    if result.unsupported:
        notes.info(f"No evidence was found for: {', '.join(result.unsupported)}.")
    return result


def _is_private(text: str, roles: Gazetteer) -> bool:
    """Such a query is left out, since a placeholder would teach the tagger to miss names."""
    return bool(private_spans(text, [(entity.start, entity.end) for entity in roles.find(text)]))


def _queries(logs: "Sources | None", options: ReadOptions) -> list[str]:
    """The distinct queries with the most traffic."""
    kept = [read_log(each, options).kept.select("text", "count") for each in each_source(logs)]
    if not kept:
        return []
    counts = pl.concat(kept).group_by("text").agg(pl.sum("count"))
    top = counts.sort("count", "text", descending=[True, False]).head(SAMPLE)
    return top.collect(engine="streaming")["text"].to_list()


def _sentences(evidence: Evidence) -> Iterable[Example]:
    """Whole sentences with the labels of all their patterns, the shortest first."""
    for text, patterns in sorted(evidence.sentences, key=lambda sentence: len(sentence[0])):
        yield text, tuple(sorted({label for pattern in patterns for label in pattern.labels}))


def _capped(
    examples: Iterable[Example], most: int, roles: Gazetteer, alike: int = 1
) -> list[Example]:
    """The first examples of each relation. Up to `alike` may differ only in their entities."""
    counts, shapes = Counter[str](), Counter[str]()
    kept = []
    for text, labels in examples:
        if any(counts[label] < most for label in labels):
            shapes[shape := _shape(text, roles)] += 1
            if shapes[shape] <= alike:
                kept.append((text, labels))
                counts.update(labels)
    return kept


def _shape(text: str, roles: Gazetteer) -> str:
    """The text's words, with a token for each entity's role."""
    tokens = ((e.start, e.end, f" #{crc32(e.type.encode())} ") for e in roles.find(text))
    return name_key(replaced(text, tokens))


def _refined(sentences: list[Example], patterns: list[Example], roles: Gazetteer) -> list[Example]:
    """The paper's one iteration: a model of the patterns adds relations that the graph lacks."""
    if not sentences:
        return []
    relations = sorted({label for _, labels in patterns for label in labels})
    terms = [ngrams(_shape(text, roles).split(), (1, 2, 3)) for text, _ in patterns + sentences]
    counts = Vocabulary.of(terms[: len(patterns)]).counts(terms)
    targets = np.array([[relation in labels for relation in relations] for _, labels in patterns])
    sums = Boost.of(counts[: len(patterns)], targets, _ROUNDS).sums(counts[len(patterns) :])
    return [
        (text, tuple(sorted({*labels, *(relations[i] for i in np.flatnonzero(row > _SURE))})))
        for (text, labels), row in zip(sentences, sums, strict=True)
    ]


def _tally(
    graph: Graph, evidence: Evidence, patterns: list[Example], queries: list[Example]
) -> pl.DataFrame:
    mentions = sum((pattern.holds for pattern in evidence.patterns), Counter[str]())
    in_patterns = Counter(label for _, labels in patterns for label in labels)
    in_queries = Counter(label for _, labels in queries for label in labels)
    triples = graph.triples.group_by("relation").len().sort("relation").rows()
    rows = [(r, count, mentions[r], in_patterns[r], in_queries[r]) for r, count in triples]
    columns = ["relation", "triples", "mentions", "patterns", "queries"]
    return pl.DataFrame(rows, columns, orient="row")
