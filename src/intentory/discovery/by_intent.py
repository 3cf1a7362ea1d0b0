"""Choosing whether clusters follow what queries want, or what they are about."""

from collections.abc import Sequence
from dataclasses import replace

from intentory.discovery.task import Task
from intentory.progress import log
from intentory.text.frames import Frames
from intentory.text.frames.crossing import STUDIED, is_crossed


def choose_frames(task: Task, requests: Sequence[str]) -> Frames | None:
    """The frames of prepared requests, if they are to be clustered by intent and not by topic."""
    if task.encoder is None or task.by == "topic" or not requests:
        return None
    texts = sorted(set(requests if task.lexicon.entities is None else _with_entities(task)))
    if task.by is None:
        if not is_crossed(texts):
            return None
        log.info(
            "This log asks the same things about many subjects, so clusters follow what is "
            "wanted, and each query gets a `topic`. `--by topic` clusters the subjects instead."
        )
    return Frames.learn(texts, task.encoder.encode(texts))


def _with_entities(task: Task) -> list[str]:
    """Some prepared texts that still have their listed entities, which are their subjects."""
    texts = task.queries.sort("key")["text"].gather_every(len(task.queries) // STUDIED + 1)
    return replace(task.lexicon, entities=None).prepare(texts.to_list())
