"""Excel workbooks: every cell as the text that it holds."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from xml.etree import ElementTree
from zipfile import ZipFile

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.files import File, damaged, open_archive, read_bytes
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import HEADER_ROWS, column_names, find_header, unnamed
from intentory.formats.tables.table import BATCH, LINE, Table, without_empty_rows

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^<>]*(?<!/)>')  # filled, and beyond column Z
_LAST_CELL = re.compile(rb'.* r="[A-Z]+(\d{1,10})"[^<>]*(?<!/)>', re.DOTALL)


def open_sheets(file: File, options: ReadOptions, names: Sequence[str]) -> dict[str, Table]:
    """The sheet that the user named; failing that, every visible one that is not empty."""
    import fastexcel

    tables = {}
    try:
        with open_archive(file) as archive:
            parts = _parts(archive)
            chosen = [name for name in parts if name.lower() == (options.sheet or "").lower()]
            merged = {
                name: _merged_cells(archive.read(parts[name]), f"The sheet `{name}` of {file}")
                for name in chosen or parts
            }
        workbook = fastexcel.read_excel(read_bytes(file))
        for name, ranges in merged.items():
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if chosen or sheet.visible == "visible":
                cells = sheet.to_polars()
                cells.columns = [str(column.absolute_index) for column in sheet.selected_columns]
                place = f"{file} (sheet `{name}`)" if len(parts) > 1 else str(file)
                if table := _table(place, cells, ranges, options, names):
                    tables[name] = table
    except (fastexcel.FastExcelError, ElementTree.ParseError, LookupError) as error:
        raise damaged(file, error) from None
    return tables


def _parts(archive: ZipFile) -> dict[str, str]:
    """Where in the archive each worksheet is."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/").removeprefix("xl/")
        for link in links
        if link.attrib["Type"].endswith("/worksheet")
    }
    return {
        sheet.attrib["name"]: targets[value]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.attrib.items()
        if key.endswith("}id") and value in targets
    }


def _merged_cells(xml: bytes, name: str) -> list[tuple[int, int, int]]:
    """Column, first row and last row, from 0. Also refuses a sheet too vast to lay out."""
    width = max(map(_column, set(_FAR_CELL.findall(xml))), default=25) + 1
    height = int(last[1]) if (last := _LAST_CELL.match(xml)) else 0
    if width * height > limits.SHEET_CELLS:
        raise IntentoryError(
            f"{name} spans {height:,} rows and {width:,} columns, and the limit is "
            f"{limits.SHEET_CELLS:,} cells. Delete the stray cells far from the table."
        )
    return [(_column(c), int(top) - 1, int(end) - 1) for c, top, end in _MERGED.findall(xml)]


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0) - 1


def _table(
    name: str,
    cells: pl.DataFrame,
    merged: list[tuple[int, int, int]],
    options: ReadOptions,
    names: Sequence[str],
) -> Table | None:
    above = options.header_line  # how many rows lie above the data
    if above is None and (header := find_header(cells.head(HEADER_ROWS).rows(), names)):
        above = header.row + 1
    if above is None or above > len(cells):
        return None
    for column in {column for column, _, _ in merged if str(column) in cells.columns}:
        origin = list(range(len(cells)))
        for _, first, last in (each for each in merged if each[0] == column and each[1] >= above):
            origin[first : last + 1] = [first] * len(origin[first : last + 1])
        cells = cells.with_columns(pl.col(str(column)).gather(origin))
    cells = cells.select(each for each in cells if each.slice(max(above - 1, 0)).count())
    if not cells.width:
        return None
    rows = cells.slice(above)
    rows.columns = column_names(cells.row(above - 1)) if above else unnamed(cells.width)
    schema = rows.schema
    rows = rows.with_row_index(LINE, above + 1).select(*schema, LINE)

    def read(_: list[str]) -> Iterator[pl.DataFrame]:
        return without_empty_rows(rows).iter_slices(BATCH)

    return Table(name, schema, read, "row")
