"""The one error that means "the input is at fault, and here is what to do"."""

from typing import ClassVar

_IN_PYTHON = (
    " (In Python, options are keywords with `_` for `-`, and those for reading go in "
    "`options=ReadOptions(...)`.)"
)


class IntentoryError(ValueError):
    """Bad input. The message gives the value, the likely cause and the next step.

    Messages are written with the command's options. In Python they say how those are spelled there.
    """

    in_shell: ClassVar[bool] = False

    def __str__(self) -> str:
        message = super().__str__()
        names_option = " --" in f" {message}" and not message.endswith(_IN_PYTHON)
        return message + _IN_PYTHON if names_option and not self.in_shell else message
