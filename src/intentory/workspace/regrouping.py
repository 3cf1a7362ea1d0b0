"""Which clusters of the earlier run stay, and which are taken apart."""

import polars as pl

from intentory import limits
from intentory.discovery.fitting.problem import stepped_count
from intentory.discovery.large.sampling import choose_sample
from intentory.discovery.rules import BARE
from intentory.progress import log
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon
from intentory.workspace.schema import CLUSTERS
from intentory.workspace.snapshot import Settings
from intentory.workspace.state import State

_OUTGROWN = 3  # times the distinct queries that the clusters were formed from


def staying_clusters(
    state: State,
    settings: Settings,
    lexicon: Lexicon,
    queries: pl.DataFrame,
    regroup: bool,
    sample_size: int,
) -> tuple[pl.DataFrame, int | None]:
    """The clusters that stay, and the total to reach, in a run with these `queries`.

    All stay, unless the user asks for another grouping: then only the decided ones.
    """
    before, total = state.snapshot.settings, settings.clusters
    if state.snapshot.folder is None:
        return state.snapshot.clusters, total
    fresh = queries["cluster"].null_count()
    clusters = pl.DataFrame(list(state.recorded.values()), CLUSTERS)
    stays = pl.col("cluster").is_in(list(state.settled))
    # The same --clusters as last week is no new wish, even if a person has merged some since.
    recount = total is not None and (
        total < len(clusters) or (total > len(clusters) and total != before.clusters)
    )
    same = _how_fitted(before) == _how_fitted(settings)
    same &= settings.by in (before.by, state.snapshot.about.by)
    if regroup or recount or not same or _reads_anew(state.snapshot.lexicon, lexicon, fresh > 0):
        log.info("Regrouping the clusters that nobody has decided on.")
        return clusters.filter(stays), total
    if not (steps := settings.granularity):
        if fresh > (_OUTGROWN - 1) * len(state.queries) and len(clusters.filter(~stays)):
            log.info("The log has outgrown its first clusters. --regroup forms them afresh.")
        return clusters, total

    # A step must not change what counts as covered, or known intents would swallow others.
    log.info("Regrouping the clusters that are neither decided nor covered.")
    by_rule = (pl.col("kind") != Kind.REQUEST) | pl.col("suggested_name").is_in(BARE)
    staying = clusters.filter(stays | by_rule | pl.col("covered_by").is_not_null())
    if total is None and not fresh and len(staying) < len(clusters):
        # A step starts from the clusters that the user sees, wherever that number can be given.
        sampled = choose_sample(release(queries, clusters), sample_size, settings.seed)
        released = queries.filter(sampled).join(staying, on="cluster", how="anti")
        total = len(staying) + min(
            stepped_count(len(clusters) - len(staying), steps), len(released)
        )
        total = total if len(state.known_intents) < total <= limits.CLUSTERS else None
    return staying, total


def release(queries: pl.DataFrame, staying: pl.DataFrame) -> pl.DataFrame:
    """Free the queries of the clusters that do not stay, noting where they were."""
    stays = pl.col("cluster").is_in(staying["cluster"].implode())
    return queries.with_columns(
        pl.when(stays).then(pl.col("cluster", "score")), previous=pl.when(~stays).then("cluster")
    )


def _how_fitted(settings: Settings) -> tuple[str, str | None, int]:
    return settings.method, settings.encoder, settings.seed


def _reads_anew(old: Lexicon, new: Lexicon, grew: bool) -> bool:
    """A product list that comes with each week's log, a little longer each time, is no change."""
    if old.tags is None and new.tags is not None:
        return True
    if old.entities is None or new.entities is None:
        return new.entities is not None
    return not grew and old.entities.types != new.entities.types
