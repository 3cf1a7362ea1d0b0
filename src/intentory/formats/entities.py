"""Entity lists in one shape."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.bots.reading import read_bot
from intentory.formats.files import suffix_of
from intentory.formats.graphs import Graph, graph_of, is_rdf, read_graph, triples_in
from intentory.formats.options import ReadOptions
from intentory.formats.roles import UNNAMED, object_word, roles_in, words_of
from intentory.formats.sources import Source, source_name
from intentory.formats.tables.columns import words
from intentory.formats.tables.opening import open_table
from intentory.formats.tables.table import Table


def read_entities(source: Source, options: ReadOptions) -> pl.DataFrame:
    """name, type, weight (how well a graph attests it) and iri (of the type, if it has one).

    A name has a row for each type that it may have.
    """
    if is_rdf(source):
        return entities_of(read_graph(source, options))
    if bot := read_bot(source, options):
        rows = [(name, kind) for kind, names in bot.lists.lookups.items() for name in names]
        frame = pl.DataFrame(rows, {"name": pl.String, "type": pl.String}, orient="row")
        return _listed(Table.of(str(source), frame), source)
    table = open_table(source, options, [*words("entity"), *words("graph_subject")])
    if (triples := triples_in(table)) is not None:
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
    named, is_list = table.find(words("entity")), len(table.schema) == 1
    if not (named or is_list):
        remedy = "Entities need `name` and may have `type`; a graph needs subject, relation, object"
        raise table.missing("column of names", f"{remedy}.")
    column = named or table.schema.names()[0]
    rows = table.texts(name=column, type=table.find(words("entity_type"))).drop_nulls("name")
    if not named and suffix_of(source) in (".csv", ".tsv", ".xlsx"):  # the header is a name too
        rows = pl.concat([pl.DataFrame({"name": [column]}), rows], how="diagonal")
    if rows.is_empty():
        raise IntentoryError(f"{source_name(source)} lists no entities.")
    return rows.with_columns(
        pl.col("type").fill_null(UNNAMED), weight=1, iri=pl.lit(None, pl.String)
    )
