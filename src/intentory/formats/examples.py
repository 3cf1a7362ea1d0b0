"""Labelled examples in one shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats import markup
from intentory.formats.articles import open_articles
from intentory.formats.bots.bot import Bot
from intentory.formats.bots.rasa_project import YAML
from intentory.formats.bots.reading import read_bot
from intentory.formats.entity_lists import EntityLists
from intentory.formats.files import suffix_of
from intentory.formats.messages import find_message, joined, text_names, without_html
from intentory.formats.non_queries import TOO_LONG, skip_reason
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables import columns as usual
from intentory.formats.tables.columns import matching
from intentory.formats.tables.opening import open_table
from intentory.formats.tables.table import LINE, Table
from intentory.labels import Origin
from intentory.progress import counted, log

_HEADINGS = (*usual.TEXT, *usual.DESCRIPTION, *usual.LABEL)


@dataclass(frozen=True)
class _Columns:
    """Where a table has the parts of its examples."""

    form: str  # "example", "name" or "article"
    text: pl.Expr
    label: pl.Expr
    how: str  # they were read, in words
    description: str | None = None


def read_examples(
    source: Source,
    options: ReadOptions,
    origins: bool = False,
    entities: bool = False,
    forms: bool = False,
) -> pl.DataFrame:
    """`text`, without markup, and `label`. Rows that are not yet labelled are counted and left out.

    `origins` adds `origin`: what an exported file says, and otherwise "given".
    `entities` adds the markup, as a column of `markup.ENTITIES`.
    `forms` adds `description`, the intent's or null, and `form`: "example"; "name", whose text is
    an intent's name in words and its description; or "article", whose label is its title.
    """
    if bot := read_bot(source, options):
        table = _bot_table(bot, source)
        columns = _Columns("example", table.text("text"), table.text("label"), bot.tool)
    elif articles := open_articles(source, options):
        table, columns = articles, _articles(articles, "title", "body")
    else:
        given = _by_intent(source, options) if isinstance(source, Mapping) else source
        table = open_table(given, options, _HEADINGS)
        columns = _find_columns(table, options)
    rows, how = _rows(table, columns), columns.how
    kept = rows.filter(pl.col("skipped").is_null()).with_columns(form=pl.lit(columns.form))
    if table.schema.get("entities") != markup.ENTITIES and columns.form == "example":
        kept = _unmarked(kept, table)
    skipped = rows["skipped"].drop_nulls().value_counts().sort("skipped").iter_rows()
    notes = "".join(f", {count:,} skipped ({reason})" for reason, count in skipped)
    # A project's stories and domain come along with a pattern such as data/*.yml.
    if kept.is_empty() and suffix_of(source) not in YAML:
        raise IntentoryError(f"{table.name} has no labelled examples (read {how}{notes}).")
    if marked := int((kept["entities"].list.len() > 0).sum()):
        notes = f", {marked:,} with entities{notes}"
    log.info(
        f"Read {Path(source_name(source)).name} ({how}): {counted(len(kept), columns.form)}{notes}."
    )
    wanted = {"text": True, "label": True, "origin": origins, "entities": entities}
    wanted |= {"form": forms, "description": forms}
    return kept.select(column for column in wanted if wanted[column])


def read_entity_lists(source: Source, options: ReadOptions) -> EntityLists:
    """The synonyms, lookups and regexes beside a source's examples. A table has none."""
    return bot.lists if (bot := read_bot(source, options)) else EntityLists()


def _find_columns(table: Table, options: ReadOptions) -> _Columns:
    named = options.label_column
    label = None if named == "none" else table.find(usual.LABEL, named)
    title, about = table.find(usual.TITLE), table.find(usual.DESCRIPTION)
    body = table.find([*usual.BODY, "text", "article", "answer"])
    if title and body and label in (None, title):
        return _articles(table, title, body)
    has_text = table.find([*filter(None, [options.text_column]), *text_names(table)])
    if about and not (label or has_text):
        label = table.find(usual.words("name"))
    if not label:
        raise table.missing("label column", "Name it with --label-column.")
    column = None
    if not (has_text or (about and usual.subjects_of(about, table.schema))):
        if (about or len(table.schema) == 1) and table.sample(label).is_unique().all():
            return _names(table, label, about)
        column = about  # labels repeat, so these are tickets with only a description
    message = find_message(table, options, column)
    how = f"{message} as text, `{label}` as label"
    about = None if about in message.columns else about
    return _Columns("example", message.text, table.text(label), how, about)


