"""Telling English from the rest, well enough to choose an encoder."""

import re
from collections.abc import Sequence

from intentory.text.characters import HAN


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LETTERS = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f]")
_ENGLISH = _words(
    """
    the to of and is are i my you your what how can for it this that with on at from have does
    when where why please need want find get there be about by add play book show
    """
)
# Common words of Spanish, Portuguese, French, German, Italian, Dutch and Indonesian.
_FOREIGN = _words(
    """
    el la los las del de que por para una un mi mis es en como donde cuando cuanto cual quiero
    puedo tengo necesito hola gracias esta se su con y meu minha nao uma quero posso onde
    obrigado voce le les je mon ma mes est une pas pour avec vous ou quel bonjour merci du et
    ich mein meine nicht und der das ist wie wo kann ein eine mit bitte danke il di che non mio
    mia sono voglio vorrei della grazie ik het een niet mijn hoe waar saya yang tidak bisa untuk
    apa cara
    """
)


def is_foreign(text: str) -> bool:
    """Whether a normalised text is in another script, or shows more foreign words than English."""
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        return True
    found = _LETTERS.findall(text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in found)
    return foreign > 2 * sum(word in _ENGLISH for word in found)


def mostly_chinese(texts: Sequence[str]) -> bool:
    return 2 * sum(bool(HAN.search(text)) for text in texts) > len(texts)
