"""Chinese words that were left in Latin letters, as "duanxin" for 短信."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from intentory.storage.parts import schema
from intentory.text.characters import HAN
from intentory.text.tokens import words
from intentory.text.wordlists import ordinary_words

_RUN = re.compile(r"(?<![a-z\d.@/])[a-z]+(?:[ '][a-z]+)*(?![a-z\d.@/])")
_LONGEST = 40  # letters


@dataclass(frozen=True)
class Pinyin:
    SCHEMA = schema("words", "latin")

    words: dict[str, str]  # for each pinyin, the examples' commonest word
    latin: list[str]  # what the examples have in Latin letters, such as "qq"

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self | None:
        """From prepared examples. None if they have no Chinese word."""
        texts = [text for text in texts if HAN.search(text)]
        if not texts:
            return None
        from pypinyin import lazy_pinyin

        counts = Counter(w for text in texts for w in words(text) if len(HAN.findall(w)) == len(w))
        # The segmenter joins 发短信, of which a person may spell only 短信.
        counts.update(word[at : at + 2] for word in list(counts) for at in range(len(word) - 1))
        rarest_first = sorted(counts, key=lambda word: (counts[word], word))
        spelled = {"".join(lazy_pinyin(word)): word for word in rarest_first}
        return cls(spelled, sorted(set(_RUN.findall("\n".join(texts)))))

    def correct_all(self, texts: list[str]) -> list[str]:
        """Normalised texts."""
        return [_RUN.sub(self._correct, text) for text in texts]

    def _correct(self, run: re.Match[str]) -> str:
        letters = re.sub("[ ']", "", run[0])
        found = self._read(letters) if len(letters) <= _LONGEST else None
        # Names are spelled in pinyin too, and so are many English words: "change", "like".
        if not found or max(map(len, found)) < 2 or run[0] in self.latin:
            return run[0]
        return run[0] if ordinary_words().issuperset(run[0].split()) else "".join(found)

    def _read(self, letters: str) -> list[str] | None:
        """The fewest words that are spelled so."""
        best: dict[int, list[str]] = {0: []}
        for end in range(1, len(letters) + 1):
            readings = [
                [*before, self.words[letters[start:end]]]
                for start, before in best.items()
                if letters[start:end] in self.words
            ]
            if readings:
                best[end] = min(readings, key=len)
        return best.get(len(letters))
