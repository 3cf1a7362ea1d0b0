"""Labels as Rasa spells them, in its files and in its answers."""

from collections.abc import Iterable

from intentory.labels import NONE, SEPARATOR

FALLBACK = "nlu_fallback"  # Rasa's word for `none`


def rasa_name(intents: Iterable[str]) -> str:
    return "+".join(intents) or FALLBACK


def label_of(name: str) -> str:
    if name == FALLBACK:
        return NONE
    parts = name.split("+")
    return SEPARATOR.join(parts) if all(parts) else name  # `c++` is one intent
