"""WhatsApp's and Slack's exports, as records."""

import re
from collections.abc import Iterable
from pathlib import Path

from intentory.formats.files import File, open_archive
from intentory.formats.options import ReadOptions
from intentory.formats.tables.records.json_files import Document
from intentory.formats.tables.records.paths import Record
from intentory.formats.tables.records.rows import Records

# Android writes `DATE, TIME - Name: text`, and iOS `[DATE, TIME] Name: text`.
WHATSAPP = re.compile(
    r"\u200e?\[?(?P<day>\d{1,4}[/.-]\d\d?[/.-]\d{1,4}),? "
    r"(?P<time>(?:[上下]午)?\d\d?:\d\d(?::\d\d)?)(?:\s?(?P<half>[apAP])\.?\s?[mM]\.?)?"
    r"(?:\] | - )(?:(?P<sender>[^:\n\"]{1,60}):\s?)?(?P<text>.*)"
)
_NOT_SAID = re.compile(r"\u200e.*|<[^<>]*>|(This message was|You) deleted( this message)?\.?|null")
_SLACK_DAY = re.compile(r"(?:.*/)?([^/.][^/]*)/\d{4}-\d\d-\d\d\.json")


def whatsapp_records(file: File, options: ReadOptions) -> Records:
    held: tuple[int, Record] | None = None
    for first, block in file.blocks(options):
        for number, line in enumerate(file.decode(first, block, options).split("\n")[:-1], first):
            if found := WHATSAPP.match(line):
                yield from filter(None, [held])
                date = (
                    f"{found['day']} {found['time']}{found['half'] + 'm' if found['half'] else ''}"
                )
                sender = None if _NOT_SAID.fullmatch(found["text"]) else found["sender"]
                text = re.sub("\u200e?<This message was edited>", "", found["text"])
                held = number, {"date": date, "sender": sender, "text": text}
            elif held:
                held[1]["text"] += f"\n{line}"
    yield from filter(None, [held])


def slack_files(path: str) -> list[File]:
    """A file for each channel and day, if this folder or zip is Slack's export."""
    if (folder := Path(path)).is_dir():
        files = [File(each.as_posix()) for each in folder.glob("*/*.json")]
        is_export = (folder / "channels.json").exists() or (folder / "users.json").exists()
    else:
        with open_archive(path) as archive:
            files = [File(path, name) for name in archive.namelist()]
        is_export = any(Path(str(f.member)).name in ("channels.json", "users.json") for f in files)
    return sorted(
        (f for f in files if is_export and _SLACK_DAY.fullmatch(f.member or f.path)), key=str
    )


def slack_records(files: Iterable[File], options: ReadOptions) -> Records:
    for file in files:
        channel = {"channel": Path(file.member or file.path).parent.name}
        for number, record in Document(file, options, ()).records():
            yield number, record | channel if isinstance(record, dict) else record
