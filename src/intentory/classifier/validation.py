"""Refusing what is not text, before it reaches training or prediction."""

from collections.abc import Iterable

from intentory.errors import IntentoryError


def listed_texts(texts: Iterable[str] | str) -> list[str]:
    listed = [texts] if isinstance(texts, str) else list(texts)
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            at = next(i for i, text in enumerate(listed) if type(text) is kind)
            raise IntentoryError(f"Texts must be strings, but item {at} is {listed[at]!r:.60}.")
    try:
        "".join(listed).encode()
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end]
        raise IntentoryError(
            f"A text is not valid Unicode, at {near!a}. It was probably not written as UTF-8."
        ) from None
    return listed
