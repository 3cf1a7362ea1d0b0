"""The part that each node plays in a graph, and a natural word for it."""

import re

import polars as pl

from intentory.formats.graphs import Graph
from intentory.formats.tables.columns import words_in

UNNAMED = "?"  # starts a type that the file has no word for, such as that of a table's subjects

_FILLER = {"has", "have", "is", "was", "of", "the", "a", "with", "name", "to", "from", "for"}
_PLACING = {"in", "at", "on"}
_AGENTS = {"written": "writer", "made": "maker", "sung": "singer", "built": "builder"}
_AGENTS |= {"sold": "seller", "drawn": "artist", "taught": "teacher", "starring": "actor"}


def roles_in(graph: Graph) -> pl.DataFrame:
    """node, role and weight: how many links give the node that role.

    An object's role is the relation. A subject's is UNNAMED and then the largest relation among
    those that share their subjects, so that films and restaurants in one graph stay apart.
    """
    uses = graph.triples.select("subject", "relation").unique()
    heads = (
        uses.join(uses.rename({"relation": "head"}), on="subject")
        .group_by("relation", "head")
        .len("shared")
        .with_columns(size=pl.col("shared").max().over("head"))
        .filter(2 * pl.col("shared") >= pl.col("shared").max().over("relation"))
        .sort("size", "head", descending=True)
        .unique("relation", keep="first")
    )
    subjects = graph.triples.join(heads, on="relation").select(
        node="subject", role=UNNAMED + pl.col("head")
    )
    both = pl.concat([subjects, graph.triples.select(node="object", role="relation")])
    return both.group_by("node", "role").len("weight")


def words_of(name: str) -> list[str]:
    """The words of a relation's or a class's name that mean something."""
    name = re.split(r"[./:](?=\w)", name)[-1]  # film.film.directed_by
    parts = words_in(name)
    return [word for word in parts if word not in _FILLER | _PLACING | {"by"}] or parts


def object_word(relation: str) -> str:
    """What people call a relation's objects: directed_by has directors, has_tags has tags."""
    if relation.startswith(UNNAMED) or not (words := words_of(relation)):
        return relation
    word, ending = words[-1], relation[-2:].lower()
    if word in _AGENTS:
        return _AGENTS[word]
    if word.endswith("ed") and ending == "by":
        stem = word[:-2]
        return stem + ("or" if stem.endswith(("ct", "at", "dit", "vent")) else "er")
    if ending in _PLACING and (word.endswith("ed") or word == "born"):
        return "date" if word.startswith(("releas", "publish", "found", "launch")) else "place"
    if word.endswith("ies") and word not in ("movies", "series", "species"):
        return word[:-3] + "y"
    return re.sub(r"(?<=..[^isu])s$", "", word) if word not in ("series", "species") else word
