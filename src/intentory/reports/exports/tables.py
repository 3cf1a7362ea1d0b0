"""The tables that describe a workspace."""

from functools import partial

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.tables.table import lazily
from intentory.progress import log
from intentory.reports.failures import OUTCOMES
from intentory.reports.intent_table import intent_table
from intentory.reports.trends import trends
from intentory.review.conditions import IS_REQUEST
from intentory.review.suggestions import suggested_clusters
from intentory.review.table import STAMP
from intentory.text.redaction import redact
from intentory.workspace.state import State

_SORTED = 2_000_000  # queries, up to which an export is in their order of first appearance


def _redacted(state: State, texts: pl.Expr) -> pl.Expr:
    return texts.map_elements(partial(redact, corpus=state.snapshot.corpus), pl.String)


def queries_table(state: State) -> pl.LazyFrame:
    """Not redacted: its texts are what joins it to the user's own log."""
    columns = "text", "count", "cluster", "covered_by", "intent", "score", "kind", "topic", "failed"
    pieces = [each.with_columns(OUTCOMES[0]) for each in state.partitions()]
    if state.sums["queries"].sum() <= _SORTED:
        return pl.concat(pieces).sort("order").select(columns)
    schema = pieces[0].select(columns).collect_schema()
    return lazily(lambda: (each.select(columns).collect() for each in pieces), schema)


def intents_table(state: State) -> pl.DataFrame:
    if (table := intent_table(state)).is_empty():
        log.warning("There are no intents yet. `--format clusters` has the suggested ones.")
    return table.drop("failure_low", "failure_high", "left_out", "clusters", "rivals")


def clusters_table(state: State) -> pl.DataFrame:
    """By traffic, with mixed clusters and then those of no requests last."""
    # What users gave as answers is never shown.
    answers = state.sample.filter(kind="answer")["text"].implode()
    examples = pl.col("examples").list.eval(pl.element().filter(~pl.element().is_in(answers)))
    title = pl.when(~pl.col("title").is_in(answers)).then("title")
    redacted = partial(_redacted, state)
    name = pl.col("suggested_name")
    name = pl.when(name.is_in(state.intents)).then(name).otherwise(redacted(name))
    if_shown = pl.when(pl.col("kind") != "answer")
    clusters = suggested_clusters(state).sort(~IS_REQUEST, "mixed", maintain_order=True)
    return clusters.select(
        *("cluster", "intent", "covered_by", name),
        *("queries", "traffic", redacted(if_shown.then("top_terms").list.join(", "))),
        redacted(pl.col("top_sites").list.join(", ")),
        redacted(if_shown.then(examples).list.join(" | ")),
        *("kind", redacted(pl.col("group")), redacted(if_shown.then(title)), "cohesion", "mixed"),
        *OUTCOMES,
        pl.lit(state.version).alias(STAMP),
    )


def trends_table(state: State, period: str) -> pl.DataFrame:
    table = trends(state, period)
    if table.is_empty():
        raise IntentoryError(
            f"The logs in {state.snapshot.workspace} have no dates, so there are no trends. Run "
            "`discover` with --date-column to name the column that has them."
        )
    return table.with_columns(name=pl.coalesce("intent", _redacted(state, pl.col("name"))))
