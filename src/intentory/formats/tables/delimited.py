"""CSV and TSV, a block at a time. Polars parses standard blocks, and `_irregular` the rest."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.files import File, count_lines
from intentory.formats.options import ReadOptions
from intentory.formats.tables.dialect import (
    HIDDEN_BREAK,
    HIDDEN_DELIMITER,
    INSIDE_QUOTES,
    WAS_QUOTED,
    Dialect,
    mask_quoted,
)
from intentory.formats.tables.formulas import unescape_formula
from intentory.formats.tables.lines import lines_of
from intentory.formats.tables.table import LINE, Table, without_empty_rows


def open_delimited(file: File, options: ReadOptions, dialect: Dialect) -> Table:
    def read(_: list[str]) -> Iterator[pl.DataFrame]:
        for line, block in _whole_rows(file, options, dialect):
            rows = _regular(block, dialect)
            if rows is None:
                rows = _irregular(file.decode(line, block, options), dialect, file, line)
            rows = _numbered(rows, line, block)
            # In a single column, a quoted empty cell is a row.
            rows = without_empty_rows(rows) if len(dialect.columns) > 1 else rows.drop_nulls()
            escaped = rows.select(pl.col(pl.String).str.starts_with("'").any())
            yield rows.with_columns(
                unescape_formula(pl.col(each.name)) for each in escaped if each.item()
            )

    return Table(str(file), pl.Schema(dict.fromkeys(dialect.columns, pl.String)), read)


def _whole_rows(file: File, options: ReadOptions, dialect: Dialect) -> Iterator[tuple[int, bytes]]:
    """The blocks below the header, joined where one may end inside a quoted cell."""
    left_open = re.compile(
        rf'"(?<![^{re.escape(dialect.delimiter)}\n ]"){INSIDE_QUOTES}\Z'.encode()
    )
    start, held = 0, b""
    for line, block in file.blocks(options):
        if (above := dialect.first_line - line) > 0:
            line, block = dialect.first_line, b"".join(block.split(b"\n", above)[above:])
        start, held = start if held else line, held + block
        tail = max(len(held) - limits.QUOTED_BYTES, 0)
        if held and (dialect.quotes is False or not left_open.search(held, tail)):
            yield start, held
            held = b""
    if held:
        yield start, held


def _regular(block: bytes, dialect: Dialect) -> pl.DataFrame | None:
    """None unless the block is standard CSV, or has no quote to interpret."""
    delimiter, width = dialect.delimiter, len(dialect.columns)
    quoted = dialect.quotes is not False and b'"' in block
    if quoted:
        codes = np.frombuffer(block, np.uint8)
        quotes = np.flatnonzero(codes == ord('"'))
        if not dialect.quotes:
            if np.isin(codes[quotes - 1], [ord(delimiter), ord("\n")]).any():
                return None
            quoted = False
        elif (codes[quotes[::2] - 1] == ord(" ")).any():  # padding before an opening quote
            return None
    with suppress(pl.exceptions.PolarsError):
        rows = pl.read_csv(
            (delimiter.join(f"_{n}" for n in range(width)) + "\n").encode() + block,
            separator=delimiter,
            quote_char='"' if quoted else None,
            infer_schema=False,
        )
        if rows.width == width:
            rows.columns = list(dialect.columns)
            return rows.rechunk()
    return None


def _irregular(block: str, dialect: Dialect, file: File, line: int) -> pl.DataFrame:
    """Stray quotes are text, and so are the commas of a table with one column."""
    delimiter, width = dialect.delimiter, len(dialect.columns)
    lines = lines_of(mask_quoted(block, dialect))
    if width == 1:
        rows = lines.str.strip_chars_end(delimiter).alias(dialect.columns[0]).to_frame()
    else:
        rows = lines.str.splitn(delimiter, width + 1).struct.unnest()
        beyond = rows.drop_in_place(rows.columns[-1]).str.strip_chars(f"{delimiter} {WAS_QUOTED}")
        # Google Analytics writes `Grand total`, in any language, beside a first row of totals.
        first, *_, last = ((cell or "").strip(f" {WAS_QUOTED}") for cell in rows.row(0))
        if line == dialect.first_line and not first and re.fullmatch(r"[\d.]+", last):
            beyond[0] = None
        beyond = beyond.replace("Grand total", None)
        if len(ragged := (beyond != "").arg_true()):
            line += ragged[0] + int(lines.head(ragged[0]).str.count_matches(HIDDEN_BREAK).sum())
            raise IntentoryError(
                f"{file}, line {line:,}, has more cells than the {width} of the header. Put "
                f"quotes around a cell that holds `{delimiter.replace(chr(9), 'tab')}`, or see "
                "--delimiter, --header-line and --quotes."
            )
        rows.columns = list(dialect.columns)
    marks = {HIDDEN_DELIMITER: delimiter, HIDDEN_BREAK: "\n", WAS_QUOTED: ""}
    return rows.select(pl.all().replace("", None).str.replace_many(marks))


def _numbered(rows: pl.DataFrame, line: int, block: bytes) -> pl.DataFrame:
    number = pl.int_range(line, line + len(rows))
    if b'"' in block and len(rows) != count_lines(block):
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        number = number + breaks.cum_sum() - breaks
    return rows.with_columns(number.alias(LINE))
