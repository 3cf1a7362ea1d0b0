"""A mailbox in mbox format, as records."""

import email
import email.policy
import re
from collections import Counter
from collections.abc import Iterator
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import getaddresses, parsedate_tz

from intentory.formats.files import File
from intentory.formats.tables.records.rows import Records

MBOX = re.compile(rb"(?m)^From \S+ .*\d\d:\d\d.*\n")


def mail_records(file: File) -> Records:
    """The desk is the address that most threads are opened to. Its colleagues only reply."""
    desks, openers = Counter[str](), set[str]()
    for head in map(BytesHeaderParser().parsebytes, _mails(file)):
        opens = not (head["in-reply-to"] or str(head["subject"]).lower().startswith("re:"))
        votes = 100 if opens else 1
        desks.update(dict.fromkeys(_addresses(head["delivered-to"] or head["to"]), votes))
        openers.update(_addresses(head["from"]) if opens else ())
    desk = max(desks, key=desks.__getitem__, default="@")
    for number, data in enumerate(_mails(file), 1):
        mail = email.message_from_bytes(data, policy=email.policy.default)
        raw = {key.lower(): str(value) for key, value in mail.raw_items()}
        sender = "".join(_addresses(raw.get("from"))[:1])
        is_colleague = sender.endswith(desk[desk.find("@") :]) and sender not in openers
        ids = (raw.get(key, "") for key in ("references", "in-reply-to", "message-id"))
        date = parsedate_tz(raw.get("date", ""))
        automatic = raw.get("auto-submitted", "").startswith("auto-replied")
        record = {
            "subject": str(mail["subject"] or ""),
            "body": _body(mail),
            "from": sender,
            "date": date and "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*date[:6]),
            "thread": next(iter(" ".join(ids).split()), f"mail {number}"),
            "by_desk": sender == desk or is_colleague or "Sent" in raw.get("x-gmail-labels", ""),
            "automatic": automatic or sender.startswith("mailer-daemon@"),
        }
        yield number, record


def _mails(file: File) -> Iterator[bytes]:
    rest = b""
    for chunk in file.chunks():
        *whole, rest = MBOX.split(rest + chunk)
        yield from (mail for mail in whole if mail.strip(b"\xef\xbb\xbf \r\n"))
    yield rest


def _addresses(header: object) -> list[str]:
    return [address.lower() for _, address in getaddresses([str(header or "")]) if "@" in address]


def _body(mail: EmailMessage) -> str | None:
    import html_text

    if not (part := mail.get_body(("plain", "html"))):
        return None
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    try:
        text = data.decode(part.get_content_charset("utf-8"), "replace")
    except LookupError:  # a charset that does not exist
        text = data.decode(errors="replace")
    text = re.sub(r"(?m)^>(From )", r"\1", text.replace("\r\n", "\n"))
    return str(html_text.extract_text(text)) if part.get_content_subtype() == "html" else text
