"""Sources of semantic tags, each read as pairs of a word and one of its tags."""

import re
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.entities import read_entities
from intentory.formats.files import read_text, suffix_of
from intentory.formats.graphs import is_rdf
from intentory.formats.options import ReadOptions
from intentory.formats.roles import UNNAMED
from intentory.formats.sources import Source
from intentory.formats.tables import columns as usual
from intentory.formats.tables.opening import open_table

Pairs = list[tuple[str, str]]

_WORD_COLUMNS, _TAG_COLUMNS = [*usual.words("word"), "name"], usual.words("tags")
_LISTS = (".txt", ".dat", "")  # of files whose layout shows only in their lines
_AS_LINES = (None, "lines")
_FREQUENCY = re.compile(r"([^\t]+)\t\s*\d+")
# 糖尿病 N disease|疾病,... A sememe is `english|中文`, perhaps in braces or behind a relation mark.
_GLOSS = re.compile(r"(.+?)\s+([A-Z]+)\s+(?=[{(#%$*+&~@?!^]|\w[^\s|]*\|)(.*)")
_CELLS = re.compile(r".+[,;].")
_SEMEME = re.compile(r"\|(\w+)")


def read_tags(source: Source, options: ReadOptions) -> tuple[str, Pairs]:
    """What kind of source it is, and its pairs."""
    if isinstance(source, Path) and suffix_of(source) in _LISTS and options.layout in _AS_LINES:
        return _read_list(source, options)
    if not is_rdf(source):
        names = [*_WORD_COLUMNS, *_TAG_COLUMNS, *usual.words("graph_subject")]
        table = open_table(source, options, names)
        if tags := table.find(_TAG_COLUMNS, options.label_column):
            word = table.find(_WORD_COLUMNS, options.text_column)
            if word is None:
                raise table.missing("column `word`", "Name it with --text-column.")
            return "a table", _split(table.texts(word=word, tags=tags).drop_nulls().rows())
    try:
        entities = read_entities(source, options).select("name", "type")
    except IntentoryError as error:
        hint = "" if is_rdf(source) else " A table of tags needs the columns `word` and `tags`."
        raise IntentoryError(f"{error}{hint}") from None
    # A table of triples has no word for its subjects' type, so their main relation stands for it.
    types = pl.col("type").str.replace(f"^[{UNNAMED}]", "subject of ")
    return "entity types", entities.filter(pl.col("type") != UNNAMED).with_columns(types).rows()


def _split(rows: Pairs) -> Pairs:
    return [(word, tag) for word, cell in rows for tag in re.split("[|｜]", cell)]


def _read_list(path: Path, options: ReadOptions) -> tuple[str, Pairs]:
    lines = [line for raw in read_text(path, options).split("\n") if (line := raw.strip())]
    category = path.name.partition(".")[0].removeprefix("THUOCL_")
    if _most(lines, _FREQUENCY):
        return "a THUOCL list", [(line.partition("\t")[0], category) for line in lines]
    if _most(lines, _GLOSS):
        return "a HowNet glossary", _read_glossary(lines)
    if any("\t" in line for line in lines):
        rows = (line.split("\t")[:2] for line in lines if "\t" in line)
        return "a table", _split([(a, b) for a, b in rows if b.lower() not in _TAG_COLUMNS])
    # Paired from the end, since the first word of THUNLP's file is a space.
    words, sememes = lines[-2::-2], lines[::-2]
    spaced_words, spaced_sememes = (sum(" " in line for line in side) for side in (words, sememes))
    if not spaced_words and ("hownet" in path.name.lower() or 4 * spaced_sememes > len(words) > 1):
        pairs = zip(words, sememes, strict=False)
        return "HowNet's sememes", [(word, tag) for word, line in pairs for tag in line.split()]
    if "hownet" in path.name.lower():
        raise IntentoryError(
            f"{path} should have a word on one line and its sememes on the next, "
            "but a line is missing or the file is cut short."
        )
    if _most(lines, _CELLS) and not options.layout:
        raise IntentoryError(
            f"{path} looks like a table. Give it the header `word,tags` and --layout csv, "
            "or give --layout lines if each line is one word."
        )
    return f"a list of `{category}`", [(line, category) for line in lines]


def _read_glossary(lines: list[str]) -> Pairs:
    """The paper's recipe: nouns only, each tagged by its first sememe, the upper concept."""
    entries = (entry.groups() for line in lines if (entry := _GLOSS.match(line)))
    return [
        (word, sememe[1])
        for word, part_of_speech, definition in entries
        if part_of_speech == "N" and (sememe := _SEMEME.search(definition))
    ]


def _most(lines: list[str], pattern: re.Pattern[str]) -> bool:
    """Real files have a few broken lines, so the majority of the first ones decides."""
    first = lines[:1000]
    return 2 * sum(bool(pattern.match(line)) for line in first) > len(first)
