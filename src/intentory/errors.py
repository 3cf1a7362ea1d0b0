"""The one error that means "the input is at fault, and here is what to do"."""


class IntentoryError(ValueError):
    """Bad input. The message gives the value, the likely cause and the next step."""
