"""Another system's predictions in one shape."""

import polars as pl

from intentory.formats.messages import find_message
from intentory.formats.options import ReadOptions
from intentory.formats.outcomes import FALLBACKS
from intentory.formats.sources import Source
from intentory.formats.tables import columns as usual
from intentory.formats.tables import find_column, missing_column, open_table
from intentory.formats.tables.counts import read_counts
from intentory.labels import NONE
from intentory.progress import log

# Such a table often has the true label too, so the names that can only mean an answer come first.
_ANSWER = (
    *("prediction", "predicted", "predicted intent", "predicted label", "intent prediction"),
    *("pred", "预测", "预测意图", "intent", *usual.LABEL),
)


def read_predictions(source: Source, options: ReadOptions) -> pl.DataFrame:
    """`text`, `intent` and `count`. A blank answer, or a bot's fallback, is `none`."""
    table = open_table(source, options)
    message, answer = find_message(table, options), find_column(table, _ANSWER)
    if answer is None:
        raise missing_column(table, "column of predictions", "Call it `prediction`.")
    log.info(f"The old answers are the column `{answer}` of {table.name}.")
    intent = table.text(answer).fill_null(NONE).replace(FALLBACKS, NONE)
    # The column that the user named is the log's, which this table need not have.
    names = [*filter(None, [options.count_column]), *usual.COUNT]
    count = None if options.count_column == "none" else find_column(table, names)
    batches = (
        batch.select(
            text=message.text,
            intent=intent,
            count=read_counts(table, batch, count, options).fill_null(1)
            if count
            else pl.lit(1, pl.Int64),
        )
        for batch in table.numbered([*message.columns, answer, *filter(None, [count])])
    )
    empty = pl.DataFrame(schema={"text": pl.String, "intent": pl.String, "count": pl.Int64})
    return pl.concat([empty, *batches]).drop_nulls()
