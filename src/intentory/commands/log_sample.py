"""The sample of a log, or of workspaces' logs, that `train` fits a model to."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from intentory.classifier.methods import method_named
from intentory.classifier.model import Model
from intentory.classifier.training.traffic import LEAST_SHARE, LOG_SAMPLE, Traffic
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.formats.logs import IS_KEPT, read_log
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.labels import DISCARD, NONE
from intentory.progress import counted
from intentory.review.conditions import IS_CLAIMED
from intentory.review.questions.propagation import contradicted
from intentory.text.kinds import Kind
from intentory.text.redaction import redact_all

_NAMED_SAMPLE = 5_000  # once clusters have names, their members are nearly as good as examples


def sample_traffic(
    logs: "Sequence[Source | Workspace]", options: ReadOptions, known: Iterable[str] = ()
) -> Traffic:
    """Distinct queries, whatever their order, in bounded memory.

    They are redacted, since a model keeps their vectors and the hashes of their words. The `known`
    intents are those with given examples.
    """
    works = [log for log in logs if isinstance(log, Workspace)]
    names = {name for work in works for name in work.state.verdicts.values()}
    size = _NAMED_SAMPLE if names - {NONE, DISCARD} else LOG_SAMPLE
    sample = pl.DataFrame(schema={"text": pl.String, "decided": pl.Boolean, "named": pl.String})
    for log in logs:
        for part in [_queries(log)] if isinstance(log, Workspace) else _rows(log, options):
            distinct = (
                pl.concat([sample, part]).group_by("text").agg(pl.any("decided"), pl.min("named"))
            )
            sample = distinct.bottom_k(size, by=pl.col("text").hash())
    sample = sample.sort("text")
    free, decided = (sample.filter(decided=each) for each in (False, True))
    return Traffic(
        redact_all(free["text"]),
        redact_all(decided["text"]),
        decided["named"].to_list(),
        frozenset(known),
    )


def scope_note(model: Model, traffic: Traffic) -> str:
    """What the model's confidence takes for granted."""
    scope, logged = model.about.decision.scope, len(traffic.texts) + len(traffic.decided)
    share = None if scope is None else scope.out_of_scope
    if share is not None and logged:
        amount = f"about {share:.0%}" if share > LEAST_SHARE else f"at most about {share:.0%}"
        return f"Fitted to {counted(logged, 'query', 'queries')} of the log: {amount} out of scope."
    amount = "few messages" if share is None else f"about {share:.0%} of messages"
    assumed = f"Confidence assumes that {amount} are out of scope."
    if model.multi_label or method_named(model.method).as_published:
        return f"{assumed} Only single-label hybrid and fast models can be fitted to a log."
    return f"{assumed} Live bots often get more: give a log, to fit the model to its traffic."


def _queries(work: Workspace) -> pl.DataFrame:
    """Those that have a vector already, without the answers to a bot's questions and the junk."""
    state = work.state
    wanted = pl.col("kind").is_in([Kind.REQUEST, Kind.SMALL_TALK])
    disputed = IS_CLAIMED | pl.col("key").is_in(contradicted(state).implode())
    queries = state.sample.with_columns(
        named=pl.when(pl.col("reviewed"), ~disputed, ~pl.col("removed")).then("intent")
    )
    return queries.filter(wanted).select(
        "text", decided=pl.col("intent").is_not_null() | pl.col("removed"), named="named"
    )


def _rows(log: Source, options: ReadOptions) -> Iterator[pl.DataFrame]:
    found = 0
    for batch in read_log(log, options).batches():
        kept = batch.filter(IS_KEPT).select("text", decided=False, named=pl.lit(None, pl.String))
        found += len(kept)
        yield kept
    if not found:
        raise IntentoryError(f"The log {source_name(log)} has no queries.")
