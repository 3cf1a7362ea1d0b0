"""Rasa's NLU YAML, read and written. Every scalar is a string, so `yes` and `404` are names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl
import yaml

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.bots.rasa_names import FALLBACK, label_of, rasa_name
from intentory.formats.files import read_text
from intentory.formats.options import ReadOptions
from intentory.labels import SEPARATOR, split_labels

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# [text](type), [text]{...} and [text][{...}]. The bounds keep a line of brackets quick.
_MARKUP = re.compile(r"\[([^\[\]]+)\](?:\([^)]{1,999}\)|\{[^}]{1,999}\}|\[\s*\{[^\]]{1,999}\])")
_LIKE_MARKUP = re.compile(r"\[[^\]]+\](?:\([^)]+\)|\{[^}]+\}|\[.*\])")  # all that Rasa would take


def read_rasa(path: str | os.PathLike[str], options: ReadOptions) -> pl.DataFrame:
    """`text` and `label`, without entity markup. Empty for a file of stories or a domain."""
    rows = []
    for name, lines in _items(path, options, "intent"):
        if SEPARATOR in name:
            raise IntentoryError(
                f"{path} has the intent `{name}`, but `{SEPARATOR}` joins labels. Rename it."
            )
        label = label_of(name)
        rows += [(_MARKUP.sub(r"\1", line), label) for line in lines]
    return pl.DataFrame(rows, {"text": pl.String, "label": pl.String}, orient="row")


def read_rasa_lookups(path: str | os.PathLike[str], options: ReadOptions) -> pl.DataFrame:
    """`name` and `type`, from the lookup tables."""
    rows = [(line, kind) for kind, lines in _items(path, options, "lookup") for line in lines]
    return pl.DataFrame(rows, {"name": pl.String, "type": pl.String}, orient="row")


def why_not_rasa(text: str, label: str) -> str | None:
    """Why the format cannot hold this example, if it cannot."""
    intents = split_labels(label)
    if _LIKE_MARKUP.search(text):
        return "Rasa would take its brackets for entity markup"
    if split_labels(label_of(rasa_name(intents))) != intents:
        return f"in Rasa, `+` joins intents and `{FALLBACK}` means none"
    if rasa_name(intents).count("/") > 1:
        return "Rasa allows one `/` in an intent's name"
    return None


def dump_rasa(examples: Iterable[tuple[str, str]]) -> bytes:
    """A file of (text, label) pairs."""
    texts_of = defaultdict(list)
    for text, label in examples:
        texts_of[rasa_name(split_labels(label))].append(text)
    lines = ['version: "3.1"', "", "nlu:"]
    for name, texts in texts_of.items():
        lines.append(f"- intent: {_scalar(name)}")
        if all(text.isprintable() for text in texts):
            lines += ["  examples: |", *(f"    - {text}" for text in texts), ""]
        else:  # a block cannot hold a line break or a control code
            lines += ["  examples:", *(f"  - text: {_scalar(text)}" for text in texts), ""]
    return "\n".join(lines).encode()


def domain_lines(labels: Iterable[str], known: Iterable[str]) -> str:
    """The `intents:` that a domain with the `known` labels lacks; empty if it lacks nothing."""

    def declared(cells: Iterable[str]) -> set[str]:
        # A retrieval intent is declared by the part before its slash.
        return {rasa_name(split_labels(cell)).partition("/")[0] for cell in cells}

    names = sorted(declared(labels) - declared(known) - {FALLBACK})
    return "\n".join(["intents:", *(f"  - {_scalar(name)}" for name in names)]) if names else ""


def _scalar(text: str) -> str:
    """Bare only where YAML 1.1 and 1.2 both read a string."""
    bare = re.fullmatch(r"[^\W\d_][\w/+.-]+", text) and yaml.safe_load(text) == text
    style: dict[str, Any] = {"default_style": '"', "allow_unicode": True, "width": float("inf")}
    return text if bare else yaml.safe_dump(text, **style).rstrip("\n")


def _items(
    path: str | os.PathLike[str], options: ReadOptions, kind: str
) -> Iterator[tuple[str, list[str]]]:
    """The name and the examples of each `nlu` item of a kind."""
    text = read_text(path, options)
    try:
        _check_limits(text)
        for document in yaml.compose_all(text, _LOADER):
            for item in _list(_fields(document).get("nlu")):
                if kind in (fields := _fields(item)):
                    yield _string(fields[kind]), _examples(fields.get("examples"))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1:,}," if mark else path
        problem = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise IntentoryError(f"{place} cannot be read as Rasa's YAML: {problem}.") from None


def _check_limits(text: str) -> None:
    """Walk the events, which costs neither recursion nor the memory that aliases stand for."""
    opened: list[tuple[str | None, int]] = []  # each level's anchor, and the size before it
    size_of: dict[str | None, int] = {}
    size = aliases = 0
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            size_of[anchor] = size - before
        elif isinstance(event, yaml.ScalarEvent):
            size_of[event.anchor] = len(event.value)
            size += len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            aliases, size = aliases + 1, size + size_of.get(event.anchor, 0)
        if len(opened) > limits.NESTING:
            raise _fault(event, f"it nests deeper than the limit of {limits.NESTING} levels")
        if aliases > limits.YAML_ALIASES:
            raise _fault(event, f"it has more than the limit of {limits.YAML_ALIASES:,} aliases")
        if size - len(text) > limits.YAML_REPEATED:
            limit = f"{limits.YAML_REPEATED:,} characters"
            raise _fault(event, f"its aliases repeat more than the limit of {limit}")


def _examples(node: yaml.Node | None) -> list[str]:
    if node is None:
        return []
    if isinstance(node, yaml.SequenceNode):
        return [
            _string(_fields(item).get("text", item) if isinstance(item, yaml.MappingNode) else item)
            for item in node.value
        ]
    # A block has no comments to YAML, but people write them, and Rasa passes over them.
    lines = [line.strip() for line in _string(node).split("\n")]
    if stray := next((line for line in lines if line and line[0] not in "-#"), None):
        raise _fault(node, f"the example `{stray[:60]}` below it does not start with `- `")
    return [line[1:].strip() for line in lines if line.startswith("-")]


def _fields(node: yaml.Node) -> dict[str, yaml.Node]:
    fields: dict[str, yaml.Node] = {}
    for key, value in _contents(node, yaml.MappingNode, "`key: value` lines"):
        if (name := _string(key)) in fields:
            raise _fault(key, f"`{name}` is there twice")
        fields[name] = value
    if "<<" in fields and isinstance(base := fields["<<"], yaml.MappingNode):
        return {_string(key): value for key, value in base.value} | fields
    return fields


def _list(node: yaml.Node | None) -> list[yaml.Node]:
    return [] if node is None else _contents(node, yaml.SequenceNode, "a list")


def _contents(node: yaml.Node, kind: type[yaml.Node], expected: str) -> list[Any]:
    if node.value and not isinstance(node, kind):
        raise _fault(node, f"expected {expected}")
    return list(node.value)


def _string(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _fault(node, "expected text")
    return str(node.value).strip()


def _fault(at: Any, problem: str) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=at.start_mark)
