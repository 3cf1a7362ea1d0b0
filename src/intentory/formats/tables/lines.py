"""Files of one text a line."""

from collections.abc import Iterator

import polars as pl

from intentory.formats.files import File
from intentory.formats.options import ReadOptions
from intentory.formats.tables.table import LINE, Table


def open_lines(file: File, options: ReadOptions) -> Table:
    """One text a line, commas and all."""

    def read(_: list[str]) -> Iterator[pl.DataFrame]:
        for line, block in file.blocks(options):
            yield (
                lines_of(file.decode(line, block, options))
                .to_frame("text")
                .with_row_index(LINE, line)
            )

    return Table(str(file), pl.Schema({"text": pl.String}), read)


def lines_of(block: str) -> pl.Series:
    lines: pl.Series = pl.Series([block[:-1]]).str.split("\n")[0]
    return lines
