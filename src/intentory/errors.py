"""The one error that means "the input is at fault, and here is what to do"."""

import re
from typing import ClassVar

_READING = (
    r"\w+_column|(other_)?encoding|layout|sheet|header_line|delimiter|quotes|date_order|decimal"
)
_SHELL_ONLY = ("apply", "help", "host", "json", "port", "rejected", "remove", "report")
_RENAMED = {"all": "everything"}
_SWITCHES = ("everything", "force", "regroup", "replace", "skip_unfit", "explain")
# What is in backquotes is a user's text or a whole command, and stays.
_FLAG = re.compile(
    r"`[^`]*`|(?<![\w/.-])--(?P<name>[a-z][a-z-]*[a-z])"
    r"(?: (?P<value>'[^']*'|[\w.-]+=[\w.-]*\w|[A-Z]{2,}\b"
    r"|(?:\d+|none|dmy|mdy|comma|point|csv|tsv|lines|jsonl?|orcas|sogouq|intent|topic|fast|cim)\b))?"
)


class IntentoryError(ValueError):
    """Bad input. The message gives the value, the likely cause and the next step.

    Messages are written with the command's options. In Python they show keywords in their place.
    """

    in_shell: ClassVar[bool] = False

    def __str__(self) -> str:
        message = super().__str__()
        return message if self.in_shell else _FLAG.sub(_keyword, message)


def _keyword(flag: re.Match[str]) -> str:
    if not flag["name"] or flag["name"] in _SHELL_ONLY:
        return flag[0]
    name = _RENAMED.get(flag["name"], flag["name"].replace("-", "_"))
    given = (flag["value"] or "").strip("'")
    if name == "where" and "=" in given:
        value = repr(dict([given.split("=", 1)]))
    elif given and not (given.isupper() and given == flag["value"]):
        value = given if given.isdigit() else repr(given)
    else:
        value = "True" if name in _SWITCHES else "..."
    is_reading = name == "where" or re.fullmatch(_READING, name)
    return f"`ReadOptions({name}={value})`" if is_reading else f"`{name}={value}`"
