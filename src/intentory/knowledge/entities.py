"""From a user's entities to the gazetteer that suits their texts."""

from collections.abc import Sequence

from intentory.formats.entities import read_entities
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source
from intentory.text.gazetteer import Gazetteer


def build_gazetteer(source: Source, texts: Sequence[str], options: ReadOptions) -> Gazetteer:
    """`texts` are the queries or examples that the entities will be looked for in."""
    return Gazetteer(dict(read_entities(source, options).iter_rows()))
