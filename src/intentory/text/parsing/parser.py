"""Verb-object dependencies, from spaCy's Chinese parser."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np

from intentory.arrays import Ints
from intentory.errors import IntentoryError
from intentory.storage.parts import schema

_NAME = "zh_core_web_sm"
_UNUSED = ["tokenizer", "tagger", "attribute_ruler", "senter", "ner"]  # words come from jieba


@dataclass(frozen=True)
class Parser:
    """The parser's configuration and weights, 7 MB, which a model keeps as its own copy."""

    SCHEMA = schema("config", "weights")

    config: str
    weights: Ints  # bytes, as spaCy writes them

    @classmethod
    def find(cls, folder: str | os.PathLike[str] | None = None) -> Self:
        """From `folder`, else the folder in INTENTORY_PARSER, else the installed package."""
        spacy, folder = _spacy(), folder or os.environ.get("INTENTORY_PARSER")
        try:
            pipeline = spacy.load(
                _pipeline_in(Path(folder)) if folder else _NAME,
                exclude=_UNUSED,
                config={"nlp": {"tokenizer": {"segmenter": "char"}}},
            )
        except (OSError, ValueError, ImportError):
            pipeline = None
        if pipeline is None or pipeline.lang != "zh" or "parser" not in pipeline.pipe_names:
            problem = f"{folder} holds none" if folder else "none is installed"
            raise IntentoryError(
                f"The method stuic needs a Chinese parser, and {problem}. Run "
                f"`python -m spacy download {_NAME}`, or name the folder of that pipeline with "
                "--parser FOLDER or INTENTORY_PARSER."
            )
        weights = pipeline.to_bytes(exclude=_UNUSED)
        return cls(pipeline.config.to_str(), np.frombuffer(weights, np.uint8))

    def objects(self, sentences: Iterable[list[str]]) -> Iterator[list[str]]:
        """For each list of words, those that are the direct object of a verb."""
        pipeline, make = self._pipeline, _spacy().tokens.Doc
        for parsed in pipeline.pipe(make(pipeline.vocab, words) for words in sentences):
            yield [token.text for token in parsed if token.dep_ == "dobj"]

    @cached_property
    def _pipeline(self) -> Any:
        util = _spacy().util
        pipeline = util.load_model_from_config(util.load_config_from_str(self.config))
        return pipeline.from_bytes(self.weights.tobytes(), exclude=_UNUSED)


def _pipeline_in(folder: Path) -> Path:
    """The package's folder holds the pipeline one level down."""
    return next((file.parent for file in sorted(folder.glob("*/config.cfg"))), folder)


def _spacy() -> ModuleType:
    try:
        import spacy
    except ImportError:
        raise IntentoryError(
            "The method stuic needs spaCy. In the checkout, run `pip install '.[parser]'`, and "
            f"before training, `python -m spacy download {_NAME}`."
        ) from None
    return spacy
