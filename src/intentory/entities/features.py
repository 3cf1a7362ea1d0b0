"""What the tagger knows of each token: hashes of its spelling and lists, and its vector."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from intentory.arrays import Floats, Ints
from intentory.encoder.remembering import Remembering
from intentory.entities.tokens import Tokens, places
from intentory.text.characters import HAN, fold
from intentory.text.lookup.gazetteer import Entity

ABSENT = -1
# Columns of `hashed_features`: those that show a token's letters, its case, and its lists.
LETTERS, CASE, LISTED = slice(0, 6), 7, 10
_SHORT_NUMBER = 2  # digits; a longer number is known only by its length
_STEP = 1_024  # texts encoded at a time


def hashed_features(tokens: Tokens, listed: Sequence[Sequence[Entity]]) -> Ints:
    """Shape (tokens, features). `listed` has each text's matches in the lists.

    Saved models hold these hashes, so none may change.
    """
    spelling = np.array(list(map(_spelling, tokens.words)), np.int64).reshape(-1, 6)
    word = spelling[:, 0]
    before = np.where(tokens.first, 0, np.roll(word, 1))
    after = np.where(np.roll(tokens.first, -1), 0, np.roll(word, -1))
    pairs = [(before << 24) + word + (1 << 60), (word << 24) + after + (2 << 60)]
    return np.column_stack([*pairs, spelling, _chinese_words(tokens), _lists(tokens, listed)])


def token_vectors(
    tokens: Tokens, encoder: Remembering | None, layers: Sequence[int], dtype: type = np.float32
) -> Floats:
    """Shape (tokens, dimensions): the mean of the first and the last of each token's pieces."""
    if encoder is None or not layers or not len(tokens):
        return np.zeros((len(tokens), 0), dtype)
    # As the classifier prepares most texts, so that one pass serves both.
    texts = [" ".join(fold(text).split()).rstrip(" .!?。") for text in tokens.texts]
    starts, ends = tokens.single_spaced()
    parts: list[Floats] = []
    for start in range(0, len(texts), _STEP):
        pieces = encoder.encode_tokens(texts[start : start + _STEP], layers)
        piece_ends = np.maximum.accumulate(places(pieces.rows + start, pieces.ends))
        at = slice(*tokens.rows.searchsorted([start, start + _STEP]))
        rows = tokens.rows[at]
        limit = pieces.rows.searchsorted(rows - start, "right") - 1  # a long text is cut short
        first = np.minimum(piece_ends.searchsorted(places(rows, starts[at]), "right"), limit)
        last = np.minimum(piece_ends.searchsorted(places(rows, ends[at])), limit)
        vectors = pieces.vectors.reshape(len(piece_ends), -1)
        part, split = vectors[first], np.flatnonzero(last > first)
        part[split] = (part[split] + vectors[last[split]]) / 2
        parts.append(part.astype(dtype, copy=False))
    return np.concatenate(parts) if parts[1:] else parts[0]


@lru_cache(1 << 16)
def _spelling(written: str) -> tuple[int, ...]:
    word = fold(written)
    if word[0].isdecimal():  # 1,200.50 is to look like the whole numbers that examples mostly have
        word = re.sub(r"\D\d{1,2}$|\D", "", word)
    if word.isdecimal():
        shape = f"digits {len(word)}"
        word = word if len(word) <= _SHORT_NUMBER else shape
    else:
        shape = f"letters {word.isalpha()} {word.isascii()}"
    case = f"case {written[0].isupper()} {written.isupper()}"
    parts = word, f"< {word[:3]}", f"> {word[-3:]}", f">> {word[-2:]}", f"= {shape}", case
    return tuple(map(_hashed, parts))


def _chinese_words(tokens: Tokens) -> Ints:
    """Where a dictionary puts each character in its word, alone and with the part of speech.

    These are only hints: an entity may begin or end within a dictionary's word.
    """
    found = np.full((len(tokens), 2), ABSENT)
    for row, text in enumerate(tokens.texts):
        if not text.isascii() and HAN.search(text):
            import rjieba  # its dictionary takes a moment to load, which English need not wait for

            each = [hint for word, tag in rjieba.tag(fold(text)) for hint in _hints(len(word), tag)]
            at = slice(*tokens.rows.searchsorted([row, row + 1]))
            found[at] = np.array(each)[tokens.starts[at]]
    return found


@lru_cache(1 << 10)
def _hints(length: int, tag: str) -> list[tuple[int, int]]:
    where = ["alone"] if length == 1 else ["first", *["inner"] * (length - 2), "last"]
    return [(_hashed(f"word {each}"), _hashed(f"word {each} {tag}")) for each in where]


def _lists(tokens: Tokens, listed: Sequence[Sequence[Entity]]) -> Ints:
    """For each token, the lists that have it, and whether their names begin with it."""
    found = np.full(len(tokens), ABSENT)
    matches = [(row, entity) for row, each in enumerate(listed) for entity in each]
    spans = tokens.touched([(row, entity.start, entity.end) for row, entity in matches])
    for at, (_, entity) in zip(spans, matches, strict=True):
        found[at] += _hashed(f"list {entity.type}")
        found[at][:1] += _hashed("list start")
    return found


def _hashed(feature: str) -> int:
    return zlib.crc32(feature.encode())
