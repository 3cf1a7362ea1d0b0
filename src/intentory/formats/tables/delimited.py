"""CSV and TSV: finding the dialect, and reading a block at a time.

Polars parses the standard blocks, and `_irregular` those with stray quotes or extra cells.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.files import File, count_lines
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import HEADER_ROWS, Header, column_names, find_header, unnamed
from intentory.formats.tables.formulas import unescape_formula
from intentory.formats.tables.lines import lines_of
from intentory.formats.tables.table import LINE, Table, without_empty_rows

# Noncharacters stand in for a quoted cell's delimiters and line breaks while a block is split.
_HIDDEN_DELIMITER, _HIDDEN_BREAK, _WAS_QUOTED = "\ufdd1", "\ufdd2", "\ufdd3"
_INSIDE_QUOTES = '(?:[^"]++|"")*+'


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    columns: Sequence[str]
    quotes: bool | None  # None: a quote counts only where the cell needed it
    first_line: int = 1  # of the rows


def find_dialect(
    head: str, options: ReadOptions, names: Sequence[str], usual: str
) -> tuple[Header, Dialect] | None:
    """The delimiter is the one that gives the best header; `usual` if tied."""
    skipped = (options.header_line or 1) - 1
    head = "".join(head.split("\n", skipped)[skipped:])
    depth, readings = HEADER_ROWS if options.header_line is None else 1, []
    for delimiter in options.delimiter or dict.fromkeys(usual + ",\t;|"):
        masked = _mask_quoted(head, Dialect(delimiter, (), options.quotes is not False))
        lines = masked.split("\n", depth)[:depth]
        unmask = str.maketrans(_unmasked(delimiter))
        rows = [[cell.translate(unmask) for cell in line.split(delimiter)] for line in lines]
        if header := find_header(rows, names):
            above = "\n".join(lines[: header.row + 1])
            first_line = skipped + above.count("\n") + above.count(_HIDDEN_BREAK) + 2
            cells = pl.select(unescape_formula(pl.lit(pl.Series(rows[header.row])))).to_series()
            quotes = options.quotes
            quoted_header = options.header_line != 0 and lines[header.row].startswith(_WAS_QUOTED)
            if quotes is None and (delimiter != "\t" or quoted_header):
                quotes = True
            dialect = Dialect(delimiter, column_names(cells), quotes, first_line)
            if options.header_line == 0:
                dialect = Dialect(delimiter, unnamed(len(cells)), quotes)
            readings.append((header, dialect))
    return max(readings, key=lambda reading: _fit(*reading), default=None)


def _fit(header: Header, dialect: Dialect) -> tuple[int, ...]:
    """Known names count most, then having several columns, then an early and a wide header."""
    earliness = -dialect.first_line if header.known else 0
    return header.known, header.width > 1, earliness, header.width


def _mask_quoted(block: str, dialect: Dialect) -> str:
    """Take the quotes off every quoted cell, and hide what would split it."""
    if dialect.quotes is False:
        return block
    delimiter, width = dialect.delimiter, len(dialect.columns)

    def needed_quotes(start: int, end: int, inside: str) -> bool:
        if delimiter not in inside and "\n" not in inside:
            return not inside or '"' in inside or "," in inside  # Excel quotes commas anyway
        # Two stray quotes must not swallow the rows between them.
        first = block[block.rfind("\n", 0, start) + 1 : block.find("\n", start)]
        last = block[block.rfind("\n", 0, end) + 1 : block.find("\n", end)]
        return not first.count(delimiter) == last.count(delimiter) == width - 1

    def mask(cell: re.Match[str]) -> str:
        inside = cell[1]
        if not (dialect.quotes or needed_quotes(cell.start(1), cell.end(1), inside)):
            return cell[0]
        inside = inside.replace(delimiter, _HIDDEN_DELIMITER).replace("\n", _HIDDEN_BREAK)
        return _WAS_QUOTED + inside.replace('""', '"')

    edge = re.escape(delimiter) + r"\n"
    if dialect.quotes and delimiter != " ":
        return re.sub(rf'(?<![^{edge}]) *+"({_INSIDE_QUOTES})" *+(?=[{edge}])', mask, block)
    return re.sub(rf'"(?<![^{edge}]")({_INSIDE_QUOTES})"(?=[{edge}])', mask, block)  # far quicker


def _unmasked(delimiter: str) -> dict[str, str]:
    return {_HIDDEN_DELIMITER: delimiter, _HIDDEN_BREAK: "\n", _WAS_QUOTED: ""}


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
        rf'"(?<![^{re.escape(dialect.delimiter)}\n ]"){_INSIDE_QUOTES}\Z'.encode()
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
    lines = lines_of(_mask_quoted(block, dialect))
    if width == 1:
        rows = lines.str.strip_chars_end(delimiter).alias(dialect.columns[0]).to_frame()
    else:
        rows = lines.str.splitn(delimiter, width + 1).struct.unnest()
        beyond = rows.drop_in_place(rows.columns[-1]).str.strip_chars(f"{delimiter} {_WAS_QUOTED}")
        # Google Analytics writes `Grand total`, in any language, beside a first row of totals.
        first, *_, last = ((cell or "").strip(f" {_WAS_QUOTED}") for cell in rows.row(0))
        if line == dialect.first_line and not first and re.fullmatch(r"[\d.]+", last):
            beyond[0] = None
        beyond = beyond.replace("Grand total", None)
        if len(ragged := (beyond != "").arg_true()):
            line += ragged[0] + int(lines.head(ragged[0]).str.count_matches(_HIDDEN_BREAK).sum())
            raise IntentoryError(
                f"{file}, line {line:,}, has more cells than the {width} of the header. Put "
                f"quotes around a cell that holds `{delimiter.replace(chr(9), 'tab')}`, or see "
                "--delimiter, --header-line and --quotes."
            )
        rows.columns = list(dialect.columns)
    return rows.select(pl.all().replace("", None).str.replace_many(_unmasked(delimiter)))


def _numbered(rows: pl.DataFrame, line: int, block: bytes) -> pl.DataFrame:
    """With the line that each row starts on. A quoted cell may span several."""
    number = pl.int_range(line, line + len(rows))
    if b'"' in block and len(rows) != count_lines(block):
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        number = number + breaks.cum_sum() - breaks
    return rows.with_columns(number.alias(LINE))
