"""What `evaluate` returns."""

import os
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from intentory.evaluation.answers import RIGHT
from intentory.evaluation.baseline import LOST, BaselineComparison
from intentory.evaluation.metrics import Confusion, Metrics
from intentory.evaluation.spans import SpanMetrics, redacted, wrong_spans
from intentory.formats.writing import write_table
from intentory.labels import NONE, SEPARATOR
from intentory.storage import write_text
from intentory.text.redaction import Corpus, redact

LIKELY_ERROR = pl.col("doubt") >= 0.5


@dataclass(frozen=True)
class Evaluation(Metrics):
    """The figures, and the rows that they come from."""

    folds: int | None  # None with a test file
    seen_in_training: int  # test rows that the model was trained on
    unseen_accuracy: float | None  # on the others
    baseline: BaselineComparison | None
    entities: SpanMetrics | None  # None unless the rows have markup and the model finds entities
    threshold: float | None  # None where each fold has its own
    about: dict[str, str]  # in words: the model, the test data, the baseline and the threshold
    warnings: list[str]
    by_threshold: pl.DataFrame = field(repr=False, compare=False)
    answers: pl.DataFrame = field(repr=False, compare=False)
    spans: pl.DataFrame = field(repr=False, compare=False)

    @property
    def wrong(self) -> pl.DataFrame:
        """The rows answered wrongly, the most doubtful labels first."""
        rows = self.answers.filter(~RIGHT).sort("doubt", descending=True, maintain_order=True)
        return rows.with_columns(likely_label_error=LIKELY_ERROR)

    @property
    def label_errors(self) -> pl.DataFrame:
        """The wrong rows whose label is more likely wrong than right."""
        return self.wrong.filter(LIKELY_ERROR)

    @property
    def lost_answers(self) -> pl.DataFrame:
        """By intent, the `rows` that the baseline got right and the model does not: `answers`."""
        rows = self.answers.filter(LOST) if self.baseline else self.answers.clear()
        intents = rows.select("text", new="intent", intent="label").group_by("intent")
        lost = intents.agg(rows=pl.len(), answers=pl.struct("text", "new"))
        return lost.sort("rows", "intent", descending=[True, False])

    @property
    def confused_pairs(self) -> list[Confusion]:
        """Intents that are taken for each other more than once."""
        return [p for p in self.confusions if p.count > 1 and NONE not in (p.label, p.intent)]

    @property
    def multi_label(self) -> bool:
        several = pl.col("label", "intent").str.contains(SEPARATOR, literal=True)
        return not self.answers.filter(pl.any_horizontal(several)).is_empty()

    @property
    def wrong_spans(self) -> pl.DataFrame:
        """The entities that were missed, found in error, or given another type."""
        return wrong_spans(self.spans)

    @property
    def redacted_spans(self) -> list[dict[str, Any]]:
        """`wrong_spans` as reports show them."""
        return redacted(self.wrong_spans, self._corpus)

    def redact(self, text: str) -> str:
        return redact(text, corpus=self._corpus)

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus.of(self.answers["text"], self.answers["label"])

    def headline(self) -> list[tuple[str, str, str]]:
        """The main figures in words: name, value, meaning."""
        scope, (low, high) = self.out_of_scope, self.accuracy_interval
        shares, rejected = self.outcomes, len(self.wrong.filter(intent=NONE))
        # With several labels a row is right only as a whole, and F1 counts each intent apart.
        right, wrong, answers, guess = (
            ("Wholly right", "Partly or wholly wrong", "Micro F1", "is one of the row's intents")
            if self.multi_label
            else ("Right answers", "Wrong answers", "F1 of the answers", "is right")
        )
        lines = [
            (right, shares.right, f"{round(shares.right * self.rows):,} rows"),
            (wrong, shares.wrong, f"{round(shares.wrong * self.rows):,} rows"),
            (
                "Unanswered",
                shares.unanswered,
                f"{round(shares.unanswered * self.rows):,} rows, of which {rejected:,} in scope",
            ),
            *(
                (name, s.f1, f"precision {s.precision:.1%}, recall {s.recall:.1%}{unit}")
                for name, s, unit in (
                    (answers, self.micro, ", of single labels" * self.multi_label),
                    ("Macro F1", self.macro, ", by intent"),
                )
            ),
            ("Accuracy", self.accuracy, f"{low:.1%} to {high:.1%}; counts none where it is right"),
            ("Best-guess accuracy", self.best_guess_accuracy, f"in scope, the top intent {guess}"),
            ("Calibration error", self.calibration_error, "confidence against best guesses"),
        ]
        if scope.support:
            detail = f"precision {scope.precision:.1%}, recall {scope.recall:.1%}"
            lines += [
                ("Out-of-scope F1", scope.f1, f"{detail}, on {scope.support:,} rows"),
                ("Out-of-scope AUROC", scope.auroc, "of confidence, at any threshold"),
            ]
        if self.entities:
            spans = self.entities.micro
            detail = f"precision {spans.precision:.1%}, recall {spans.recall:.1%}"
            lines += [
                ("Entity F1", spans.f1, f"{detail}, on {spans.support:,} spans"),
                ("Entity roles right", self.entities.role_accuracy, "and groups, on right spans"),
            ]
        return [(name, f"{value:.1%}", note) for name, value, note in lines if value is not None]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. Texts are redacted."""
        errors = self.label_errors.select("text", "label", "intent", "confidence", "doubt")
        lost = self.lost_answers.to_dicts()
        for answer in (answer for intent in lost for answer in intent["answers"]):
            answer["text"] = self.redact(answer["text"])
        figures = {each.name: getattr(self, each.name) for each in fields(Metrics)}
        return {
            **asdict(Metrics(**figures)),
            "folds": self.folds,
            "seen_in_training": self.seen_in_training,
            "unseen_accuracy": self.unseen_accuracy,
            "baseline": self.baseline and self.baseline.to_dict() | {"lost_answers": lost},
            "by_threshold": self.by_threshold.to_dicts(),
            "label_errors": [
                {**row, "text": self.redact(row["text"])} for row in errors.to_dicts()
            ],
            "entities": self.entities and asdict(self.entities) | {"wrong": self.redacted_spans},
            "about": self.about,
            "warnings": self.warnings,
        }

    def write_errors(self, target: str | os.PathLike[str]) -> None:
        """The wrong rows as a table. Texts are as given, so that they can be found and mended."""
        write_table(self.wrong.with_columns(pl.col("confidence", "doubt").round(4)), target)

    def write_span_errors(self, target: str | os.PathLike[str]) -> None:
        """`wrong_spans` as a table, with texts as given."""
        write_table(self.wrong_spans.with_columns(pl.col("confidence").round(4)), target)

    def write_report(self, target: str | os.PathLike[str]) -> None:
        """One HTML file that works offline. Texts are redacted."""
        from intentory.evaluation.page import render

        write_text(Path(target), render(self))
