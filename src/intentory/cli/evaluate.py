"""intentory evaluate"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import argument, check_report_name, option
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, print_table
from intentory.formats.options import ReadOptions
from intentory.text.excerpt import excerpt

if TYPE_CHECKING:
    from intentory.evaluation.metrics import Scores

_SHOWN = 10  # rows of a list; the files and --json have them all


@reads_files
def evaluate(
    model: str = argument(
        "MODEL", "A model. To cross-validate, also a workspace or an examples file."
    ),
    examples: list[str] | None = argument(
        "[EXAMPLES]...", "Test examples. Left out, MODEL's own are cross-validated.", None
    ),
    *,
    baseline: str | None = option(
        "OLD", "An older model, or a table of another system's predictions."
    ),
    as_json: bool = arguments.JSON,
    report: Path | None = option("FILE", "Write an HTML report."),
    errors: Path | None = option("FILE", "Write the wrong rows as a table."),
    span_errors: Path | None = option("FILE", "Write the wrong entities as a table."),
    threshold: float | None = arguments.THRESHOLD,
    folds: int = option("N", "For cross-validation.", 5, min=2),
    method: str | None = option("NAME", "To cross-validate examples with."),
    encoder: str | None = arguments.ENCODER,
    tags: Path | None = arguments.TAGS,
    entities: Path | None = arguments.ENTITIES,
    options: ReadOptions,
) -> None:
    """Score a model on labelled examples, or cross-validate and find likely label errors."""
    from intentory.formats.writing import check_table_name
    from intentory.storage import refuse_overwrite

    for output in filter(None, (report, errors, span_errors)):
        refuse_overwrite(output, [model, *(examples or []), baseline, tags, entities])
    for table in filter(None, (errors, span_errors)):
        check_table_name(table)
    check_report_name(report)
    training = {"method": method, "encoder": encoder, "tags": tags, "entities": entities}
    with narrated():
        result = intentory.evaluate(
            model,
            examples or None,
            baseline=baseline,
            threshold=threshold,
            folds=folds,
            options=options,
            **{name: value for name, value in training.items() if value is not None},
        )
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
    else:
        _show(result)
    if errors:
        result.write_errors(errors)
    if span_errors:
        result.write_span_errors(span_errors)
    if report:
        result.write_report(report)


def _show(result: "intentory.Evaluation") -> None:
    """The long table comes first, so that the summary is what stays on the screen."""
    from intentory.evaluation.thresholds import threshold_table

    def shown(text: str) -> str:
        return excerpt(result.redact(text), 200)

    _show_scores(["Intent", "Rows"], result.intents)
    if result.entities:
        print()
        _show_scores(["Entity", "Spans"], result.entities.types)
    if len(spans := result.wrong_spans):
        print(f"\nWrong entities: {len(spans):,} (--span-errors FILE writes them all)")
        rows = [
            (excerpt(row["text"], 200), row["span"], row["expected"] or "-", row["found"] or "-")
            for row in result.redacted_spans[:_SHOWN]
        ]
        print_table(["Text", "Span", "Marked", "Found"], rows)
    if pairs := [(p.label, p.intent, p.count) for p in result.confused_pairs[:_SHOWN]]:
        print("\nMost confused pairs")
        print_table(["Label", "Answered as", "Rows"], pairs)
    if len(suspects := result.label_errors):
        print(f"\nLikely label errors: {len(suspects):,} (--errors FILE writes them all)")
        wrong = suspects.head(_SHOWN).select("text", "label", "intent", "confidence").rows()
        rows = [(shown(text), label, intent, f"{p:.2f}") for text, label, intent, p in wrong]
        print_table(["Text", "Label", "Answer", "Confidence"], rows)
    print("\nAt other thresholds")
    header = ["Threshold", "Right", "Wrong", "Unanswered"]
    print_table(header, threshold_table(result.by_threshold, result.threshold))
    if len(lost := result.lost_answers):
        print(f"\nRight in the baseline and not now: {lost['rows'].sum():,} (--report lists all)")
        rows = [(name, n, shown(each[0]["text"]), each[0]["new"]) for name, n, each in lost.rows()]
        print_table(["Intent", "Rows", "Example", "Now"], rows)
    how = f", by {result.folds}-fold cross-validation" if result.folds else ""
    print(f"\n{result.rows:,} rows{how}")
    print_table(["Figure", "Value", ""], result.headline())
    if result.baseline:
        print()
        print_table(["Of the compared rows", "Baseline", "Model"], result.baseline.shift.table())
        print(f"\n{result.baseline}")


def _show_scores(header: list[str], scores: "dict[str, Scores]") -> None:
    ranked = sorted(scores.items(), key=lambda each: -each[1].f1)
    rows = [
        (name, s.support, f"{s.precision:.1%}", f"{s.recall:.1%}", f"{s.f1:.1%}")
        for name, s in ranked
    ]
    print_table([*header, "Precision", "Recall", "F1"], rows)
