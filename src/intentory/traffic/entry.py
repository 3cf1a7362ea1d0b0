"""What a workspace knows about each log, and the rows that it keeps of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, TypedDict

import polars as pl

from intentory.storage.parts import schema

ROWS = pl.Schema(
    {
        "key": pl.String(),
        "text": pl.String(),  # null where it is the key
        "day": pl.Date(),
        "time": pl.Datetime("us"),
        "url": pl.String(),
        "count": pl.Int64(),
        "clicks": pl.Int64(),
        "failed": pl.Boolean(),  # null where the row has no outcome
        "conversation": pl.UInt64(),  # a digest of its id
        "turn": pl.Int64(),
        "prompt": pl.UInt8(),  # what the agent had asked for; its words are not kept
        "position": pl.UInt64(),  # in the log, from 0
        "checksum": pl.UInt32(),
    }
)


def on_days(days: Iterable[str]) -> pl.Expr:
    return pl.col("day").is_in([date.fromisoformat(day) for day in days]).fill_null(False)


class FileMark(TypedDict):
    """What recognises a file when it is read again with other options."""

    length: int  # of its start
    checksum: int  # of its start
    sheet: str | None
    options: dict[str, Any]


@dataclass(frozen=True)
class Content:
    """A log as it was read. Days are ISO dates."""

    SCHEMA = schema(
        *("name", "file", "rows", "traffic", "checksum", "time_checksum"),
        *("days", "daily", "is_tally", "conversations", "whole", "outcomes"),
    )

    name: str  # its full path, or `(data)`
    file: FileMark | None
    rows: int
    traffic: int
    checksum: int  # a sum over its rows, so their order does not matter
    time_checksum: int | None  # the same of their times; None without times of day
    days: list[str]  # sorted
    daily: dict[str, int]  # where the rows have no dates but the export gives traffic by day
    is_tally: bool  # whether a row may stand for several events
    conversations: bool  # whether its rows have their ids
    whole: bool = True  # format 1 kept only the sums of a log's rows
    outcomes: list[int] = field(default_factory=lambda: [0, 0])  # rows with one, and failed rows

    @property
    def period(self) -> tuple[str, str] | None:
        days = self.days or sorted(self.daily)
        return (days[0], days[-1]) if days else None

    @property
    def timed(self) -> bool:
        return self.time_checksum is not None

    @property
    def fingerprint(self) -> tuple[int, int]:
        return self.rows, self.checksum

    def equals(self, other: "Content") -> bool:
        """Whether the two have the same rows, in any order."""
        rest = (self.time_checksum, self.period) == (other.time_checksum, other.period)
        return self.fingerprint == other.fingerprint and (rest or not (self.whole and other.whole))

    def has_place_of(self, other: "Content") -> bool:
        """The same path, and the same sheet in it. Frames and pipes have no place."""
        if self.file is None or other.file is None:
            return False
        return (self.name, self.file["sheet"]) == (other.name, other.file["sheet"])


@dataclass
class Entry:
    """A log of the workspace: what it is, how it was given, and how much of it counts."""

    SCHEMA = schema(
        *("id", "content", "source", "replace", "runs", "reread"),
        *("stream", "counted", "replaced_days", "reduced"),
    )

    id: int
    content: Content
    source: str | None = None  # as the user named it
    replace: bool = False  # as the user asked
    runs: list[int] = field(default_factory=list)  # those in which it was given
    reread: list[int] = field(default_factory=list)  # the logs that are other readings of its file
    stream: int = 0  # the same for logs that are known to be exports of one stream of events
    # Worked out from the above, and again when a log of its stream is removed.
    counted: int = 0  # of its traffic
    replaced_days: list[str] = field(default_factory=list)
    reduced: bool = False  # whether some of its rows do not count

    def __str__(self) -> str:
        return f"log {self.id} ({Path(self.content.name).name})"
