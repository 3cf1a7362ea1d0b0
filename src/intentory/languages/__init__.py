"""What is known of each language, as data: `<code>/<topic>.toml`. See docs/languages.md.

In those files a string is a list of words, in which `_` joins the words of a phrase. An array is a
list of regular expressions, in which `{key}` stands for another entry of the same file.
"""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self, TypeAlias

from intentory.storage.parts import schema

Table: TypeAlias = dict[str, Any]

FOLDER = Path(__file__).parent
SHARED = "mul"  # the folder for what belongs to no one language
_NOTHING = "\uffff[^\\s\\S]"  # never matches in Python or Polars; its literal suits `Screen`
# Prediction reads none of these, and what is shown always follows the newest rules of privacy.
_NOT_STORED = ("cases", "privacy", "tables")
REFERENCE = re.compile(r"\{([a-z_]+)\}")


@dataclass(frozen=True, eq=False)
class Languages:
    """The data that a model stored, and the installed files for the topics that it did not."""

    SCHEMA = schema("stored")

    stored: dict[str, dict[str, Table]] = field(default_factory=dict, repr=False)

    def tables(self, topic: str) -> dict[str, Table]:
        """By the code of each language that has this file."""
        return self.stored[topic] if topic in self.stored else _read(topic)

    def words(self, topic: str, key: str, code: str | None = None) -> list[str]:
        """A list's words and phrases, in one language or in all."""
        return self._rules(topic, code).words(key)

    def pattern(self, topic: str, key: str, code: str | None = None) -> str:
        """A group that matches any item of an entry, in one language or in all. Words match inside
        longer ones too, so the caller adds the boundaries."""
        return self._rules(topic, code).source(f"{{{key}}}")

    def by_language(self, topic: str, template: str) -> dict[str, str]:
        """A regular expression with `{key}` for entries, written out for each language."""
        return {code: self._rules(topic, code).source(template) for code in self.tables(topic)}

    def snapshot(self) -> Self:
        """With every topic stored, so that later changes to the files change nothing."""
        topics = {file.stem for file in FOLDER.glob("*/*.toml")}.difference(_NOT_STORED)
        return type(self)({topic: self.tables(topic) for topic in sorted({*topics, *self.stored})})

    def _rules(self, topic: str, code: str | None) -> "Rules":
        return rules_for(self, topic, None if code is None else frozenset([code]))


INSTALLED = Languages()


class Rules(dict[str, re.Pattern[str]]):
    """One topic in some languages. `rules["^{hello}"]` is a regular expression in which `{hello}`
    stands for that entry of any of them, compiled when it is first used."""

    def __init__(self, tables: list[Table]) -> None:
        self._tables = tables

    def __missing__(self, template: str) -> re.Pattern[str]:
        return self.setdefault(template, re.compile(self.source(template), re.MULTILINE))

    def source(self, template: str) -> str:
        return _expanded(template, self._tables)

    def words(self, key: str) -> list[str]:
        entries = (table.get(key) for table in self._tables)
        return [word for entry in entries if isinstance(entry, str) for word in _words(entry)]


@lru_cache(256)
def rules_for(languages: Languages, topic: str, codes: frozenset[str] | None = None) -> Rules:
    """In the languages of these codes, or in all."""
    tables = languages.tables(topic).items()
    return Rules([table for code, table in tables if codes is None or code in codes])


@cache
def _read(topic: str) -> dict[str, Table]:
    files = sorted(FOLDER.glob(f"*/{topic}.toml"))
    return {file.parent.name: tomllib.loads(file.read_text("utf-8")) for file in files}


def _words(listed: str) -> list[str]:
    return [word.replace("_", " ") for word in listed.split()]


def _items(table: Table, key: str) -> list[str]:
    entry = table.get(key, "")
    if isinstance(entry, str):
        longest_first = sorted(_words(entry), key=len, reverse=True)
        return [re.escape(word).replace("\\ ", " ") for word in longest_first]
    return [_expanded(item, [table]) for item in entry]


def _expanded(template: str, tables: list[Table]) -> str:
    def group(reference: re.Match[str]) -> str:
        items = [item for table in tables for item in _items(table, reference[1])]
        return f"(?:{'|'.join(items) or _NOTHING})"

    return REFERENCE.sub(group, template)
