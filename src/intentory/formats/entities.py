"""Entity lists in one shape."""

import os

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.bots.reading import read_bot
from intentory.formats.files import suffix_of
from intentory.formats.graphs import SUBJECT, Graph, graph_of, is_rdf, read_graph, triples_in
from intentory.formats.options import ReadOptions
from intentory.formats.roles import UNNAMED, object_word, roles_in, words_of
from intentory.formats.sources import Source, source_name
from intentory.formats.tables import find_column, missing_column, open_table
from intentory.formats.tables.table import Table

_NAME = (
    *("name", "entity", "product", "product_name", "title", "item", "value", "text", "名称"),
    *("names", "entities", "products", "items", "product_title", "商品", "商品名称", "产品"),
)
_TYPE = ("type", "entity_type", "kind", "class", "类型")


def read_entities(source: Source, options: ReadOptions) -> pl.DataFrame:
    """name, type, weight (how well a graph attests it) and iri (of the type, if it has one).

    A name has a row for each type that it may have.
    """
    if is_rdf(source):
        return entities_of(read_graph(source, options))
    if bot := read_bot(source, options):
        rows = [(name, kind) for kind, names in bot.lists.lookups.items() for name in names]
        schema = {"name": pl.String, "type": pl.String}
        return _listed(Table.of(str(source), pl.DataFrame(rows, schema, orient="row")), source)
    table = open_table(source, options, (*_NAME, *SUBJECT))
    if (triples := triples_in(table, source, options)) is not None:
        return entities_of(graph_of(triples, source))
    return _listed(table, source)


def entities_of(graph: Graph) -> pl.DataFrame:
    """Types come from `rdf:type`, or else from the relations that a node takes part in."""
    roles = roles_in(graph)
    by_role = {role: object_word(role) for role in roles["role"].unique()}
    by_class = {name: " ".join(words_of(name)) for name in graph.classes["class"].unique()}
    return (
        graph.names.join(roles, on="node", how="left")
        .join(graph.classes, on="node", how="left")
        .with_columns(
            type=pl.coalesce(
                pl.col("class").replace(by_class), pl.col("role").replace(by_role), pl.lit(UNNAMED)
            )
        )
        .group_by("name", "type")
        .agg(pl.col("weight").fill_null(1).sum(), pl.col("iri").min())
        .sort("name", "type")
    )


def _listed(table: Table, source: Source) -> pl.DataFrame:
    frame, columns = table.lazy(), table.schema.names()
    name = find_column(table, _NAME)
    if name is None and len(columns) == 1:
        name = columns[0]
        if isinstance(source, str | os.PathLike) and suffix_of(source) in (".csv", ".tsv", ".xlsx"):
            # A list without a header: its first name was taken for one.
            frame = pl.concat([pl.LazyFrame({name: [name]}), frame.cast(pl.String)])
    if name is None:
        remedy = (
            "Entities need `name` and may have `type`; a graph needs subject, relation, object."
        )
        raise missing_column(table, "column of names", remedy)
    kind = find_column(table, _TYPE)
    entities = (
        frame.select(name=pl.col(name), type=pl.col(kind) if kind else pl.lit(""))
        .cast(pl.String)
        .fill_null("")
        .filter(pl.col("name") != "")
        .with_columns(pl.col("type").replace("", UNNAMED), weight=1, iri=pl.lit(None, pl.String))
        .collect()
    )
    if entities.is_empty():
        raise IntentoryError(f"{source_name(source)} lists no entities.")
    return entities
