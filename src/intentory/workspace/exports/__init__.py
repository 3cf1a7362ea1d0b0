"""The verb `export`: a workspace to the tables and files that other tools read."""

import os

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.writing import write_table
from intentory.text.privacy import mask
from intentory.workspace.examples import examples_of
from intentory.workspace.workspace import Workspace


def export(work: Workspace, format: str, target: str | os.PathLike[str]) -> None:
    if format not in _TABLES:
        raise IntentoryError(f"There is no format `{format}`. Choose from {', '.join(_TABLES)}.")
    write_table(_TABLES[format](work), target)


def _queries(work: Workspace) -> pl.DataFrame:
    return work.queries.select("text", "count", "cluster", "covered_by", "intent", "score")


def _clusters(work: Workspace) -> pl.DataFrame:
    return work.clusters.select(
        *("cluster", "intent", "covered_by", "suggested_name", "queries", "traffic"),
        pl.col("top_terms", "top_sites").list.join(", "),
        pl.col("examples").list.join(" | "),
    )


def _examples(work: Workspace) -> pl.DataFrame:
    return examples_of(work).with_columns(pl.col("text").map_elements(mask, pl.String))


_TABLES = {"queries": _queries, "clusters": _clusters, "examples": _examples}
