"""The accepted new intents as Turtle that extends the knowledge graph (the paper's Figure 2b)."""

import os
from collections import Counter
from urllib.parse import quote

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.writing import write_bytes
from intentory.labels import SEPARATOR
from intentory.reports.demand import by_intent
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.redaction import redact_all
from intentory.workspace.state import State

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "intentory": "urn:intentory:",
    "intent": "urn:intentory:intent:",
    "type": "urn:intentory:type:",
}
_INTENTS = pl.col("intent").str.split(SEPARATOR)
_EXAMPLES = 5
_TYPE_SAMPLE = 2_000  # queries of an intent that its entity type is read from
_TYPE_SHARE = 0.1  # of those, that must name an entity of the type


def write_rdf(state: State, target: str | os.PathLike[str]) -> None:
    """Each intent is a property whose domain is the type of entity that it acts on."""
    from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

    def term(prefix: str, name: str) -> NamedNode:
        return NamedNode(PREFIXES[prefix] + quote(name, safe=""))

    gazetteer, triples, own_types = state.snapshot.lexicon.entities, [], set()
    # What users gave as answers may be a name or a password.
    examples = state.sample.filter(pl.col("kind") != "answer", ~pl.col("removed"))
    rough_score = pl.col("score").round(1)
    examples = examples.sort(rough_score, "count", "key", descending=[True, True, False])
    for intent, traffic, queries in _new_intents(state):
        texts = examples.filter(_INTENTS.list.contains(intent))["text"]
        facts: list[tuple[NamedNode, NamedNode | Literal]] = [
            (term("rdf", "type"), term("rdf", "Property")),
            (term("rdf", "type"), term("intentory", "Intent")),
            (term("rdfs", "label"), Literal(intent)),
        ]
        if gazetteer is not None and (kind := _acts_on(gazetteer, texts.head(_TYPE_SAMPLE))):
            iri = gazetteer.classes.get(kind)
            facts.append((term("rdfs", "domain"), NamedNode(iri) if iri else term("type", kind)))
            own_types |= set() if iri else {kind}
        facts.append((term("intentory", "traffic"), Literal(traffic)))
        facts.append((term("intentory", "queries"), Literal(queries)))
        shown = dict.fromkeys(redact_all(texts.head(_EXAMPLES), state.snapshot.corpus))
        facts += [(term("skos", "example"), Literal(text)) for text in shown]
        triples += [Triple(term("intent", intent), *fact) for fact in facts]
    for kind in sorted(own_types):
        triples.append(Triple(term("type", kind), term("rdf", "type"), term("rdfs", "Class")))
        triples.append(Triple(term("type", kind), term("rdfs", "label"), Literal(kind)))
    write_bytes(serialize(triples, format=RdfFormat.TURTLE, prefixes=PREFIXES) or b"", target)


def _new_intents(state: State) -> list[tuple[str, int, int]]:
    """The name, traffic and number of queries of each."""
    new = pl.col("label").is_in(list(set(state.intents) - state.known_intents))
    named = by_intent(state.sums.with_columns(label="intent")).filter(new)
    if named.is_empty():
        raise IntentoryError(
            f"{state.snapshot.workspace} has no new intents yet. Name some clusters with "
            "`intentory review`."
        )
    sums = named.group_by("label").agg(pl.sum("count", "queries").round().cast(pl.Int64))
    return sums.sort("label").rows()


def _acts_on(gazetteer: Gazetteer, texts: pl.Series) -> str | None:
    types = Counter(k for text in texts for k in sorted({e.type for e in gazetteer.find(text)}))
    return next((k for k, n in types.most_common(1) if n >= _TYPE_SHARE * len(texts)), None)
