"""fastText's training file, read and written: `__label__a __label__b the text`, one a line."""

import os
import re
import zlib
from collections.abc import Iterable

from intentory.formats.bots.bot import Bot, Example
from intentory.formats.files import File, read_text
from intentory.formats.options import ReadOptions
from intentory.labels import NONE, SEPARATOR, split_labels

_PREFIX = "__label__"
_LABEL = re.compile(rf"(?<!\S){_PREFIX}(\S*)\s*")  # fastText takes labels anywhere in a line


def read_fasttext(path: str | os.PathLike[str], options: ReadOptions) -> Bot | None:
    """None unless the first line has a label. A line without one gets a blank label."""
    if not _LABEL.search(File.of(path).head(options).lstrip().partition("\n")[0]):
        return None
    bot = Bot("fastText", path)
    for line in filter(str.strip, read_text(path, options).split("\n")):
        bot.add(_LABEL.sub("", line).strip(), SEPARATOR.join(_LABEL.findall(line)))
    return bot


def why_not_fasttext(text: str, label: str) -> str | None:
    """Why the format cannot hold this example, if it cannot."""
    if any(re.search(r"[\s\0]", intent) for intent in split_labels(label)):
        return "a fastText label holds no spaces"
    if re.search(rf"\0|(?<!\S)(?:{_PREFIX}|</s>(?!\S))", text):
        return f"`{_PREFIX}`, `</s>` and NUL mean something to fastText"
    return None


def dump_fasttext(examples: Iterable[Example]) -> bytes:
    """A line break becomes a space: it is the same query."""
    # fastText learns in file order, and forgets the first intents if each one's rows lie together.
    shuffled = sorted(examples, key=lambda row: zlib.crc32(row[0].encode()))
    return "".join(
        " ".join([*(_PREFIX + name for name in split_labels(label) or [NONE]), *text.splitlines()])
        + "\n"
        for text, label, _ in shuffled
    ).encode()
