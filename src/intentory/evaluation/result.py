"""What `evaluate` returns."""

import os
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import polars as pl

from intentory.evaluation.answers import RIGHT
from intentory.evaluation.baseline import BaselineComparison
from intentory.evaluation.metrics import Metrics
from intentory.evaluation.spans import SpanMetrics, redacted, wrong_spans
from intentory.formats.writing import write_table
from intentory.storage import write_text
from intentory.text.redaction import redact

LIKELY_ERROR = pl.col("doubt") >= 0.5


@dataclass(frozen=True)
class Evaluation(Metrics):
    """The figures, and the rows that they come from."""

    folds: int | None  # None with a test file
    seen_in_training: int  # test rows that the model was trained on
    unseen_accuracy: float | None  # on the others
    baseline: BaselineComparison | None
    entities: SpanMetrics | None  # None unless the rows have markup and the model finds entities
    about: dict[str, str]  # in words: the model, the test data, the baseline and the threshold
    warnings: list[str]
    answers: pl.DataFrame = field(repr=False, compare=False)
    spans: pl.DataFrame = field(repr=False, compare=False)

    @property
    def wrong(self) -> pl.DataFrame:
        """The rows answered wrongly, the most doubtful labels first."""
        rows = self.answers.filter(~RIGHT).sort("doubt", descending=True, maintain_order=True)
        return rows.with_columns(likely_label_error=LIKELY_ERROR)

    @property
    def label_errors(self) -> pl.DataFrame:
        """The wrong rows where the model, which never saw them, is sure of another answer."""
        return self.wrong.filter(LIKELY_ERROR)

    @property
    def wrong_spans(self) -> pl.DataFrame:
        """The entities that were missed, found in error, or given another type."""
        return wrong_spans(self.spans)

    @property
    def redacted_spans(self) -> list[dict[str, Any]]:
        """`wrong_spans` as reports show them."""
        return redacted(self.wrong_spans)

    def headline(self) -> list[tuple[str, str, str]]:
        """The main figures in words: name, value, meaning."""
        scope, (low, high) = self.out_of_scope, self.accuracy_interval
        averages = {"Macro": self.macro, "Micro": self.micro}
        lines = [
            ("Accuracy", self.accuracy, f"95% interval {low:.1%} to {high:.1%}"),
            ("Best-guess accuracy", self.best_guess_accuracy, "in-scope rows, if none is rejected"),
            *(
                (f"{name} F1", s.f1, f"precision {s.precision:.1%}, recall {s.recall:.1%}")
                for name, s in averages.items()
            ),
            ("In-scope rows rejected", scope.in_scope_rejected, "answered with none"),
            ("Calibration error", self.calibration_error, "gap between confidence and accuracy"),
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
        figures = {each.name: getattr(self, each.name) for each in fields(Metrics)}
        return {
            **asdict(Metrics(**figures)),
            "folds": self.folds,
            "seen_in_training": self.seen_in_training,
            "unseen_accuracy": self.unseen_accuracy,
            "baseline": self.baseline and asdict(self.baseline),
            "label_errors": [{**row, "text": redact(row["text"])} for row in errors.to_dicts()],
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
