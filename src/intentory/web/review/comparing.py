"""The page's model against what there was before the review, judged by a person's answers."""

import hashlib
import json
from collections.abc import Collection
from typing import Any

import polars as pl

import intentory
from intentory.classifier.examples import Examples
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.labels import DISCARD, NONE, SEPARATOR, Origin
from intentory.reports.comparison import Comparison
from intentory.review.caching import keep_latest
from intentory.review.conditions import IS_CONFIRMED
from intentory.review.labelling import ids_of
from intentory.storage import atomic_file
from intentory.text.query_keys import query_keys
from intentory.web.review.jobs import Job
from intentory.web.review.training import Trainer
from intentory.web.review.views import Json
from intentory.workspace.state import State

# In the workspace. It has a row for each query and no texts, so a removed log leaves none behind.
_FILE = "comparison.parquet"


class Comparer:
    def __init__(self, work: Workspace, trainer: Trainer) -> None:
        self._work, self._trainer, self._job = work, trainer, Job("Comparing")
        self._file = work.path / _FILE
        self._cached = keep_latest(lambda *_versions: self._read())
        self._earlier: list[str] = []  # the last verdict, to show once the model is replaced

    def start(self) -> Json:
        self._trainer.model()  # refuses at once if there is none
        self._job.start(self._compare)
        return self.status()

    def status(self) -> Json:
        progress = dict(self._job.progress)  # read first, so that a job that ends has a result
        if self._saved() is None:
            return progress | {"earlier": self._earlier}
        result = self.result()
        if result.judgement:
            self._earlier = result.sentences()[:3]
            progress["table"] = result.judgement.shift.table()
        return progress | {
            "sentences": [*result.sentences(), result.method()],
            "sample": len(result.sample),
            "left": len(self._unanswered(result)),
        }

    def result(self) -> Comparison:
        """Under the intents' present names, and with the gain once some of its sample is judged."""
        if (saved := self._saved()) is None:
            raise IntentoryError("This model has not been compared yet. Go to Train, and compare.")
        state = self._work.state
        old = {id: state.catalogue.name(id) or id for id in state.catalogue.known_ids}
        comparison = saved.renamed(old, _present_names(self._trainer.model().examples, state))
        judged = state.rows(ids_of(comparison.sample["text"].to_list()))
        judged = judged.filter(IS_CONFIRMED, pl.col("intent") != DISCARD, ~pl.col("removed"))
        truths = dict(judged["key", "intent"].rows())
        return comparison.judged(truths) if truths else comparison

    def questions(self, count: int, pending: Collection[str]) -> list[Json]:
        """The two answers come in the alphabet's order, so the judge cannot favour the new."""
        rows = self._unanswered(self.result()).filter(~pl.col("text").is_in(pending)).head(count)
        return [
            {"text": text, "alternatives": sorted({old, new} - {NONE})}
            for text, old, new in rows["text", "old", "new"].iter_rows()
        ]

    def _unanswered(self, result: Comparison) -> pl.DataFrame:
        """Neither judged nor skipped."""
        rows, answered = result.sample.filter(pl.col("intent").is_null()), self._work.state.answered
        return rows.filter(~query_keys(rows["text"]).is_in(answered))

    def _compare(self) -> None:
        work, version, model = self._work, self._trainer.version(), self._trainer.model()
        # The baseline sees no decision, so it is the same however far the review has come.
        before: Any = work.queries.select("text", intent=pl.lit(NONE))
        if len(known := work.snapshot.known):
            before = intentory.train(
                known["text", "label"], method=model.method, encoder=model.encoder
            )
        made = intentory.compare(before, model, work)
        # A label from before the comparison is no judgement of it.
        settled = pl.col("key").is_in(work.state.answered)
        rows = made.answers.with_columns(trained=pl.col("trained") | settled).sort("key")
        about = json.dumps([version, _checksum(rows), sorted(made.old_intents)])
        with atomic_file(self._file) as file:
            rows.drop("key", "text", "count").write_parquet(file, metadata={"about": about})

    def _saved(self) -> Comparison | None:
        """None unless it is of this model and these queries."""
        if not self._file.is_file():
            return None
        written = self._file.stat().st_mtime_ns
        return self._cached(written, self._trainer.version(), self._work.snapshot.folder)

    def _read(self) -> Comparison | None:
        file, queries = self._file, self._work.queries["key", "text", "count"].sort("key")
        try:
            version, checksum, old_intents = json.loads(pl.read_parquet_metadata(file)["about"])
        except (pl.exceptions.PolarsError, KeyError):  # comparing again replaces a damaged file
            return None
        if (version, checksum) != (self._trainer.version(), _checksum(queries)):
            return None
        model, rows = self._trainer.model(), queries.hstack(pl.read_parquet(file))
        old = "the known examples" if old_intents else "no answers"
        names = {"old": old, "new": "the page's model", "log": self._work.path.resolve().name}
        intents, corpus = set(model.intents), self._work.snapshot.corpus
        return Comparison(rows, set(old_intents), intents, model.threshold, names, corpus=corpus)


def _checksum(queries: pl.DataFrame) -> str:
    return hashlib.sha256(queries.select("key").write_csv().encode()).hexdigest()


def _present_names(examples: Examples, state: State) -> dict[str, str]:
    """For each of a model's intents that none of its examples has now, the one that most have."""
    keys = query_keys(pl.Series(examples.texts))
    then = pl.DataFrame({"key": keys, "old": examples.labels, "origin": examples.origins})
    # An example that was inferred from an answer may lie in a cluster of another intent.
    inferred = pl.col("origin") == Origin.INFERRED.value
    then = then.filter(~inferred | inferred.all().over("old"))
    known = state.known.select(key=query_keys(state.known["text"]), now="label")
    now = pl.concat([known, state.sample.select("key", now="intent").drop_nulls()])
    pairs = (
        then.join(now, on="key")
        .select(pl.col("old", "now").str.split(SEPARATOR))
        .with_columns(new=pl.col("now").list.set_difference("old"))
        .explode("old")
        .filter(~pl.col("old").is_in(pl.col("now")).any().over("old"))
        .explode("new")
        .filter(pl.col("old") != NONE, ~pl.col("new").is_in([NONE, DISCARD]))
    )
    return dict(pairs.group_by("old").agg(pl.col("new").mode().min()).iter_rows())
