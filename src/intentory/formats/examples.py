"""Labelled examples in one shape."""

import os
from pathlib import Path

import polars as pl

from intentory import limits
from intentory.formats.bots.dialogflow import is_dialogflow, read_dialogflow
from intentory.formats.bots.fasttext import is_fasttext, read_fasttext
from intentory.formats.files import suffix_of
from intentory.formats.logs import TOO_LONG
from intentory.formats.options import ReadOptions
from intentory.formats.sources import LAYOUT_OF, YAML, Source, rasa_files, source_name
from intentory.formats.tables import columns as usual
from intentory.formats.tables import find_column, missing_column, open_table, text_column
from intentory.formats.tables.columns import matching
from intentory.formats.tables.table import Table
from intentory.labels import Origin
from intentory.progress import counted, log

_SCHEMA = dict.fromkeys(("text", "label", "origin", "skipped"), pl.String)


def read_examples(source: Source, options: ReadOptions, origins: bool = False) -> pl.DataFrame:
    """`text` and `label`. Rows that are not yet labelled are counted and left out.

    `origins` adds `origin`: what an exported file says, and otherwise "given".
    """
    if found := _other_tools(source, options):
        how, table, text, label = found[0], Table.of(str(source), found[1]), "text", "label"
    else:
        table = open_table(source, options)
        text, label = text_column(table, options, source), _label_column(table, options, source)
        how = f"`{text}` as text, `{label}` as label"
    reasons = {
        "not matching --where": ~table.where,
        "no text": table.text(text).is_null(),
        "no label": table.text(label).str.strip_chars("| ").fill_null("") == "",
        TOO_LONG: table.text(text).str.len_chars() > limits.TEXT_CHARACTERS,
        "repeated header": (table.text(text) == text) & (table.text(label) == label),
    }
    why = pl.coalesce(pl.when(test).then(pl.lit(why)) for why, test in reasons.items())
    stated = matching(table.schema, ["origin"])[:1] if origins else []
    origin = table.text(stated[0]).str.to_lowercase() if stated else pl.lit("")
    origin = pl.when(origin.is_in([*map(str, Origin)])).then(origin).otherwise(pl.lit("given"))
    intents = table.text(label).str.replace_all("\xa0", " ")  # as pasted from a web page
    batches = (
        batch.select(text=table.text(text), label=intents, origin=origin, skipped=why)
        for batch in table.numbered([text, label, *stated])
    )
    rows = pl.concat([pl.DataFrame(schema=_SCHEMA), *batches], rechunk=True)
    kept = rows.filter(pl.col("skipped").is_null()).drop("skipped")
    skipped = rows["skipped"].drop_nulls().value_counts().sort("skipped").iter_rows()
    notes = "".join(f", {count:,} skipped ({reason})" for reason, count in skipped)
    log.info(
        f"Read {Path(source_name(source)).name} ({how}): {counted(len(kept), 'example')}{notes}."
    )
    return kept if origins else kept.drop("origin")


def _label_column(table: Table, options: ReadOptions, source: Source) -> str:
    if column := find_column(table, usual.LABEL, options.label_column, source):
        return column
    raise missing_column(table, source, "label column", "Name it with --label-column.")


def _other_tools(source: Source, options: ReadOptions) -> tuple[str, pl.DataFrame] | None:
    """The training data of Rasa, Dialogflow or fastText, and which of them it is."""
    if not isinstance(source, str | os.PathLike) or options.layout:
        return None
    if is_dialogflow(source):
        return "Dialogflow", read_dialogflow(source)
    if (folder := Path(source).is_dir()) or suffix_of(source) in YAML:
        from intentory.formats.bots.rasa import read_rasa

        files = rasa_files(Path(source)) if folder else [Path(source)]
        return ("Rasa", pl.concat(read_rasa(file, options) for file in files)) if files else None
    text = LAYOUT_OF.get(suffix_of(source), "lines") == "lines" and suffix_of(source) != ".zip"
    if text and is_fasttext(source, options):
        return "fastText", read_fasttext(source, options)
    return None
