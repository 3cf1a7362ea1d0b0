"""The logs of help desks, bots and tracing tools, as `products.toml` describes them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import islice
from typing import Any

from intentory.formats.tables.records.paths import Record, compiled, text_of

SAMPLE = 200  # records that tell what a file holds
# A product's table has these columns. Its other fields count only where the user names them.
ROLES = ("text", "subject", "timestamp", "conversation", "turn", "response", "role", "failed")
# The keys under which an API's page holds its records.
WRAPPERS = (
    *("tickets", "comments", "conversations", "records", "results", "payload", "data", "value"),
    *("rows", "items", "batches", "resourceSpans", "traces", "spans"),
)


@dataclass(frozen=True)
class Product:
    name: str
    paths: Mapping[str, str]

    def at(self, key: str, record: Any) -> Any:
        return compiled(self.paths[key])(record) if key in self.paths else None

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name.lower(): name for name in re.findall(r"\w+", " ".join(self.paths.values()))}

    def records_in(self, given: Any, most: int | None = None, depth: int = 2) -> Iterator[Record]:
        """Itself, or those of a page. `most` limits how far each list is searched."""
        if isinstance(given, dict):  # a spreadsheet's header may be in another case
            given = {self._spellings.get(k.lower(), k): v for k, v in given.items()} | given
        if isinstance(given, dict) and ("when" not in self.paths or self.at("when", given)):
            yield given
        elif depth and isinstance(given, dict | list):
            inner = given if isinstance(given, list) else map(given.get, WRAPPERS)
            for each in islice(filter(None, inner), most):
                yield from self.records_in(each, most, depth - isinstance(given, dict))

    def turns_of(self, given: Any) -> Iterator[tuple[Record, Record]]:
        """Each turn, with its record. Once the product is known, a record may lack its marks."""
        records = list(self.records_in(given)) or [given] * isinstance(given, dict)
        for record in records:
            turns = self.at("turns", record)
            for turn in turns if isinstance(turns, list) and turns else [record]:
                if isinstance(turn, dict):
                    yield turn, record

    def row(self, turn: Record, record: Record) -> Record:
        """ROLES, and for a call to a model its `messages` and `trace`."""
        turn = turn | {"record": record}
        row = {key: self.at(key, turn) for key in (*ROLES, "messages", "trace")}
        row |= {key: text_of(row[key]) for key in ("text", "subject", "response")}
        if row["text"] and "strip" in self.paths:
            row["text"] = re.sub(self.paths["strip"], "", row["text"])
        if self.at("note", turn):
            row["role"] = "note"
        elif (is_user := self.at("user", turn)) is not None:
            row["role"] = "user" if is_user else "agent"
        elif "speaker" in self.paths:
            row["role"] = self.at("speaker", turn) or "unknown"
        return row


@cache
def products() -> dict[str, Product]:
    listed = tomllib.loads(files(__package__).joinpath("products.toml").read_text("utf-8"))
    return {name: Product(name, paths) for name, paths in listed.items()}


def product_of(records: list[Any]) -> Product | None:
    known = (each for each in products().values() if "when" in each.paths)
    return next((each for each in known if any(each.records_in(records, SAMPLE))), None)