def _names(table: Table, label: str, about: str | None) -> _Columns:
    """`TopUp` and its description read as "top up: description"."""
    name = table.text(label)
    words = name.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.to_lowercase()
    words = words.str.replace_all(r"[\s_./-]+", " ").str.strip_chars()
    text = pl.concat_str(words, table.text(about), separator=": ", ignore_nulls=True)
    return _Columns("name", text, name, f"`{label}` as the names of intents", about)


def _articles(table: Table, title: str, body: str) -> _Columns:
    """The start of a long article says what it is about. In a label, `|` would join two."""
    heading = without_html(table.text(title))
    text = joined(heading, without_html(table.text(body))).str.head(limits.TEXT_CHARACTERS)
    label = heading.str.replace_all("|", "/", literal=True).str.replace_all(r"\s+", " ")
    return _Columns("article", text, label, f"`{title}` and `{body}` as articles")


def _rows(table: Table, columns: _Columns) -> pl.DataFrame:
    text, label = pl.col("text"), pl.col("label")
    used = {*columns.text.meta.root_names(), *columns.label.meta.root_names()}
    about = columns.description
    stated = [c for c in matching(table.schema, ["origin"]) if not table.schema[c].is_nested()]
    origin = table.text(stated[0] if stated else None).str.to_lowercase()
    has_spans = table.schema.get("entities") == markup.ENTITIES
    rows = table.select(
        text=columns.text,
        label=columns.label.str.replace_all("\xa0", " "),  # as pasted from a web page
        description=table.text(about if about and table.is_flat(about) else None),
        origin=pl.when(origin.is_in([*map(str, Origin)])).then(origin).otherwise(pl.lit("given")),
        entities=pl.col("entities").fill_null([]) if has_spans else pl.lit([], markup.ENTITIES),
        line=pl.col(LINE),
        wanted=table.where,
        header=pl.all_horizontal(table.text(column) == column for column in used),
    )
    reasons = {
        "not matching --where": ~pl.col("wanted"),
        "no text": text.is_null(),
        "no label": label.str.strip_chars("| ").fill_null("") == "",
        TOO_LONG: text.str.len_chars() > limits.TEXT_CHARACTERS,
        "repeated header": pl.col("header"),
    }
    return rows.with_columns(skipped=skip_reason(reasons))


def _unmarked(rows: pl.DataFrame, table: Table) -> pl.DataFrame:
    """With the markup moved from `text` to `entities`."""
    if not rows["text"].str.contains(r"\][(\[{]").any():
        return rows
    if not markup.is_marked_up(texts := rows["text"].to_list()):
        return rows.with_columns(text=pl.Series(map(markup.unescape, texts), dtype=pl.String))
    read = []
    for text, line in rows.select("text", "line").iter_rows():
        try:
            read.append(markup.parse(text))
        except ValueError as error:
            raise table.error(line, f"has bad entity markup: {error}.") from None
    types = {span.type for _, spans in read for span in spans}
    for text, line in rows.select("text", "line").iter_rows():
        if fault := markup.broken(text, types):
            complaint = f"has bad entity markup at `{fault}`. Write it as [value](type)."
            raise table.error(line, complaint)
    plain = pl.Series("text", [text for text, _ in read], pl.String)
    return rows.with_columns(plain, markup.entities_column(spans for _, spans in read))


def _bot_table(bot: Bot, source: Source) -> Table:
    rows = [(each.text, each.label) for each in bot.examples]
    frame = pl.DataFrame(rows, {"text": pl.String, "label": pl.String}, orient="row")
    entities = markup.entities_column(each.spans for each in bot.examples)
    return Table.of(str(source), frame.with_columns(entities))


def _by_intent(given: Mapping[Any, Any], options: ReadOptions) -> Any:
    """A dict of each intent's texts as rows. One with a text and a label column stays as it is."""
    texts = (options.text_column, *usual.TEXT, *usual.DESCRIPTION)
    columns = (texts, (options.label_column, *usual.LABEL, *usual.TITLE))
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
