"""How a CSV or TSV is written: its delimiter, its header, and which of its quotes count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import HEADER_ROWS, Header, column_names, find_header, unnamed
from intentory.formats.tables.formulas import unescape_formula

# Noncharacters stand in for a quoted cell's delimiters and line breaks while a block is split.
HIDDEN_DELIMITER, HIDDEN_BREAK, WAS_QUOTED = "\ufdd1", "\ufdd2", "\ufdd3"
INSIDE_QUOTES = '(?:[^"]++|"")*+'


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    columns: Sequence[str]
    quotes: bool | None  # None: a quote counts only where the cell needed it
    first_line: int = 1  # of the rows


def find_dialect(
    head: str, options: ReadOptions, names: Sequence[str], usual: str
) -> tuple[Header, Dialect] | None:
    """The delimiter is the one that gives the best header, `usual` if they tie."""
    skipped = (options.header_line or 1) - 1
    head = "".join(head.split("\n", skipped)[skipped:])
    depth, readings = HEADER_ROWS if options.header_line is None else 1, []
    for delimiter in options.delimiter or dict.fromkeys(usual + ",\t;|"):
        masked = mask_quoted(head, Dialect(delimiter, (), options.quotes is not False))
        lines = masked.split("\n", depth)[:depth]
        rows = [[_unmask(cell, delimiter) for cell in line.split(delimiter)] for line in lines]
        if header := find_header(rows, names):
            above = "\n".join(lines[: header.row + 1])
            first_line = skipped + above.count("\n") + above.count(HIDDEN_BREAK) + 2
            cells = pl.select(unescape_formula(pl.lit(pl.Series(rows[header.row])))).to_series()
            quotes = options.quotes
            quoted_header = options.header_line != 0 and lines[header.row].startswith(WAS_QUOTED)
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


def mask_quoted(block: str, dialect: Dialect) -> str:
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
        inside = (
            inside.replace('""', '"')
            .replace(delimiter, HIDDEN_DELIMITER)
            .replace("\n", HIDDEN_BREAK)
        )
        return WAS_QUOTED + inside

    edge = re.escape(delimiter) + r"\n"
    if dialect.quotes and delimiter != " ":
        return re.sub(rf'(?<![^{edge}]) *+"({INSIDE_QUOTES})" *+(?=[{edge}])', mask, block)
    return re.sub(rf'"(?<![^{edge}]")({INSIDE_QUOTES})"(?=[{edge}])', mask, block)  # far quicker


def _unmask(cell: str, delimiter: str) -> str:
    return (
        cell.replace(HIDDEN_DELIMITER, delimiter)
        .replace(HIDDEN_BREAK, "\n")
        .replace(WAS_QUOTED, "")
    )
