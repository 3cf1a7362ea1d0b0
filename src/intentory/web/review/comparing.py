"""The page's model against what there was before the review, judged by a person's answers."""

import hashlib
import json
from collections.abc import Collection
from typing import Any

import polars as pl

import intentory
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.labels import NONE, SEPARATOR, Origin
from intentory.reports.comparison import Comparison
from intentory.storage import atomic_file
from intentory.text.key import query_key
from intentory.text.normalize.batch import match_keys
from intentory.web.review.jobs import Job
from intentory.web.review.training import Trainer

# In the workspace. It has a row for each query and no texts, so a removed log leaves none behind.
_FILE = "comparison.parquet"


class Comparer:
    def __init__(self, work: Workspace, trainer: Trainer) -> None:
        self._work, self._trainer, self._job = work, trainer, Job("Comparing")
        self._opened: tuple[object, Comparison | None] = None, None
        self._earlier: list[str] = []  # the last verdict, to show once the model is replaced

    def start(self) -> None:
        self._trainer.model()  # refuses at once if there is none
        self._job.start(self._compare)

    def status(self) -> dict[str, Any]:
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
        examples, own = self._trainer.examples(), self._trainer.model().examples
        old = _present_names(self._work.snapshot.known, examples.filter(origin=Origin.GIVEN))
        new = _present_names(pl.DataFrame({"text": own.texts, "label": own.labels}), examples)
        comparison = saved.renamed(old, new)
        confirmed = examples.filter(origin=Origin.CONFIRMED)
        labels = dict(zip(map(query_key, confirmed["text"]), confirmed["label"], strict=True))
        keys = map(query_key, comparison.sample["text"])
        truths = {key: labels[key] for key in keys if key in labels}
        return comparison.judged(truths) if truths else comparison

    def questions(self, count: int, pending: Collection[str]) -> list[dict[str, Any]]:
        """The two answers come in the alphabet's order, so the judge cannot favour the new."""
        rows = self._unanswered(self.result()).filter(~pl.col("text").is_in(pending)).head(count)
        return [
            {"text": text, "alternatives": sorted({old, new} - {NONE})}
            for text, old, new in rows["text", "old", "new"].iter_rows()
        ]

    def _unanswered(self, result: Comparison) -> pl.DataFrame:
        """Neither judged nor skipped."""
        rows, answered = result.sample.filter(pl.col("intent").is_null()), self._work.state.answered
        return rows.filter(
            pl.Series([query_key(t) not in answered for t in rows["text"]], dtype=pl.Boolean)
        )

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
        confirmed = self._trainer.examples().filter(origin=Origin.CONFIRMED)["text"]
        settled = pl.col("key").is_in([*map(query_key, confirmed), *work.state.answered])
        rows = made.answers.with_columns(trained=pl.col("trained") | settled).sort("key")
        about = [version, _checksum(rows), sorted(made.old_intents)]
        with atomic_file(work.path / _FILE) as file:
            rows.drop("key", "text", "count").write_parquet(
                file, metadata={"about": json.dumps(about)}
            )

    def _saved(self) -> Comparison | None:
        """None unless it is of this model and these queries."""
        file = self._work.path / _FILE
        if not file.is_file():
            return None
        stamp = file.stat().st_mtime_ns, self._trainer.version(), self._work.snapshot.folder
        if self._opened[0] != stamp:
            self._opened = stamp, self._read()
        return self._opened[1]

    def _read(self) -> Comparison | None:
        file, queries = (
            self._work.path / _FILE,
            self._work.queries["key", "text", "count"].sort("key"),
        )
        try:
            version, checksum, old_intents = json.loads(pl.read_parquet_metadata(file)["about"])
        except (pl.exceptions.PolarsError, KeyError):  # comparing again replaces a damaged file
            return None
        if (version, checksum) != (self._trainer.version(), _checksum(queries)):
            return None
        model, rows = self._trainer.model(), queries.hstack(pl.read_parquet(file))
        old = "the known examples" if old_intents else "no answers"
        names = {"old": old, "new": "the page's model", "log": self._work.path.resolve().name}
        return Comparison(rows, set(old_intents), set(model.intents), model.threshold, names)


def _checksum(queries: pl.DataFrame) -> str:
    return hashlib.sha256(queries.select("key").write_csv().encode()).hexdigest()


def _present_names(then: pl.DataFrame, now: pl.DataFrame) -> dict[str, str]:
    """An intent that none of its examples has any longer, and the one that most of them have."""
    before, after = (
        rows.select(
            key=pl.Series(match_keys(rows["text"]), dtype=pl.String),
            intent=pl.col("label").str.split(SEPARATOR),
        )
        for rows in (then, now)
    )
    pairs = (
        before.join(after, on="key")
        .select(
            "intent", new=pl.col("intent_right").list.set_difference("intent"), now="intent_right"
        )
        .explode("intent")
        .filter(~pl.col("intent").is_in(pl.col("now")).any().over("intent"))
        .explode("new")
        .filter(pl.col("intent") != NONE, pl.col("new") != NONE)
    )
    return dict(pairs.group_by("intent").agg(pl.col("new").mode().min()).iter_rows())
