"""Another system's predictions in one shape."""

import polars as pl

from intentory.formats.messages import find_message
from intentory.formats.options import ReadOptions
from intentory.formats.outcomes import FALLBACKS
from intentory.formats.sources import Source
from intentory.formats.tables import columns as usual
from intentory.formats.tables.counts import read_counts
from intentory.formats.tables.opening import open_table
from intentory.formats.tables.table import LINE
from intentory.labels import NONE
from intentory.progress import log

# Such a table often has the true label too, so the names that can only mean an answer come first.
_ANSWER = (*usual.words("prediction"), "intent", *usual.LABEL)


def read_predictions(source: Source, options: ReadOptions) -> pl.DataFrame:
    """`text`, `intent` and `count`. A blank answer, or a bot's fallback, is `none`."""
    table = open_table(source, options)
    message, answer = find_message(table, options), table.find(_ANSWER)
    if answer is None:
        raise table.missing("column of predictions", "Call it `prediction`.")
    log.info(f"The old answers are the column `{answer}` of {table.name}.")
    intent = table.text(answer).fill_null(NONE).replace(FALLBACKS, NONE)
    # The column that the user named is the log's, which this table need not have.
    names = [*filter(None, [options.count_column]), *usual.COUNT]
    count = None if options.count_column == "none" else table.find(names)
    rows = table.select(text=message.text, intent=intent, count=pl.lit(1, pl.Int64))
    if count:
        cells = table.select(**{name: pl.col(name) for name in (count, LINE)})
        rows = rows.with_columns(count=read_counts(table, cells, count, options).fill_null(1))
    return rows.drop_nulls()
