"""Many texts at once to hashes of their tokens and n-grams.

Plain NumPy: loading a Numba kernel would take longer than the rest of a cold prediction.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from intentory.arrays import Bools, Ints
from intentory.text.tokens import SPACED

Hashes: TypeAlias = NDArray[np.uint64]

# Saved models hold these hashes, so none of the arithmetic here may change.
_BASE, _STIR = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)
_SPACE, _LETTER, _SIGN, _IDEOGRAPH = range(4)
_UNSPACED = slice(0x3040, 0xA000)  # kana and Chinese characters
_HANGUL = slice(0xAC00, 0xD7B0)  # Korean does put spaces between words
_BREAK = "\n"
_USUAL_SIZE = 2**18  # characters of a batch


@dataclass(frozen=True)
class Tokens:
    """The tokens of normalised texts in one sequence, with a break around each text.

    A token is a run of letters and digits, one Chinese character, or one sign.
    """

    codes: Ints  # (characters,)
    starts: Ints  # (tokens,), like the rest
    lengths: Ints
    hashes: Hashes
    rows: Ints  # the text that a token is in, or that a break opens
    is_word: Bools
    is_ideograph: Bools
    is_break: Bools

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        joined = _BREAK.join(["", *texts, ""])
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        kinds = _kinds().take(codes, mode="clip")
        letters = kinds == _LETTER
        inner = letters[1:] & letters[:-1]  # between two letters of one word
        opens, closes = kinds != _SPACE, kinds != _SPACE
        opens[1:] &= ~inner
        closes[:-1] &= ~inner
        starts, lasts = np.flatnonzero(opens), np.flatnonzero(closes)
        lengths, hashes = lasts - starts + 1, stir(_polynomials(codes, starts, lasts))
        kinds, is_break = kinds.take(starts), codes.take(starts) == ord(_BREAK)
        rows = np.cumsum(is_break) - 1
        return cls(
            codes, starts, lengths, hashes, rows, kinds == _LETTER, kinds == _IDEOGRAPH, is_break
        )

    def spellings(self, words: Ints, sizes: Sequence[int]) -> tuple[Ints, Hashes]:
        """The character n-grams of some tokens, padded with a space, and the token of each."""
        padded = self.lengths[words] + 2
        owners = np.repeat(words, padded)
        firsts = np.cumsum(padded) - padded
        letters = self.codes[
            np.arange(len(owners)) + np.repeat(self.starts[words] - 1 - firsts, padded)
        ]
        letters[firsts] = letters[firsts + padded - 1] = ord(" ")
        grams, found = letters.astype(np.uint64), []
        for size in range(2, max(sizes) + 1):
            grams = follow(grams[:-1], letters[size - 1 :])
            if size in sizes:
                whole = owners[: len(grams)] == owners[size - 1 :]
                found.append((owners[size - 1 :][whole], grams[whole]))
        return np.concatenate([o for o, _ in found]), np.concatenate([g for _, g in found])


def _polynomials(codes: Ints, starts: Ints, lasts: Ints) -> Hashes:
    """For each span, the sum of its i-th code times base ** i, from one running sum of them all."""
    powers, inverses = _usual_powers() if len(codes) <= _USUAL_SIZE else _powers(len(codes))
    totals = np.zeros(len(codes) + 1, np.uint64)
    np.multiply(powers[: len(codes)], codes, out=totals[1:])
    totals.cumsum(out=totals)
    return np.asarray((totals[1:].take(lasts) - totals.take(starts)) * inverses.take(starts))


def _powers(size: int) -> tuple[Hashes, Hashes]:
    """base ** (i + 1), and base ** -i. The base is odd, so it has an inverse."""
    inverse = np.uint64(pow(int(_BASE), -1, 2**64))
    return np.full(size, _BASE).cumprod(), np.full(size, inverse).cumprod() * _BASE


@cache
def _usual_powers() -> tuple[Hashes, Hashes]:
    return _powers(_USUAL_SIZE)


def follow(first: Hashes, second: Hashes | Ints) -> Hashes:
    """The hash of one thing followed by another."""
    return stir(first * _BASE + second)


def stir(values: Hashes) -> Hashes:
    """Spread the bits, since `Index` goes by the leading ones."""
    return np.asarray((values ^ (values >> np.uint64(31))) * _STIR)


class Index:
    """Finds hashes among sorted ones by their leading bits: faster than a binary search."""

    def __init__(self, keys: Hashes) -> None:
        bits = len(keys).bit_length() + 2
        self._shift = np.uint64(64 - bits)
        self._keys = np.append(keys, np.uint64(2**64 - 1))
        sizes = np.bincount((keys >> self._shift).astype(np.intp), minlength=2**bits)
        self._firsts = (np.cumsum(sizes) - sizes).astype(np.int32)

    def find(self, hashes: Hashes, otherwise: int = -1) -> Ints:
        """The position of each hash."""
        at = self._firsts.take((hashes >> self._shift).view(np.int64))
        keys = self._keys.take(at)
        behind = np.flatnonzero(keys < hashes)
        while len(behind):
            at[behind] = further = at.take(behind) + 1
            keys[behind] = found = self._keys.take(further)
            behind = behind[found < hashes.take(behind)]
        at[keys != hashes] = otherwise
        return at


@cache
def _kinds() -> Ints:
    """The kind of each character. Those past the table's end, emoji among them, are signs."""
    kinds = np.full(2**16, _SIGN, np.uint8)
    kinds[_UNSPACED] = _IDEOGRAPH
    kinds[_HANGUL] = _LETTER
    kinds[[c for c in SPACED if unicodedata.category(chr(c))[0] in "LMN"]] = _LETTER
    kinds[ord(" ")] = _SPACE
    return kinds
