"""Chats saved as text, such as WhatsApp's, and Slack's export, as records."""

import re
from collections.abc import Iterable
from pathlib import Path

from intentory.formats.files import File, files_in
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import pattern
from intentory.formats.tables.records.json_files import Document
from intentory.formats.tables.records.paths import Record
from intentory.formats.tables.records.rows import Records

# Android writes `DATE, TIME - Name: text`, and iOS `[DATE, TIME] Name: text`.
_DATED = re.compile(
    r"\u200e?\[?(?P<day>\d{1,4}[/.-]\d\d?[/.-]\d{1,4}),?\s"
    r"(?P<time>(?:[上下]午)?\d\d?:\d\d(?::\d\d)?(?:\s?[apAP]\.?\s?[mM]\.?)?)"
    r"(?:\]|\s[-–])\s(?:(?P<sender>[^:\n\"]{1,60}):\s?)?(?P<text>.*)"
)
_LABELLED = re.compile(
    rf"(?i)(?P<sender>(?P<user>{pattern('user_line')})|{pattern('bot_line')})\s?[:：](?P<text>.*)"
)
_NOT_SAID = re.compile(r"\u200e.*|<[^<>]*>|(This message was|You) deleted( this message)?\.?|null")
_SLACK_DAY = re.compile(r"(?:.*/)?([^/.][^/]*)/\d{4}-\d\d-\d\d\.json")


def chat_lines(head: str) -> re.Pattern[str] | None:
    """How each turn starts, if this is a chat: as in WhatsApp, or with `User:` and `Bot:`."""
    lines = head.strip().split("\n")[:50]
    if _DATED.match(lines[0]) and any((m := _DATED.match(each)) and m["sender"] for each in lines):
        return _DATED
    sides = [bool(found["user"]) for found in map(_LABELLED.match, lines) if found]
    return _LABELLED if len(set(sides)) == 2 and 4 * len(sides) > len(lines) else None


def chat_records(file: File, options: ReadOptions, start: re.Pattern[str]) -> Records:
    """A turn may go on over several lines. Without dates, a blank line ends a conversation."""
    held: tuple[int, Record] | None = None
    chat = 1
    for first, block in file.lines(options):
        for number, line in enumerate(block.split("\n")[:-1], first):
            if found := start.match(line):
                yield from filter(None, [held])
                chat += bool(start is _LABELLED and held and held[1]["text"].endswith("\n"))
                text = re.sub("\u200e?<This message was edited>", "", found["text"])
                sender = None if _NOT_SAID.fullmatch(text) else found["sender"]
                held = number, {"chat": chat, "sender": sender, "text": text}
                if start is _DATED:
                    held[1]["date"] = f"{found['day']} " + re.sub(r"[.\s]", "", found["time"])
            elif held:
                held[1]["text"] += f"\n{line}"
    yield from filter(None, [held])


def slack_files(path: str) -> list[File]:
    """A file for each channel and day, if this folder or zip is Slack's export."""
    files = files_in(path, "*.json")
    if not any(Path(name).name in ("channels.json", "users.json") for name in files):
        return []
    days = sorted(files_in(path, "*/*.json").items())
    return [file for name, file in days if _SLACK_DAY.fullmatch(name)]


def slack_records(files: Iterable[File], options: ReadOptions) -> Records:
    for file in files:
        channel = {"channel": Path(file.member or file.path).parent.name}
        for number, record in Document(file, options, ()).records():
            yield number, record | channel if isinstance(record, dict) else record
