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

    def words(self, topic: str, key: str, *codes: str) -> list[str]:
        """A list's words and phrases, in these languages or in all."""
        return rules_for(self, topic, *codes).words(key)

    def pattern(self, topic: str, key: str, *codes: str) -> str:
        """A group that matches any item of an entry, in these languages or in all. Words match
        inside longer ones too, so the caller adds the boundaries."""
        return rules_for(self, topic, *codes).source(f"{{{key}}}")

    def by_language(self, topic: str, template: str) -> dict[str, str]:
        """A regular expression with `{key}` for entries, written out for each language."""
        return {code: rules_for(self, topic, code).source(template) for code in self.tables(topic)}

    def snapshot(self) -> Self:
        """With every topic stored, so that later changes to the files change nothing."""
        topics = {file.stem for file in FOLDER.glob("*/*.toml")}.difference(_NOT_STORED)
        return type(self)({topic: self.tables(topic) for topic in sorted({*topics, *self.stored})})


INSTALLED = Languages()


class Rules(dict[str, re.Pattern[str]]):
    """One topic in some languages. `rules["^{hello}"]` is a regular expression in which `{hello}`
    stands for that entry of any of them, compiled when it is first used."""

    def __init__(self, tables: list[Table]) -> None:
        self._tables = tables

    def __missing__(self, template: str) -> re.Pattern[str]:
        return self.setdefault(template, re.compile(self.source(template), re.MULTILINE))

    def source(self, template: str) -> str:
        return REFERENCE.sub(self._group, template)

    def words(self, key: str) -> list[str]:
        entries = (table.get(key) for table in self._tables)
        listed = " ".join(entry for entry in entries if isinstance(entry, str))
        return [word.replace("_", " ") for word in listed.split()]

    def _group(self, reference: re.Match[str]) -> str:
        key, items = reference[1], list[str]()
        for table in self._tables:
            own = Rules([table])  # an expression refers only to entries of its own file
            if isinstance(table.get(key), list):
                items += map(own.source, table[key])
            longest_first = sorted(own.words(key), key=len, reverse=True)
            items += (re.escape(word).replace("\\ ", " ") for word in longest_first)
        return f"(?:{'|'.join(items) or _NOTHING})"


@lru_cache(256)
def rules_for(languages: Languages, topic: str, *codes: str) -> Rules:
    """In the languages of these codes, or in all."""
    tables = languages.tables(topic).items()
    return Rules([table for code, table in tables if code in codes or not codes])


@cache
def _read(topic: str) -> dict[str, Table]:
    files = sorted(FOLDER.glob(f"*/{topic}.toml"))
    return {file.parent.name: tomllib.loads(file.read_text("utf-8")) for file in files}
