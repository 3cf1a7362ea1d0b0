"""Knowledge graphs in one shape, from tables of triples and from RDF."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import read_bytes, suffix_of
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables.columns import words
from intentory.formats.tables.opening import open_table
from intentory.formats.tables.table import Table

_RDF = {".ttl": "ttl", ".nt": "nt", ".rdf": "rdf", ".owl": "rdf", ".xml": "rdf", ".nq": "nq"}
_COLUMNS = ("subject", "relation", "object")
# Relations that describe a node and link nothing, whatever vocabulary they come from.
_LABEL = r"(?i)(^|[#/:]|object\.)(label|prefLabel|name|名称)$|(/dc/.*|^dc(terms)?:)title$"
_ALIAS = r"(?i)(^|[#/:.])(alt_?Label|hiddenLabel|alternate_?Name|alias(es)?|nick|synonym|别名)$"
_TYPE = r"(?i)(^|-ns#|^rdf:|/object\.)(type|a|is_?a|instance_?of)$|/direct/P31$"
_SCHEMA = r"^http://www\.w3\.org/(1999/02/22-rdf-syntax-ns|2000/01/rdf-schema|2002/07/owl)#"
_IRI = r"^(https?://|urn:)\S+$"
_LONGEST_NAME = 120  # characters; longer values are descriptions


@dataclass(frozen=True)
class Graph:
    triples: pl.DataFrame  # subject, relation, object; nodes are ids and relations are names
    names: pl.DataFrame  # node, name: labels, then aliases
    classes: pl.DataFrame  # node, class (its name), iri: what `rdf:type` says, the narrowest


def read_graph(source: Source, options: ReadOptions) -> Graph:
    if is_rdf(source):
        return graph_of(_read_rdf(Path(str(source))), source)
    table = open_table(source, options, words("graph_subject"))
    if (triples := triples_in(table)) is None:
        remedy = "A graph is a table of triples, or RDF in a .ttl, .nt or .rdf file."
        raise table.missing("columns subject, relation and object", remedy)
    return graph_of(triples, source)


def is_rdf(source: Source) -> bool:
    return suffix_of(source) in _RDF


def triples_in(table: Table) -> pl.DataFrame | None:
    """A table's subject, relation and object, or None if it is no table of triples."""
    found = {part: table.find(words(f"graph_{part}")) for part in _COLUMNS}
    if None not in found.values():
        return table.texts(**found).drop_nulls()
    if len(table.schema) != 3 or not all(map(table.is_flat, table.schema)):
        return None
    # Dumps often have no header. Then the first triple was taken for one, and its relation recurs.
    first = dict(zip(_COLUMNS, table.schema, strict=True))
    rest = table.texts(**first).drop_nulls()
    return pl.DataFrame([first]).vstack(rest) if first["relation"] in rest["relation"] else None


def graph_of(triples: pl.DataFrame, source: Source) -> Graph:
    """Sort statements into links, names and classes."""
    relation = pl.col("relation")
    triples = triples.unique(maintain_order=True)
    typed = triples.filter(relation.str.contains(_TYPE))
    names = _names(triples)
    first = names.unique("node", keep="first")
    # Classes and properties are the graph's vocabulary, not its entities.
    declared = typed.filter(pl.col("object").str.contains(_SCHEMA + r"\w*(Class|Property|ology)$"))
    relations = triples["relation"].unique()
    properties = relations.filter(relations.str.contains(_IRI))
    vocabulary = pl.concat([declared["subject"], properties]).implode()
    links = triples.filter(
        ~relation.str.contains("|".join(f"(?:{p})" for p in (_LABEL, _ALIAS, _TYPE, _SCHEMA))),
        ~pl.col("subject").is_in(vocabulary),
    )
    iri = pl.when(pl.col("object").str.contains(_IRI)).then("object")
    classes = (
        typed.filter(~pl.col("object").str.contains(_SCHEMA))
        .sort(pl.len().over("object"), "object")
        .unique("subject", keep="first", maintain_order=True)
        .select(node="subject", **{"class": _term_name("object", first)}, iri=iri)
    )
    nodes = pl.concat([links["subject"], links["object"], classes["node"]]).implode()
    labelled = triples.filter(relation.str.contains(_LABEL))["subject"].implode()
    is_class = pl.col("node").is_in(typed["object"].implode()) | pl.col("node").is_in(vocabulary)
    names = names.filter(pl.col("node").is_in(nodes) | (pl.col("node").is_in(labelled) & ~is_class))
    if names.is_empty():
        raise IntentoryError(f"{source_name(source)} has no entity with a name or a label.")
    called = _term_name("relation", first).str.replace_all(r"[\s|]+", "_")
    return Graph(links.with_columns(relation=called), names, classes)


