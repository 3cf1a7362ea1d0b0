"""What a word is made of, and the ways to cut a text into words.

A word is a run of letters, digits and combining marks, such as Devanagari's vowel signs. Chinese
has no spaces, so `words` asks a dictionary, and TOKEN takes each character alone. `hashing.Tokens`
applies the same classes to many texts at once.
"""

import re
import unicodedata
from functools import lru_cache

from intentory.languages import INSTALLED, Languages
from intentory.text.characters import HAN

SPACED = range(0x2E80)  # the code points of scripts that put spaces between words
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han
MARKS = "".join(c for c in map(chr, SPACED) if unicodedata.category(c)[0] == "M")

# `+` and `#` belong to a name, or "C" would match "C++".
TOKEN = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]++|[+#＋＃{MARKS}])+")
_RUN = rf"\w[\w{MARKS}]*"
_WORD = re.compile(rf"{_RUN}(?:'{_RUN})?")
_SIGNED = re.compile(r"(?<![a-z\d.])([a-z]#(?!\d)|[a-z]+\+\+|(?:asp|ado|vb)?\.net)(?![a-z+#])")
_MARK = re.compile(f"[{MARKS}]")


def words(text: str) -> list[str]:
    """The words of a normalised text, without punctuation. Chinese is segmented."""
    found = _WORD.findall(text)
    if text.isascii() or not HAN.search(text):
        return found
    import rjieba  # its dictionary takes a moment to load, which English need not wait for

    return [word for run in found for word in (rjieba.cut(run) if HAN.search(run) else [run])]


def written_words(text: str) -> list[str]:
    """Like `words`, with the signs that belong to a name, for what people are shown."""
    parts = enumerate(_SIGNED.split(text))
    return [word for at, part in parts for word in ([part] if at % 2 else words(part))]


def marks_to_spaces(text: str, keep: range = range(0)) -> str:
    """How the vocabularies of format 1 saw a text: cut at each mark but the code points `keep`."""
    return _MARK.sub(lambda mark: mark[0] if ord(mark[0]) in keep else " ", text)


def is_stopword(word: str) -> bool:
    """Whether a normalised word is a function word or a courtesy."""
    return word in listed_words("stop")


@lru_cache(32)
def listed_words(key: str, languages: Languages = INSTALLED) -> frozenset[str]:
    """An entry of `words.toml`, in all languages."""
    return frozenset(languages.words("words", key))
