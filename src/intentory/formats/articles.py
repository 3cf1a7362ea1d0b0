"""A help centre's articles, as Markdown or HTML files."""

import os
import re
from pathlib import Path

import polars as pl

from intentory.formats.files import is_data_file, read_text, suffix_of
from intentory.formats.options import ReadOptions
from intentory.formats.tables.table import Table

_MARKDOWN = (".md", ".markdown", ".mdx")
_ARTICLES = (*_MARKDOWN, ".html", ".htm")
_FRONT_MATTER = re.compile(r"(?s)\s*(---|\+\+\+)[ \t]*\n(.*?)\n\1[ \t]*(\n|$)")


def article_files(path: Path) -> list[Path]:
    """Empty for a folder of tables that has a few notes beside them."""
    if not path.is_dir():
        return [path] if suffix_of(path) in _ARTICLES else []
    names = sorted(each.relative_to(path).as_posix() for each in path.rglob("*") if each.is_file())
    articles = [path / name for name in names if is_data_file(name, _ARTICLES)]
    return articles if len(articles) > 2 * sum(map(is_data_file, names)) else []


def open_articles(source: object, options: ReadOptions) -> Table | None:
    """`title` and `body`; None if the source is something else."""
    if not isinstance(source, str | os.PathLike) or options.layout:
        return None
    rows = [_article(file, options) for file in article_files(Path(source))]
    frame = pl.DataFrame(rows, {"title": pl.String, "body": pl.String}, orient="row")
    return Table.of(str(source), frame) if rows else None


def _article(file: Path, options: ReadOptions) -> tuple[str, str]:
    """Its title is the front matter's, its top heading, the page's, or the file's name."""
    import html_text
    from markdown_it import MarkdownIt

    text, title = read_text(file, options), ""
    if suffix_of(file) in _MARKDOWN:
        if front := _FRONT_MATTER.match(text):
            stated = re.search(r"(?m)^title\s*[:=] *([\"']?)(.*)\1 *$", front[2])
            text, title = text[front.end() :], stated[2] if stated else ""
        text = MarkdownIt().enable("table").render(text)
    page = html_text.parse_html(f"<html>{text}</html>" if "<html" not in text.lower() else text)
    main = next((each for tag in ("article", "main") for each in page.iter(tag)), page)
    for heading in [*main.iter("h1"), *page.iter("h1"), *page.iter("title")][:1]:
        title = title or heading.text_content()
        heading.drop_tree()
    for around in list(main.iter("head", "nav", "header", "footer", "aside")):
        around.drop_tree()
    name = file.parent.name if file.stem == "index" else file.stem
    return " ".join(title.split()) or re.sub("[-_]+", " ", name), html_text.extract_text(main)
