"""Running a converted encoder: a folder with an ONNX graph and a tokenizer."""

import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from intentory.arrays import Floats, Ints
from intentory.machine import cpu_count
from intentory.threads import in_threads

GRAPH, TOKENIZER, ABOUT = "model.onnx", "tokenizer.json", "encoder.json"
_PACK_TOKENS = 256  # enough to reuse the weights, few enough to stay in the processor's cache
_LEAST_SHARED = 48  # tokens that are worth a second thread
_POOL: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda hidden: hidden.mean(axis=1),
    "max": lambda hidden: hidden.max(axis=1),
    "cls": lambda hidden: hidden[:, 0],
}


@dataclass(frozen=True)
class TokenVectors:
    """The encoder's tokens of several texts, one after another."""

    vectors: Floats  # (tokens, layers, dimensions)
    rows: Ints  # the text that each is in
    ends: Ints  # where in that text it ends; 0 for the prompt's and the special ones


class OnnxEncoder:
    """Packs hold no padding and share no scale, so no vector depends on its neighbours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        about = json.loads((folder / ABOUT).read_bytes())
        self.name: str = about["name"]
        self.identity: str = about["identity"]  # equal identities give equal vectors
        self.dimensions: int = about["dimensions"]
        self._pooling: str = about["pooling"]
        self._max_tokens: int = about["max_tokens"]
        self._unknown: int | None = about["unknown_token"]
        # Format 1 has none of these.
        self._prompt: str = about.get("prompt", "")
        self._ending: str = about.get("ending", "")
        self._unpooled: int = about.get("unpooled_tokens", 0)
        self._mean, self._deviation = np.array(about.get("standardise", [0, 1]), np.float32)

    @property
    def depth(self) -> int:
        """The number of layers below the last whose token vectors can be had."""
        return len(self._loaded[1].get_outputs()) - 1

    def encode(self, texts: list[str]) -> Floats:
        """Shape (len(texts), dimensions)."""
        return self._run([each.ids for each in self._tokenize(texts)], ())[0]

    def encode_tokens(self, texts: list[str], layers: Sequence[int]) -> tuple[Floats, TokenVectors]:
        """What `encode` gives, and from the same pass the tokens' vectors. Layer 0 is the last."""
        encodings = self._tokenize(texts)
        tokens = [each.ids for each in encodings]
        sentences, vectors = self._run(tokens, layers)
        ends = np.array([end for each in encodings for _, end in each.offsets]) - len(self._prompt)
        rows = np.repeat(np.arange(len(texts)), list(map(len, tokens)))
        return sentences, TokenVectors(vectors, rows, ends.clip(0))

    def _run(self, tokens: list[list[int]], layers: Sequence[int]) -> tuple[Floats, Floats]:
        session, lengths = self._loaded[1], list(map(len, tokens))
        outputs = [session.get_outputs()[layer].name for layer in (0, *layers)]
        firsts = np.cumsum([0, *lengths])
        sentences = np.empty((len(tokens), self.dimensions), np.float32)
        kept = np.empty((firsts[-1], len(layers), self.dimensions), np.float32)

        def work(rows: list[int]) -> None:
            groups = [(n, list(same)) for n, same in groupby(rows, lengths.__getitem__)]
            pack = {
                "ids": [token for row in rows for token in tokens[row]],
                "positions": [place for row in rows for place in range(lengths[row])],
                "sizes": [length * len(same) for length, same in groups],
                "lengths": [length for length, _ in groups],
            }
            inputs = {name: np.array(values, np.int64) for name, values in pack.items()}
            last, *wanted = (each[:, : self.dimensions] for each in session.run(outputs, inputs))
            parts = np.split(last, np.cumsum(pack["sizes"])[:-1])
            for (length, same), part in zip(groups, parts, strict=True):
                pooled = part.reshape(len(same), length, -1)[:, min(self._unpooled, length - 1) :]
                sentences[same] = _POOL[self._pooling](pooled)
            if wanted:
                starts = np.repeat(firsts[rows], [lengths[row] for row in rows])
                kept[starts + inputs["positions"]] = np.stack(wanted, axis=1)

        in_threads(work, _packs(lengths, cpu_count()))
        return (sentences - self._mean) / self._deviation, kept

    def unknown_shares(self, texts: list[str]) -> Floats:
        """For each text, the share of its tokens that the vocabulary lacks."""
        inner = [self._loaded[0].encode(text).ids[1:-1] for text in texts]
        return np.array([ids.count(self._unknown) / max(len(ids), 1) for ids in inner])

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for name in (GRAPH, TOKENIZER, ABOUT):
            shutil.copyfile(self.folder / name, folder / name)

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Copies (scikit-learn's clone, Dask's workers) open the folder anew."""
        return OnnxEncoder, (self.folder,)

    def _tokenize(self, texts: list[str]) -> list[Any]:
        tokenizer, _ = self._loaded
        return [tokenizer.encode(self._prompt + text + self._ending) for text in texts]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        return _load(self.folder, self.identity, self._max_tokens)


@lru_cache(1)  # one call after another in Python mostly wants the same encoder
def _load(folder: Path, _identity: str, max_tokens: int) -> tuple[Any, Any]:
    """The tokenizer and the session."""
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # lengths vary from text to text
    session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    return tokenizer, session


def _packs(lengths: list[int], threads: int) -> list[list[int]]:
    """The rows by length, in packs of about equal size: a whole number of them for each thread."""
    total = sum(lengths)
    count = threads * -(-total // (threads * _PACK_TOKENS)) if total > _LEAST_SHARED else 1
    packs: defaultdict[int, list[int]] = defaultdict(list)
    before = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        packs[before * count // total].append(row)
        before += lengths[row]
    return list(packs.values())
