"""The entities in a workspace's queries, as a list to edit and pass to `--entities`."""

import polars as pl

from intentory.knowledge.entities import plain_type
from intentory.knowledge.proposal import propose_entities
from intentory.progress import log
from intentory.text.kinds import Kind
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import name_key, written
from intentory.text.redaction import Corpus, redact, redact_all
from intentory.workspace.state import State


def entities_table(state: State) -> pl.DataFrame:
    """name, type, queries and example: the workspace's own entities, or else proposed ones."""
    snapshot = state.snapshot
    requests = state.sample.filter(kind=Kind.REQUEST.value)["text"]
    if snapshot.lexicon.entities is not None:
        return _in_use(snapshot.lexicon.entities, requests, snapshot.corpus)
    proposed = propose_entities(requests.to_list())
    if proposed.is_empty():
        log.info("No words vary inside recurring frames in this log, so the list is empty.")
    examples = pl.Series(redact_all(proposed["example"], snapshot.corpus), dtype=pl.String)
    kind = pl.lit(plain_type(requests.to_list()))
    return proposed.select("name", kind.alias("type"), "queries", example=examples)


def _in_use(gazetteer: Gazetteer, texts: pl.Series, corpus: Corpus | None) -> pl.DataFrame:
    counts, examples = dict.fromkeys(gazetteer.types, 0), dict[str, str]()
    for text in texts:
        for key in {name_key(entity.value) for entity in gazetteer.find(text)}:
            counts[key] += 1
            examples.setdefault(key, text)
    rows = [
        (written(key), kind, counts[key], redact(examples.get(key, ""), corpus=corpus))
        for key, kind in gazetteer.types.items()
    ]
    schema = {"name": pl.String, "type": pl.String, "queries": pl.Int64, "example": pl.String}
    table = pl.DataFrame(rows, schema, orient="row")
    return table.sort("queries", "name", descending=[True, False])
