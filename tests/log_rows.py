import polars as pl

from intentory import ReadOptions
from intentory.formats.logs import read_log


def read(source, *columns, **options):
    rows = read_log(source, ReadOptions(**options)).rows.collect()
    if "skipped" not in columns:
        rows = rows.filter(pl.col("skipped").is_null())
    rows = rows.select(columns or ("text", "url", "count", "clicks"))
    return rows.to_series().to_list() if len(columns) == 1 else rows.rows()
