"""Telling English from the rest, and the languages that encoders read from those they do not."""

import re
from collections import Counter
from collections.abc import Sequence

from intentory.text.characters import HAN
from intentory.text.wordlists import given_names, ordinary_words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LETTERS = re.compile(r"[^\W\d_]+")
_ASCII_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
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
# Common words of Hindi and Urdu in Latin letters, which the encoders were not trained on.
_HINDI = _words(
    """
    hai hain hoga hogi tha thi mera mere meri mujhe muje hum aap apna apne kya kyu kyun kab kaise
    kese kaisa kahan kaha kitna kitne kitni nahi nahin nhi karo karna karni kare karein kar karu
    raha rahi rha gaya gayi hua chahiye batao bataiye abhi aaj liye ka ki ke ko bhi aur wala sakta
    """
)
_SHORT, _RECURRING = 5, 5  # the most letters of a function word, and its fewest uses
_ENOUGH = 0.03  # of the texts


def is_foreign(text: str) -> bool:
    """Whether a normalised text is in another script, or shows more foreign words than English."""
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        return True
    found = _LETTERS.findall(text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in found)
    return foreign > 2 * sum(word in _ENGLISH for word in found)


def in_unread_language(texts: Sequence[str], *, little_hindi: bool = True) -> list[bool]:
    """Whether each normalised text is in Latin letters, but in no language that an encoder reads.

    A language shows in its function words: short, recurring, and in no English dictionary. A few
    such texts are more likely to be about products, unless their words are Hindi's own.
    """
    known, names = ordinary_words(), given_names()
    found = [_ascii_words(text) if text.isascii() else [] for text in texts]
    strange = [set(words) - known for words in found]
    uses = Counter(word for words in strange for word in words)
    short = {w for w, n in uses.items() if n >= _RECURRING and len(w) <= _SHORT and w not in names}
    sure = [
        odd
        for text, words, odd in zip(texts, found, strange, strict=True)
        if len(odd) >= 2
        and (len(odd & _HINDI) >= 2 or (len(odd & short) >= 3 and _ENGLISH.isdisjoint(words)))
        and (odd & _HINDI or not is_foreign(text))
    ]
    if len(sure) < _ENOUGH * len(texts):
        sure = [odd for odd in sure if little_hindi and len(odd & _HINDI) >= 2]
    if len(sure) < _RECURRING:
        return [False] * len(texts)
    inside = Counter(word for words in sure for word in words)
    markers = _HINDI | {word for word in short if 2 * inside[word] >= uses[word]}
    return [
        3 * len(odd) >= len(words) and not markers.isdisjoint(odd)
        for words, odd in zip(found, strange, strict=True)
    ]


def foreign_share(texts: Sequence[str]) -> float:
    """The share of normalised texts that are not English."""
    unread = in_unread_language(texts, little_hindi=False)
    foreign = [marked or is_foreign(text) for text, marked in zip(texts, unread, strict=True)]
    return sum(foreign) / max(len(texts), 1)


def mostly_chinese(texts: Sequence[str]) -> bool:
    return 2 * sum(bool(HAN.search(text)) for text in texts) > len(texts)


def _ascii_words(text: str) -> list[str]:
    """Runs of letters, with apostrophes dropped. It is several times as fast as a regex."""
    return text.encode().translate(_ASCII_LETTERS, delete=b"'").decode().split()
