"""What a user can say about how to read their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from intentory.errors import IntentoryError

LAYOUTS = ("csv", "tsv", "lines", "jsonl", "json", "parquet", "xlsx", "mbox", "orcas", "sogouq")
_CHOICES = {"layout": LAYOUTS, "date_order": ("dmy", "mdy"), "decimal": ("point", "comma")}


@dataclass(frozen=True)
class ReadOptions:
    """Every field may be left out: columns are found by their usual names."""

    text_column: str | None = None
    label_column: str | None = None
    url_column: str | None = None  # for these three, "none" says that there is no such column
    count_column: str | None = None
    date_column: str | None = None
    # Keep rows with these values: "a|b" or a list is either, and "*" is any. "name!" negates.
    where: Mapping[str, Any] = field(default_factory=dict)
    encoding: str = "utf-8"
    other_encoding: str = "utf-8"  # of the files beside a log: see `beside_log`
    layout: str | None = None  # one of LAYOUTS, in place of what the extension says
    sheet: str | None = None  # of a workbook, or a file in a zip
    header_line: int | None = None  # 0 says that there is no header
    delimiter: str | None = None
    quotes: bool | None = None  # whether a " at the start of a cell opens a quoted cell
    date_order: str | None = None  # "dmy" or "mdy"
    decimal: str | None = None  # "point" or "comma"
    secondary: bool = False  # the options were meant for another file: see `beside_log`
    # A row went wrong if any of these holds. None looks for the unmistakable ones, and {} for none.
    failed: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise IntentoryError(
                    f"--{name.replace('_', '-')} takes one of {', '.join(choices)}, not `{value}`."
                )
        if (mark := self.delimiter) is not None and (
            len(mark) != 1 or not mark.isascii() or mark in '"\r\n'
        ):
            raise IntentoryError(f"--delimiter takes one ASCII character or `tab`, not `{mark}`.")
        for name in ("where", "failed") if self.failed is not None else ("where",):
            if not isinstance(given := getattr(self, name), Mapping):
                raise IntentoryError(f"`{name}` takes a dict of column and value, not {given!r}.")
            either = {k: v for k, v in given.items() if isinstance(v, list | tuple | set)}
            joined = {k: "|".join(sorted(map(str, values))) for k, values in either.items()}
            object.__setattr__(self, name, {**given, **joined})
        if (self.header_line or 0) < 0:
            raise IntentoryError(
                f"--header-line takes a line's number or 0, not {self.header_line}."
            )
        for option, name in (("encoding", self.encoding), ("other-encoding", self.other_encoding)):
            try:
                "".encode(name)
            except (LookupError, ValueError):
                raise IntentoryError(
                    f"--{option} takes a name such as gb18030, cp1252 or utf-16, not `{name}`."
                ) from None

    @property
    def columns(self) -> list[str]:
        """The columns or paths that the user named, the text's first."""
        given = [self.text_column, self.label_column, self.url_column, self.count_column]
        conditions = [name for name, value in self.where.items() if value != "*"]
        tested = (name.rstrip("!<>") for name in (*conditions, *(self.failed or ())))
        return [name for name in (*given, self.date_column, *tested) if name and name != "none"]

    def beside_log(self, main: bool = False) -> "ReadOptions":
        """For a file that comes along with a log, such as known examples or entities.

        The log's filters, layout and encoding do not apply, and its query column need not be there.
        A `main` file is the log itself, or stands where there is none: only the filters go.
        """
        if main:
            return replace(self, where={}, failed=None)
        own = replace(self, where={}, failed=None, layout=None, header_line=None, delimiter=None)
        return replace(own, encoding=self.other_encoding, secondary=True)
