"""What a user wrote, from the cells that hold it: a subject, a body, HTML."""

import html
import re
from dataclasses import dataclass

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables import columns as usual
from intentory.formats.tables.columns import is_named_for, matching
from intentory.formats.tables.table import Table, blank_to_null

_TAG = r"(!doctype|html|head|meta|body|div|p|span|font|table|ul|ol|h[1-6]|b|strong|a)(\s[^>]*)?>"
# A text that only mentions a tag, or quotes some markup among its lines, is not HTML.
_HTML = (
    rf"(?is)^<{_TAG}.*(</\w+>|<(br|img|hr)\b[^>]*>)$|^<(html|p|div)\b[^\n]*</(p|div)>[^\n]*$"
    r"|^[^\n`]*[^\s`'\"(](<br\s?/?>[^\n`]*|<(p|div)\b[^\n`]*</(p|div)>)$"
)
_ENTITY = r"&(amp|lt|gt|quot|apos|nbsp|#[0-9]+|#x[0-9a-fA-F]+);"


@dataclass(frozen=True)
class Message:
    columns: tuple[str, ...]  # the body's, after the subject's if there is one
    text: pl.Expr  # null where they are blank

    def __str__(self) -> str:
        return " and ".join(f"`{column}`" for column in self.columns)


def find_message(table: Table, options: ReadOptions, column: str | None = None) -> Message:
    """In `column`, or else the text column. One that the user named is read without a subject."""
    column = column or text_column(table, options)
    body = table.text(column)
    if not is_named_for(column, "of_searches"):  # people do search for `<p>a</p>` and `&amp;`
        body = without_html(body)
    named = matching([column], filter(None, [options.text_column]))
    own = matching(table.schema, ["subject"]) if table.product else []
    if named or not (subjects := own or usual.subjects_of(column, table.schema)):
        return Message((column,), body)
    return Message((subjects[0], column), joined(without_html(table.text(subjects[0])), body))


def text_column(table: Table, options: ReadOptions) -> str:
    named = options.text_column
    if named and options.secondary and not matching(table.schema, [named]):
        named = None
    if table.product and not named:
        if "text" not in table.schema:
            raise IntentoryError(
                f"{table.name} looks like a log of {table.product}, but has no user's words where "
                "those are usually kept. Give the path to them with --text-column."
            )
        return "text"
    if named and table.choices and not matching(table.schema, [named]):
        raise table.ask_for_text(f"has no `{named}`")
    if column := table.find(text_names(table), named):
        if table.choices and not named and _holds_json(table, column):
            raise table.ask_for_text(f"has records under `{column}`, not texts")
        return column
    for column in matching(table.schema, usual.DESCRIPTION):
        if usual.subjects_of(column, table.schema):
            return column
    if table.choices:
        raise table.ask_for_text("has no query column")
    remedy = (
        "Name it with --text-column. If the file has no header, give --header-line 0, or --layout "
        "orcas or sogouq. If these are not its columns, see --header-line and --delimiter."
    )
    raise table.missing("query column", remedy)


def text_names(table: Table) -> list[str]:
    """The usual ones, but not `queries` where that counts them, as in intentory's own exports."""
    column = table.find(["queries"])
    cells = table.sample(column).to_list() if column and table.is_flat(column) else []
    is_count = cells and all(map(str.isdigit, cells))
    return [name for name in usual.TEXT if not (is_count and name == "queries")]


def _holds_json(table: Table, column: str) -> bool:
    if not table.is_flat(column):
        return True
    cells = table.sample(column)
    return 2 * cells.str.contains(r'^(\[\s*)?\{\s*"').sum() > len(cells)


def joined(subject: pl.Expr, body: pl.Expr) -> pl.Expr:
    repeated = (body + "\n").str.starts_with(subject + "\n").fill_null(False)  # as its first line
    subject = pl.when(~repeated).then(subject)
    return pl.concat_str(subject, body, separator="\n\n", ignore_nulls=True).replace("", None)


def without_html(cells: pl.Expr) -> pl.Expr:
    return cells.map_batches(_without_html, pl.String, is_elementwise=True)


def _without_html(cells: pl.Series) -> pl.Series:
    places = cells.str.contains_any(["<", "&"]).arg_true()
    if places.is_empty():
        return cells
    import html_text

    suspects = cells.gather(places)
    texts = [
        html_text.extract_text(cell) if is_html else _unescaped(cell)
        for cell, is_html in zip(suspects, suspects.str.contains(_HTML), strict=True)
    ]
    return pl.select(blank_to_null(pl.lit(cells.clone().scatter(places, texts)))).to_series()


def _unescaped(text: str) -> str:
    """Tweets come escaped. A text with a bare `&`, `<` or `>` never was."""
    return text if re.search("[&<>]", re.sub(_ENTITY, "", text)) else html.unescape(text)
