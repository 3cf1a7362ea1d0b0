"""What every reader gives: rows in batches, each row knowing where it came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from intentory.errors import IntentoryError
from intentory.formats.files import damaged
from intentory.formats.tables.columns import column_names, matching

LINE = "\ufdd0line"  # a noncharacter, which no user's column has
PADDING = " \t\n\r\x0b\x0c\x00\xa0\u3000\ufeff\u200b"
BATCH = 250_000  # rows, where the reader does not go by bytes
POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
_HEAD = 10_000


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    schema: pl.Schema
    read: Callable[[list[str]], Iterator[pl.DataFrame]]  # gives at least these columns, and LINE
    unit: str = "line"  # what LINE counts
    where: pl.Expr = field(default_factory=lambda: pl.lit(True))
    nested: bool = False  # its rows are the turns of nested conversations
    product: str = ""  # whose log it is, if its columns are those of `records.products.ROLES`
    choices: tuple[str, ...] = ()  # paths to its texts, where none is plainly the one
    users: pl.Expr = field(default_factory=lambda: pl.lit(True))  # whether a row is a user's

    @classmethod
    def of(cls, name: str, frame: pl.DataFrame | pl.LazyFrame) -> "Table":
        """A data frame, or a scan of Polars' own."""

        def read(columns: list[str]) -> Iterator[pl.DataFrame]:
            if isinstance(frame, pl.DataFrame):
                yield from rows.select(*columns, LINE).collect().iter_slices(BATCH)
            else:
                yield from rows.select(*columns, LINE).collect_batches(chunk_size=BATCH)

        given = frame.collect_schema().names()
        named = frame.lazy().rename(dict(zip(given, column_names(given), strict=True)))
        rows = named.with_row_index(LINE, 1)
        return cls(name, named.collect_schema(), read, "row")

    @cached_property
    def head(self) -> pl.DataFrame:
        """The first rows, from which to tell what the columns hold. Nested ones are left out."""
        columns = [name for name in self.schema if self.is_flat(name)]
        batches: list[pl.DataFrame] = []
        for batch in self.numbered(columns):
            batches.append(batch.head(_HEAD))
            if sum(map(len, batches)) >= _HEAD:
                break
        return pl.concat(batches) if batches else pl.DataFrame(schema=self.schema)

    def sample(self, column: str) -> pl.Series:
        """The texts in the head of a column."""
        return self.head.select(self.text(column).drop_nulls()).to_series()

    def find(self, usual: Sequence[str], named: str | None = None) -> str | None:
        """The column that the user `named`, else the first with a `usual` name, in any case."""
        found = matching(self.schema, [named] if named else usual)
        if named and not found:
            raise self.missing(f"column `{named}`", "")
        return found[0] if found else None

    def is_flat(self, column: str) -> bool:
        """Whether `text` can read it. A list of plain values is read as several labels."""
        kind = self.schema[column]
        return not (kind.inner if isinstance(kind, pl.List) else kind).is_nested()

    def numbered(self, columns: Iterable[str]) -> Iterator[pl.DataFrame]:
        """Every row, with these columns, those that `where` needs, and LINE."""
        needed = list(dict.fromkeys([*columns, *(self.where & self.users).meta.root_names()]))
        try:
            for batch in self.read(needed):
                if len(batch):
                    yield batch.select(*needed, pl.col(LINE).cast(pl.Int64))
        except POLARS_ERRORS as error:
            raise damaged(self.name, error) from None

    def select(self, **columns: pl.Expr) -> pl.DataFrame:
        """These expressions for every row, also those that `where` leaves out."""
        used = {name for each in columns.values() for name in each.meta.root_names()} - {LINE}
        if batches := [batch.select(**columns) for batch in self.numbered(used)]:
            return pl.concat(batches, rechunk=True)
        return pl.DataFrame(schema={**self.schema, LINE: pl.Int64}).select(**columns)

    def texts(self, **columns: str | None) -> pl.DataFrame:
        """These columns as text, in the rows that `where` keeps."""
        texts = {name: self.text(column) for name, column in columns.items()}
        return self.select(wanted=self.where, **texts).filter("wanted").drop("wanted")

    def batches(self) -> Iterator[pl.DataFrame]:
        """The rows that `where` keeps, in order, their cells as they are."""
        for batch in self.numbered(self.schema.names()):
            yield batch.filter(self.where).drop(LINE)

    def lazy(self, numbered: bool = False) -> pl.LazyFrame:
        """The rows that `where` keeps, text trimmed and blank cells null. `numbered` adds LINE."""
        columns, trimmed = self.schema.names(), blank_to_null(pl.col(pl.String))
        rows = lazily(
            lambda: (b.filter(self.where).with_columns(trimmed) for b in self.numbered(columns)),
            pl.Schema({**self.schema, LINE: pl.Int64()}),
        )
        return rows if numbered else rows.drop(LINE)

    def missing(self, what: str, remedy: str) -> IntentoryError:
        columns = [f"`{column[:40]}`" for column in self.schema]
        listed = ", ".join(columns[:30]) + (", ..." if columns[30:] else "")
        return IntentoryError(
            f"{self.name} has no {what}. Its columns are {listed}. {remedy}".strip()
        )

    def ask_for_text(self, doubt: str) -> IntentoryError:
        return IntentoryError(
            f"{self.name} {doubt}. Give the path to the users' own words with --text-column. It "
            f"has texts under {', '.join(f'`{path}`' for path in self.choices)}."
        )

    def error(self, line: int, complaint: str) -> IntentoryError:
        return IntentoryError(f"{self.name}, {self.unit} {line:,}, {complaint}")

    def parsed(
        self, rows: pl.DataFrame, cells: pl.Series, parse: Callable[[str], object], kind: Any
    ) -> pl.Series:
        """The `cells` of one column of `rows`, each distinct one parsed once. The words of a
        ValueError complete the message."""
        known = {}
        for cell in cells.drop_nulls().unique(maintain_order=True):
            try:
                known[cell] = parse(cell)
            except IntentoryError:
                raise
            except ValueError as error:
                line, written = rows.filter(cells == cell).select(LINE, cells.name).row(0)
                complaint = f"has `{str(written)[:40]}` under `{cells.name}`, {error}"
                raise self.error(line, complaint) from None
        return cells.replace_strict(known, default=None, return_dtype=kind)

    def text(self, column: str | None) -> pl.Expr:
        """A column of any type as trimmed text; null where it is blank, or there is no column."""
        if column is None:
            return pl.lit(None, pl.String)
        kind, cell = self.schema[column], pl.col(column)
        if isinstance(kind, pl.List) and not kind.inner.is_nested():  # several labels
            cell = cell.cast(pl.List(pl.String)).list.join("|")
        elif kind.is_nested() or kind in (pl.Object, pl.Duration, pl.Binary):
            held = "lists or records" if kind.is_nested() else kind
            raise IntentoryError(f"The column `{column}` of {self.name} holds {held}, not text.")
        elif kind.is_float():  # as pandas makes of whole numbers with gaps
            cell = cell.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return blank_to_null(cell.cast(pl.String))


def blank_to_null(cell: pl.Expr) -> pl.Expr:
    return cell.str.strip_chars(PADDING).replace("", None)


def without_empty_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` holds text, and LINE last."""
    blank = [blank_to_null(pl.col(name)).is_null() for name in rows.columns[:-1]]
    # Blank cells sort first or are not ASCII, which rules most batches out at little cost.
    first = pl.first()
    suspects = rows.filter(first.is_null() | (first < "!") | (first > "~"))
    if not suspects.select(blank[0].any()).item():
        return rows
    return rows.filter(~pl.all_horizontal(blank))


def lazily(batches: Callable[[], Iterator[pl.DataFrame]], schema: pl.Schema) -> pl.LazyFrame:
    """A lazy frame over batches. Their IntentoryError reaches whoever collects it."""

    def source(
        columns: list[str] | None, keep: pl.Expr | None, most: int | None, _: int | None
    ) -> Iterator[pl.DataFrame]:
        for batch in batches():
            if most is not None:
                batch = batch.head(most)
                most -= len(batch)
            batch = batch if keep is None else batch.filter(keep)
            yield batch if columns is None else batch.select(columns)
            if most == 0:
                return

    return register_io_source(source, schema=schema)
