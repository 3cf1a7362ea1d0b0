"""What `evaluate` returns."""

import os
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from intentory.evaluation.answers import RIGHT
from intentory.evaluation.baseline import LOST, BaselineComparison
from intentory.evaluation.metrics import Confusion, Metrics, OutOfScope, Scores
from intentory.evaluation.spans import RIGHT_SPAN, SpanMetrics
from intentory.formats.writing import write_table
from intentory.labels import NONE, SEPARATOR
from intentory.progress import counted
from intentory.storage import write_text
from intentory.text.redaction import Corpus, private_spans, redact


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
        return rows.with_columns(likely_label_error=pl.col("doubt") >= 0.5)

    @property
    def label_errors(self) -> pl.DataFrame:
        """The wrong rows whose label is more likely wrong than right."""
        return self.wrong.filter("likely_label_error")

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
        return self.spans.filter(~RIGHT_SPAN).drop("same_role")

    @property
    def redacted_spans(self) -> list[dict[str, Any]]:
        """`wrong_spans` as reports show them, without the offsets that redacting would falsify."""
        rows = self.wrong_spans.to_dicts()
        for row in rows:
            start, end = row.pop("start"), row.pop("end")
            private = private_spans(row["text"], corpus=self._corpus)
            hidden = (placeholder for a, b, placeholder in private if a < end and start < b)
            row |= {"text": self.redact(row["text"]), "span": next(hidden, row["span"])}
        return rows

    def redact(self, text: str) -> str:
        return redact(text, corpus=self._corpus)

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus.of(self.answers["text"], self.answers["label"])

    def headline(self) -> list[tuple[str, str, str]]:
        """The main figures in words: name, value, meaning."""
        shares, scope, (low, high) = self.outcomes, self.out_of_scope, self.accuracy_interval
        right, wrong, f1, unit = "Right answers", "Wrong answers", "F1 of the answers", ""
        guess = "in scope, the top intent is right"
        if self.multi_label:  # a row is right only as a whole, and F1 counts each intent apart
            right, wrong, f1 = "Wholly right", "Partly or wholly wrong", "Micro F1"
            unit = ", of single labels"
            guess = "in scope, the top intent is one of the row's intents"
        lines: list[tuple[str, float | None, str]] = []

        def add_rows(name: str, share: float, note: str = "") -> None:
            lines.append((name, share, counted(round(share * self.rows), "row") + note))

        def add_f1(name: str, scores: Scores | OutOfScope, note: str) -> None:
            meaning = f"precision {scores.precision:.1%}, recall {scores.recall:.1%}{note}"
            lines.append((name, scores.f1, meaning))

        add_rows(right, shares.right)
        add_rows(wrong, shares.wrong)
        rejected = len(self.wrong.filter(intent=NONE))
        add_rows("Unanswered", shares.unanswered, f", of which {rejected:,} in scope")
        add_f1(f1, self.micro, unit)
        add_f1("Macro F1", self.macro, ", by intent")
        lines += [
            ("Accuracy", self.accuracy, f"{low:.1%} to {high:.1%}; counts none where it is right"),
            ("Best-guess accuracy", self.best_guess_accuracy, guess),
            ("Calibration error", self.calibration_error, "confidence against best guesses"),
        ]
        if scope.support:
            add_f1("Out-of-scope F1", scope, f", on {scope.support:,} rows")
            lines.append(("Out-of-scope AUROC", scope.auroc, "of confidence, at any threshold"))
        if spans := self.entities:
            add_f1("Entity F1", spans.micro, f", on {spans.micro.support:,} spans")
            lines.append(("Entity roles right", spans.role_accuracy, "and groups, on right spans"))
        return [(name, f"{value:.1%}", note) for name, value, note in lines if value is not None]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. Texts are redacted."""
        errors = self.label_errors["text", "label", "intent", "confidence", "doubt"].to_dicts()
        lost = self.lost_answers.to_dicts()
        for row in chain(errors, *(intent["answers"] for intent in lost)):
            row["text"] = self.redact(row["text"])
        figures = {each.name: getattr(self, each.name) for each in fields(Metrics)}
        return {
            **asdict(Metrics(**figures)),
            "folds": self.folds,
            "seen_in_training": self.seen_in_training,
            "unseen_accuracy": self.unseen_accuracy,
            "baseline": self.baseline and self.baseline.to_dict() | {"lost_answers": lost},
            "by_threshold": self.by_threshold.to_dicts(),
            "label_errors": errors,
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
