"""Labelled examples in one shape."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats import markup
from intentory.formats.bots.bot import Bot
from intentory.formats.bots.rasa_project import YAML
from intentory.formats.bots.reading import read_bot
from intentory.formats.entity_lists import EntityLists
from intentory.formats.files import suffix_of
from intentory.formats.non_queries import TOO_LONG, skip_reason
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables import columns as usual
from intentory.formats.tables import find_column, missing_column, open_table, text_column
from intentory.formats.tables.columns import matching
from intentory.formats.tables.table import LINE, Table
from intentory.labels import Origin
from intentory.progress import counted, log

_SCHEMA = pl.Schema(
    dict.fromkeys(("text", "label", "origin", "skipped"), pl.String())
    | {"entities": markup.ENTITIES, LINE: pl.Int64()}
)


def read_examples(
    source: Source, options: ReadOptions, origins: bool = False, entities: bool = False
) -> pl.DataFrame:
    """`text`, without markup, and `label`. Rows that are not yet labelled are counted and left out.

    `origins` adds `origin`: what an exported file says, and otherwise "given".
    `entities` adds the markup, as a column of `markup.ENTITIES`.
    """
    if bot := read_bot(source, options):
        how, table, text, label = bot.tool, _bot_table(bot, source), "text", "label"
    else:
        table = open_table(
            _by_intent(source, options) if isinstance(source, Mapping) else source, options
        )
        text, label = text_column(table, options), _label_column(table, options)
        how = f"`{text}` as text, `{label}` as label"
    rows = _rows(table, text, label)
    kept = rows.filter(pl.col("skipped").is_null())
    if table.schema.get("entities") != markup.ENTITIES:
        kept = _unmarked(kept, table)
    skipped = rows["skipped"].drop_nulls().value_counts().sort("skipped").iter_rows()
    notes = "".join(f", {count:,} skipped ({reason})" for reason, count in skipped)
    # A project's stories and domain come along with a pattern such as data/*.yml.
    may_be_empty = isinstance(source, str | os.PathLike) and suffix_of(source) in YAML
    if kept.is_empty() and not may_be_empty:
        raise IntentoryError(f"{table.name} has no labelled examples (read {how}{notes}).")
    if marked := int((kept["entities"].list.len() > 0).sum()):
        notes = f", {marked:,} with entities{notes}"
    log.info(
        f"Read {Path(source_name(source)).name} ({how}): {counted(len(kept), 'example')}{notes}."
    )
    wanted = {"text": True, "label": True, "origin": origins, "entities": entities}
    return kept.select(column for column in wanted if wanted[column])


def read_entity_lists(source: Source, options: ReadOptions) -> EntityLists:
    """The synonyms, lookups and regexes beside a source's examples. A table has none."""
    return bot.lists if (bot := read_bot(source, options)) else EntityLists()


def _rows(table: Table, text: str, label: str) -> pl.DataFrame:
    reasons = {
        "not matching --where": ~table.where,
        "no text": table.text(text).is_null(),
        "no label": table.text(label).str.strip_chars("| ").fill_null("") == "",
        TOO_LONG: table.text(text).str.len_chars() > limits.TEXT_CHARACTERS,
        "repeated header": (table.text(text) == text) & (table.text(label) == label),
    }
    stated = matching(table.schema, ["origin"])[:1]
    stated = [column for column in stated if not table.schema[column].is_nested()]
    origin = table.text(stated[0]).str.to_lowercase() if stated else pl.lit("")
    spans = ["entities"] if table.schema.get("entities") == markup.ENTITIES else []
    batches = (
        batch.select(
            text=table.text(text),
            label=table.text(label).str.replace_all("\xa0", " "),  # as pasted from a web page
            origin=pl.when(origin.is_in([*map(str, Origin)]))
            .then(origin)
            .otherwise(pl.lit("given")),
            skipped=skip_reason(reasons),
            entities=pl.coalesce(*spans, pl.lit([], markup.ENTITIES)),
            **{LINE: LINE},
        )
        for batch in table.numbered([text, label, *stated, *spans])
    )
    return pl.concat([pl.DataFrame(schema=_SCHEMA), *batches], rechunk=True)


def _unmarked(rows: pl.DataFrame, table: Table) -> pl.DataFrame:
    """With the markup moved from `text` to `entities`."""
    if not rows["text"].str.contains(r"\][(\[{]").any():
        return rows
    read = []
    for text, line in rows.select("text", LINE).iter_rows():
        try:
            read.append(markup.parse(text))
        except ValueError as error:
            raise table.error(line, f"has bad entity markup: {error}.") from None
    if any(spans for _, spans in read):  # else stray brackets are only brackets
        for text, line in rows.select("text", LINE).iter_rows():
            if fault := markup.broken(text):
                raise table.error(
                    line, f"has bad entity markup at `{fault}`. Write it as [value](type)."
                )
    texts = pl.Series("text", [text for text, _ in read], pl.String)
    return rows.with_columns(texts, markup.entities_column(spans for _, spans in read))


def _bot_table(bot: Bot, source: Source) -> Table:
    rows = pl.DataFrame(
        [each[:2] for each in bot.examples],
        dict.fromkeys(("text", "label"), pl.String),
        orient="row",
    )
    return Table.of(
        str(source), rows.with_columns(markup.entities_column(e.spans for e in bot.examples))
    )


def _by_intent(given: Mapping[Any, Any], options: ReadOptions) -> Any:
    """A dict of each intent's texts as rows. One with a text and a label column stays as it is."""
    columns = ((options.text_column, *usual.TEXT), (options.label_column, *usual.LABEL))
    if all(matching(map(str, given), filter(None, names)) for names in columns):
        return given
    rows = []
    for intent, texts in given.items():
        if not (isinstance(texts, str) or hasattr(texts, "__iter__")) or isinstance(texts, Mapping):
            raise IntentoryError(
                f"Give a list of texts for `{intent}`, not {type(texts).__name__}."
            )
        rows += [(t, str(intent)) for t in ([texts] if isinstance(texts, str) else texts)]
    return {"text": [text for text, _ in rows], "label": [label for _, label in rows]}


def _label_column(table: Table, options: ReadOptions) -> str:
    if column := find_column(table, usual.LABEL, options.label_column):
        return column
    raise missing_column(table, "label column", "Name it with --label-column.")
