"""Files that are read line by line: one text a line, and the two public search logs."""

from collections.abc import Iterator

import polars as pl

from intentory.formats.files import File
from intentory.formats.options import ReadOptions
from intentory.formats.tables.table import LINE, Table, without_empty_rows

_CELLS = pl.col("text").str.split("\t")
_FIRST, _SECOND, _THIRD = (_CELLS.list.get(n, null_on_oob=True) for n in range(3))
# For each layout: how many cells a line may have, and the columns. User ids are never read.
_LAYOUTS = {
    "orcas": ((4,), {"query": _SECOND, "url": _CELLS.list.last()}),
    "sogouq": (
        (5, 6),
        {
            # 2008 has [the+query] and a time of day; 2011 has the query and a full timestamp.
            "query": pl.when(_FIRST.str.contains(":", literal=True))
            .then(_THIRD.str.strip_prefix("[").str.strip_suffix("]"))
            .otherwise(_THIRD)
            .str.replace_all(r"(?i)((?-u:\b)c\+\+)\+*|\++", "$1 "),
            "url": _CELLS.list.last(),
            "date": _FIRST,
        },
    ),
}


def open_lines(file: File, options: ReadOptions) -> Table:
    """One text a line, commas and all."""

    def read(_: list[str]) -> Iterator[pl.DataFrame]:
        for line, block in file.lines(options):
            yield lines_of(block).to_frame("text").with_row_index(LINE, line)

    return Table(str(file), pl.Schema({"text": pl.String}), read)


def open_search_log(file: File, options: ReadOptions, layout: str) -> Table:
    widths, columns = _LAYOUTS[layout]

    def read(_: list[str]) -> Iterator[pl.DataFrame]:
        for batch in open_lines(file, options).numbered(["text"]):
            lines = without_empty_rows(batch)
            rows = lines.lazy().select(LINE, width=_CELLS.list.len(), **columns).collect()
            for number, width in rows.filter(~pl.col("width").is_in(widths))[LINE, "width"].rows():
                raise table.error(
                    number,
                    f"has {width} tab-separated cells, which does not fit --layout {layout}.",
                )
            yield rows

    table = Table(str(file), pl.Schema(dict.fromkeys(columns, pl.String)), read)
    return table


def lines_of(block: str) -> pl.Series:
    lines: pl.Series = pl.Series([block[:-1]]).str.split("\n")[0]
    return lines
