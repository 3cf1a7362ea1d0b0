"""The sample of a log, or of workspaces' logs, that `train` fits a model to."""

from collections.abc import Iterator, Sequence

import polars as pl

from intentory.classifier.training.traffic import sampled
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.formats.logs import IS_KEPT, read_log
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.text.kinds import Kind


def sample_traffic(
    logs: "Sequence[Source | Workspace]", options: ReadOptions, most: int | None = None
) -> list[str]:
    """Distinct queries, whatever their order, in bounded memory."""
    sample: list[str] = []
    for log in logs:
        for texts in [_queries(log)] if isinstance(log, Workspace) else _rows(log, options):
            sample = sampled([*sample, *texts.unique()], most)
    return sample


def _queries(work: Workspace) -> pl.Series:
    """Those that have a vector already, without the answers to a bot's questions and the junk."""
    wanted = pl.col("kind").is_in([Kind.REQUEST, Kind.SMALL_TALK])
    return work.state.sample.filter(wanted)["text"]


def _rows(log: Source, options: ReadOptions) -> Iterator[pl.Series]:
    found = 0
    for batch in read_log(log, options).batches():
        found += len(kept := batch.filter(IS_KEPT)["text"])
        yield kept
    if not found:
        raise IntentoryError(f"The log {source_name(log)} has no queries.")
