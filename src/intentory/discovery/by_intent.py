"""Choosing whether clusters follow what queries want, or what they are about."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from intentory.arrays import Floats, unit_rows
from intentory.discovery.fitting.features import count_frames
from intentory.discovery.joint.projection import frame_projection, projected
from intentory.discovery.task import Task
from intentory.encoder import Encoder
from intentory.labels import intents_in
from intentory.progress import log
from intentory.text.frames import Frames
from intentory.text.frames.crossing import STUDIED, is_crossed

_EXAMPLES = 1_000  # known ones that are compared in pairs
_MUCH_HARDER = 0.08  # in AUROC: tags lose about 0.18, and what searches ask for loses nothing


def choose_frames(task: Task, requests: Sequence[str]) -> Frames | None:
    """The frames of prepared requests, if they are to be clustered by intent and not by topic."""
    if task.encoder is None or task.by == "topic" or not requests:
        return None
    if task.by is None and "article" in task.known.get_column("form", default=pl.Series()):
        return None  # an article is about a subject
    texts = sorted(set(requests if task.lexicon.entities is None else _with_entities(task)))
    if task.by is None and not is_crossed(texts):
        return None
    frames = Frames.learn(texts, task.encoder.encode(texts))
    if task.by is None:
        if _known_intents_are_subjects(task, task.encoder, frames, texts):
            log.info(
                "The known intents differ by subject, so clusters follow subjects too. "
                "`--by intent` clusters what is wanted instead."
            )
            return None
        log.info(
            "This log asks the same things about many subjects, so clusters follow what is "
            "wanted, and each query gets a `topic`. `--by topic` clusters the subjects instead."
        )
    return frames


def _known_intents_are_subjects(
    task: Task, encoder: Encoder, frames: Frames, texts: list[str]
) -> bool:
    """Whether the known examples are much harder to tell apart once subjects are left out."""
    known = task.known.select("text", "label").drop_nulls().unique().sort("label", "text")
    known = known.filter(pl.col("label").is_in(intents_in(known["label"])))
    known = known.gather_every(len(known) // _EXAMPLES + 1)
    labels = known["label"].rank("dense").to_numpy()
    pairs = np.triu_indices(len(known), 1)
    same = labels[pairs[0]] == labels[pairs[1]]
    if same.all() or not same.any():
        return False
    logged, examples = map(encoder.encode, (texts, task.lexicon.prepare(known["text"])))
    projection = frame_projection(logged, count_frames(texts, frames).terms)

    def auroc(points: Floats) -> float:
        """The chance that two examples of one intent are nearer than two of different ones."""
        cosines = (points @ points.T)[pairs]
        return float(np.sort(cosines[~same]).searchsorted(cosines[same]).mean() / (~same).sum())

    plain = unit_rows(examples - logged.mean(axis=0))
    return auroc(projected(examples, projection)) < auroc(plain) - _MUCH_HARDER


def _with_entities(task: Task) -> list[str]:
    """Some prepared texts that still have their listed entities, which are their subjects."""
    texts = task.queries.sort("key")["text"].gather_every(len(task.queries) // STUDIED + 1)
    return replace(task.lexicon, entities=None).prepare(texts.to_list())
