"""The page's model against what there was before the review, judged by a person's answers."""

from collections.abc import Collection
from typing import Any

import polars as pl

import intentory
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.labels import NONE
from intentory.reports.comparison import Comparison
from intentory.text.key import query_key
from intentory.web.review.jobs import Job
from intentory.web.review.training import Trainer
from intentory.workspace.decisions import DISCARD, SKIP


class Comparer:
    def __init__(self, work: Workspace, trainer: Trainer) -> None:
        self._work, self._trainer, self._job = work, trainer, Job("Comparing")
        self._made: tuple[intentory.Model, Comparison] | None = None

    def start(self) -> None:
        model = self._trainer.model()
        self._job.start(lambda: self._compare(model))

    def status(self) -> dict[str, Any]:
        if not self._is_current():
            return self._job.progress
        result = self.result()
        return self._job.progress | {
            "sentences": [*result.sentences(), result.method()],
            "sample": len(result.sample),
            "left": len(self._unjudged()),
        }

    def result(self) -> Comparison:
        """With the gain, once some of its sample is answered."""
        comparison, answered = self._comparison(), self._work.state.answered
        intents = {text: answered.get(query_key(text), SKIP) for text in comparison.sample["text"]}
        truths = {text: intent for text, intent in intents.items() if intent not in (SKIP, DISCARD)}
        return comparison.judged(truths) if truths else comparison

    def questions(self, count: int, pending: Collection[str]) -> list[dict[str, Any]]:
        """The two answers come in the alphabet's order, so the judge cannot favour the new."""
        rows = self._unjudged().filter(~pl.col("text").is_in(pending)).head(count)
        return [
            {"text": text, "alternatives": sorted({old, new} - {NONE})}
            for text, old, new in rows["text", "old", "new"].iter_rows()
        ]

    def _unjudged(self) -> pl.DataFrame:
        sample, answered = self._comparison().sample, self._work.state.answered
        judged = [text for text in sample["text"] if query_key(text) in answered]
        return sample.filter(~pl.col("text").is_in(judged))

    def _is_current(self) -> bool:
        return self._made is not None and self._made[0] is self._trainer.model()

    def _comparison(self) -> Comparison:
        if self._made is None or not self._is_current():
            raise IntentoryError("This model has not been compared yet. Go to Train, and compare.")
        return self._made[1]

    def _compare(self, model: "intentory.Model") -> None:
        work = self._work
        before: Any = work.queries.select("text", intent=pl.lit(NONE))
        if work.state.known_intents:
            known, encoder = work.state.known["text", "label"], work.snapshot.settings.encoder
            before = intentory.train(known, log=work, method=model.method, encoder=encoder)
        self._made = model, intentory.compare(before, model, work)