def _names(triples: pl.DataFrame) -> pl.DataFrame:
    """A node without a label is its own name, or the end of its IRI unless that is an id."""
    labels, aliases = (
        triples.filter(pl.col("relation").str.contains(kind)).select(node="subject", name="object")
        for kind in (_LABEL, _ALIAS)
    )
    node, name = pl.col("node"), pl.col("name")
    bare = (
        pl.concat([triples["subject"], triples["object"]])
        .unique(maintain_order=True)
        .to_frame("node")
        .join(labels, on="node", how="anti", maintain_order="left")
        .filter(~node.str.starts_with("_:"))
        .filter(~node.str.contains(_IRI) | ~_is_id(_ending(node)))
        .with_columns(name=pl.when(node.str.contains(_IRI)).then(_as_words(node)).otherwise(node))
    )
    names = pl.concat([labels, bare, aliases])
    # People say "Dune" for "Dune (1984 film)", and 1984 for 1984-12-14.
    short = name.str.replace(r"^(.+?)\s*[(（][^()]*[)）]$|^(\d{4})-\d\d-\d\d.*", "$1$2")
    names = pl.concat([names.with_columns(short), names])
    fits = name.str.len_chars().is_between(1, _LONGEST_NAME)
    return names.filter(fits).unique(maintain_order=True)


def _ending(iri: pl.Expr) -> pl.Expr:
    return iri.str.extract(r"([^/#:]*)/?$")


def _is_id(ending: pl.Expr) -> pl.Expr:
    return ending.str.contains(r"^([A-Za-z]{0,2}[\d-]*|m\.\w+|[\da-f-]{16,})$")


def _as_words(iri: pl.Expr) -> pl.Expr:
    spaced = _ending(iri).map_elements(unquote, pl.String).str.replace_all("_", " ")
    return spaced.str.replace_all(r"(\p{Ll}{2})(\p{Lu})", "$1 $2")


def _term_name(column: str, labels: pl.DataFrame) -> pl.Expr:
    """The name of a class or a relation: the end of its IRI, or its label if that is an id."""
    term = pl.col(column)
    label = term.replace_strict(labels["node"], labels["name"], default=None)
    ending = pl.when(term.str.contains(_IRI)).then(_ending(term)).otherwise(term)
    return pl.coalesce(pl.when(_is_id(ending)).then(label), ending)


def _read_rdf(path: Path) -> pl.DataFrame:
    from pyoxigraph import BlankNode, RdfFormat, Triple, parse

    syntax = RdfFormat.from_extension(_RDF[suffix_of(path)])
    statements = parse(read_bytes(path), syntax, base_iri="http://example.org/")
    blanks: dict[str, str] = {}  # the parser's ids are random, and would make runs differ

    def node(term: Any) -> str:
        if isinstance(term, BlankNode):
            return blanks.setdefault(term.value, f"_:{len(blanks)}")
        return str(term.value).strip()

    try:
        rows = [
            (node(each.subject), each.predicate.value, node(each.object))
            for each in statements
            if not isinstance(each.object, Triple)
        ]
    except SyntaxError as error:
        raise IntentoryError(f"{path} is not valid {syntax}: {error.msg}") from None
    return pl.DataFrame(rows, dict.fromkeys(_COLUMNS, pl.String), orient="row")
