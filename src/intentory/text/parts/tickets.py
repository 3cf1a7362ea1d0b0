"""Long messages with a subject, for a classifier whose examples are such messages too."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Self

from intentory.languages import Languages
from intentory.storage.parts import schema
from intentory.text.normalize import MAX_CHARACTERS
from intentory.text.normalize.batch import normalize_all
from intentory.text.parts import Mood
from intentory.text.parts.asking import prose, sentences

FIELDS, SEPARATOR = 3, "\t"  # no normalised text has a tab
_USUAL_BYTES = 200  # of the examples, from which they are tickets
_EACH_INTENT = 25  # examples; with 10, reading by parts is better
_FORM_SHARE, _FORM_TEXTS = 0.01, 4  # that have a line, if it comes from a form
_FIELD = 400  # characters
_CHUNK = re.compile(rf"(?s).{{1,{MAX_CHARACTERS}}}(?:\s|$)|.{{1,{MAX_CHARACTERS}}}")


@dataclass(frozen=True)
class Tickets:
    SCHEMA = schema("form")

    form: list[int]  # checksums of the lines that many examples have

    @classmethod
    def fit(cls, examples: Sequence[str], labels: Sequence[str] = ()) -> Self | None:
        """None if most examples are short, or too few to show what whole messages look like."""
        if len(examples) < _EACH_INTENT * len(set(labels)):
            return None
        if median(len(text.encode(errors="replace")) for text in examples) < _USUAL_BYTES:
            return None
        bodies = {text.partition("\n")[2] for text in examples}
        counts = Counter(code for body in bodies for code in set(map(_code, body.splitlines())))
        least = max(_FORM_TEXTS, _FORM_SHARE * len(bodies))
        return cls(sorted(code for code, count in counts.items() if count >= least))

    def prepare(self, text: str, languages: Languages, masked: bool) -> str:
        """Three fields for the encoder, which are the first line, what the writer says after it
        and what they ask; then the whole text, for its words."""
        subject, _, body = text.strip().partition("\n")
        lines = prose(body).splitlines()
        said = "\n".join(line for line in lines if _code(line) not in self._form).strip() or subject
        asked = " ".join(each for each, mood in sentences(said, languages) if mood == Mood.ASKS)
        fields = subject, said, asked or subject
        texts = [" ".join(field.split())[:_FIELD] for field in fields] + _CHUNK.findall(text)
        return SEPARATOR.join(normalize_all(texts, masked))

    @cached_property
    def _form(self) -> frozenset[int]:
        return frozenset(self.form)


def _code(line: str) -> int:
    return zlib.crc32(line.strip().encode(errors="replace"))
