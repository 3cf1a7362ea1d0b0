"""Rasa's NLU YAML, read and written. Every scalar is a string, so `yes` and `404` are names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import yaml

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats import markup
from intentory.formats.bots.bot import Bot, Example
from intentory.formats.bots.rasa_names import FALLBACK, label_of, rasa_name
from intentory.formats.files import read_text
from intentory.formats.options import ReadOptions
from intentory.labels import split_labels
from intentory.progress import log

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LIKE_MARKUP = re.compile(r"\[[^\]]+\](?:\([^)]+\)|\{[^}]+\}|\[.*\])")  # all that Rasa would take
_KINDS = ("intent", "synonym", "regex", "lookup")


def read_rasa(path: str | os.PathLike[str], options: ReadOptions) -> Bot:
    """Empty for a file of stories or a domain."""
    bot = Bot("Rasa", path)
    for kind, name, lines in _items(path, options):
        texts = [text for _, text in lines]
        if kind == "synonym":
            bot.lists.synonyms.update(dict.fromkeys(texts, name))
        elif kind != "intent":
            listed = bot.lists.regexes if kind == "regex" else bot.lists.lookups
            listed.setdefault(name, []).extend(texts)
        else:
            label = label_of(bot.intent(name))
            bot.examples += [_example(text, label, f"{path}, line {n:,},") for n, text in lines]
    return bot


def _example(marked: str, label: str, place: str) -> Example:
    try:
        text, spans = markup.parse(marked, markup.RASA)
    except ValueError as error:
        raise IntentoryError(f"{place} has bad entity markup: {error}.") from None
    if fault := markup.broken(marked):
        log.warning(f"{place} has bad entity markup at `{fault}`. It is read as Rasa reads it.")
    return Example(text, label, spans)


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


def dump_rasa(examples: Iterable[Example]) -> bytes:
    texts_of = defaultdict(list)
    for text, label, spans in examples:
        texts_of[rasa_name(split_labels(label))].append(markup.write(text, spans, markup.RASA))
    lines = ['version: "3.1"', "", "nlu:"]
    for name, texts in texts_of.items():
        lines.append(f"- intent: {_scalar(name)}")
        if all(text.isprintable() for text in texts):
            lines += ["  examples: |", *(f"    - {text}" for text in texts), ""]
        else:  # a block cannot hold a line break or a control code
            lines += ["  examples:", *(f"  - text: {_scalar(text)}" for text in texts), ""]
    content = "\n".join(lines)
    if content.isascii() and re.search(r"\\[uU]", content):
        content = (
            "# Keep this é: in a file of ASCII alone, Rasa reads a backslash and u as an escape.\n"
            + content
        )
    return content.encode()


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
    path: str | os.PathLike[str], options: ReadOptions
) -> Iterator[tuple[str, str, list[tuple[int, str]]]]:
    """The kind, the name and the examples of each `nlu` item, each example with its line."""
    text = read_text(path, options)
    if text.isascii():  # Rasa then reads \u00e9 as é, wherever it stands
        with suppress(UnicodeError):
            escaped = text.encode().decode("raw_unicode_escape")
            text = escaped.encode("utf-16", "surrogatepass").decode("utf-16")
    try:
        _check_limits(text)
        for document in yaml.compose_all(text, _LOADER):
            for item in _contents(_fields(document).get("nlu"), yaml.SequenceNode, "a list"):
                fields = _fields(item)
                if kind := next((kind for kind in _KINDS if kind in fields), None):
                    yield kind, _string(fields[kind]), _examples(fields.get("examples"), path)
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


def _examples(node: yaml.Node | None, path: object) -> list[tuple[int, str]]:
    if node is None:
        return []
    if isinstance(node, yaml.SequenceNode):
        items = [
            _fields(i).get("text", i) if isinstance(i, yaml.MappingNode) else i for i in node.value
        ]
        return [(_first_line(item), _string(item)) for item in items]
    _string(node)
    lines = list(enumerate(node.value.split("\n"), _first_line(node)))
    for number, line in lines:  # a block has no comments to YAML, but people write them
        if line.strip() and not line.startswith("-") and not line.lstrip().startswith("#"):
            log.warning(
                f"{path}, line {number:,}, does not start with `- `, so Rasa skips "
                f"`{line.strip()[:60]}`, and it is skipped here too."
            )
    return [(number, line[1:].strip()) for number, line in lines if line.startswith("-")]


def _first_line(node: Any) -> int:
    return int(node.start_mark.line) + (2 if getattr(node, "style", None) in ("|", ">") else 1)


def _fields(node: yaml.Node) -> dict[str, yaml.Node]:
    fields: dict[str, yaml.Node] = {}
    for key, value in _contents(node, yaml.MappingNode, "`key: value` lines"):
        if (name := _string(key)) in fields:
            raise _fault(key, f"`{name}` is there twice")
        fields[name] = value
    if "<<" in fields and isinstance(base := fields["<<"], yaml.MappingNode):
        return {_string(key): value for key, value in base.value} | fields
    return fields


def _contents(node: yaml.Node | None, kind: type[yaml.Node], expected: str) -> list[Any]:
    if node and node.value and not isinstance(node, kind):
        raise _fault(node, f"expected {expected}")
    return list(node.value) if node else []


def _string(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _fault(node, "expected text")
    return str(node.value).strip()


def _fault(at: Any, problem: str) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=at.start_mark)
