"""JMESPath into records, and into JSON that they hold in strings."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from jmespath.functions import Functions, signature
from jmespath.visitor import TreeInterpreter

from intentory import limits

Record = dict[str, Any]
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]]|\[\s*\[\s*\{)')
_NOT_TEXT = re.compile("tool|function|think|reason|blob")  # in the type of a message's part
_ANY: Any = {"types": []}


class _Functions(Functions):
    """Those that `products.toml` needs."""

    @signature(_ANY, _ANY)
    def _func_is(self, value: Any, choices: str) -> bool:
        """Whether it is one of `a|b`, in JSON's types or as a spreadsheet's text."""
        return str(value).lower().removesuffix(".0") in choices.split("|")

    @signature(_ANY, _ANY)
    def _func_has(self, value: Any, keys: str) -> bool:
        return isinstance(value, dict) and value.keys() >= set(keys.split())

    @signature({"types": ["object"]}, _ANY)
    def _func_branch(self, nodes: Record, leaf: Any) -> list[Any]:
        """The nodes of a tree from its root to `leaf`; with no such leaf, all of them."""
        found: Record = {}
        while isinstance(leaf, str) and isinstance(nodes.get(leaf), dict) and leaf not in found:
            found[leaf], leaf = nodes[leaf], nodes[leaf].get("parent")
        return list(found.values())[::-1] or list(nodes.values())

    @signature(_ANY)
    def _func_attributes(self, given: Any) -> Any:
        """OpenTelemetry's as a plain object, in which `a.0.b` has become `a[0].b`."""
        groups: dict[str, Record] = {}
        found = _untyped({"values": given}) if isinstance(given, list) else given
        for key, value in found.items() if isinstance(found, dict) else ():
            first, _, rest = key.partition(".")
            groups.setdefault(first, {})[rest] = value
        nested = {k: v[""] if "" in v else self._func_attributes(v) for k, v in groups.items()}
        if nested and all(map(str.isdecimal, nested)):
            return [nested[key] for key in sorted(nested, key=int)]
        return nested


def _untyped(value: Any) -> Any:
    """`{"stringValue": "a"}` is "a", and a list of keys and values is an object."""
    if not isinstance(value, dict) or len(value) != 1:
        return value
    ((kind, inner),) = value.items()
    if kind == "values" and isinstance(inner, list):
        if all(isinstance(each, dict) and "key" in each for each in inner):
            return {str(each["key"]): _untyped(each.get("value")) for each in inner}
        return list(map(_untyped, inner))
    return _untyped(inner) if kind.endswith("Value") else value


# `jmespath.search` would make a new one for every record.
_INTERPRETER = TreeInterpreter(jmespath.Options(custom_functions=_Functions()))


@cache
def compiled(path: str) -> Callable[[Any], Any]:
    """Gives None where a record has nothing there. Raises ValueError for what is no path."""
    # JMESPath wants quotes around a name that is not ASCII.
    name = r"""('[^']*'|"[^"]*"|`[^`]*`)|\w*[^\x00-\x7f]\w*"""
    parsed = jmespath.compile(re.sub(name, lambda found: found[1] or f'"{found[0]}"', path))

    def search(record: Any) -> Any:
        try:
            return _INTERPRETER.visit(parsed.parsed, record)
        except (JMESPathTypeError, TypeError):
            return None

    with suppress(JMESPathTypeError):
        search({})  # an unknown function shows only now
    return search


def is_path(name: str) -> bool:
    try:
        return bool(re.search(r"[.\[(|]", name) and compiled(name) is not None)
    except (JMESPathError, RecursionError):
        return False


def decoded(value: Any, depth: int = limits.NESTING) -> Any:
    """With the JSON in its strings parsed. Raises RecursionError past the limit on nesting."""
    if isinstance(value, str):
        if _JSON.match(value):
            with suppress(ValueError, RecursionError):  # then it is only a text
                return decoded(json.loads(value, parse_constant=lambda _: None), depth)
        return value
    if depth < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {str(key): decoded(each, depth - 1) for key, each in value.items()}
    return [decoded(each, depth - 1) for each in value] if isinstance(value, list) else value


def is_cut_short(value: Any) -> bool:
    """Of a decoded value: whether it starts like JSON, and so did not parse."""
    return isinstance(value, str) and bool(_JSON.match(value))


def text_of(content: Any) -> str | None:
    """A message may be a list of parts, of which pictures and tools' results are not text."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content))) or None
    if not isinstance(content, dict):
        return None if content is None else str(content)
    if _NOT_TEXT.search(str(content.get("type"))):
        return None
    inner = map(content.get, ("text", "parts", "content", "body", "value"))
    return next(filter(None, map(text_of, inner)), None)


def words_of(content: Any) -> str | None:
    """Its text; or itself, where a user has pasted JSON."""
    if isinstance(content, str):
        return content or None
    parts = content if isinstance(content, list) else [content]
    is_pasted = any(isinstance(part, dict) and "type" not in part for part in parts)
    return text_of(content) or (json.dumps(content, ensure_ascii=False) if is_pasted else None)


def flattened(record: Any, depth: int = 3) -> Record:
    """Its plain values and lists of them, with `{"a": {"b": 1}}` as `a.b`."""
    found: Record = {}
    for key, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, dict):
            inner = flattened(value, depth - 1) if depth > 1 else {}
            found |= {f"{key}.{name}": each for name, each in inner.items()}
        elif not (isinstance(value, list) and any(map(nests, value))):
            found[key] = value
    return found


def text_paths(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each string in a record, after the path to it."""
    if isinstance(value, str):
        yield path.lstrip("."), value
    for key, each in value.items() if isinstance(value, dict) else ():
        name = key if key.isidentifier() else json.dumps(key, ensure_ascii=False)
        yield from text_paths(each, f"{path}.{name}")
    for each in value if isinstance(value, list) else ():
        yield from text_paths(each, f"{path}[]")


def nests(value: Any) -> bool:
    return isinstance(value, (dict, list))
