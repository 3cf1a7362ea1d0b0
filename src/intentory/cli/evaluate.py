"""intentory evaluate"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentory.cli.arguments import (
    AsJson,
    EncoderName,
    EntitiesFile,
    TagsFile,
    Threshold,
    check_report_name,
)
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, print_table
from intentory.formats.options import ReadOptions

if TYPE_CHECKING:
    from intentory.evaluation.metrics import Scores
    from intentory.evaluation.result import Evaluation

_SHOWN = 10  # rows of a list; the files and --json have them all
_MODEL = "A model. To cross-validate, also a workspace or an examples file."
_EXAMPLES = "Test examples. Left out, MODEL's own are cross-validated."
_BASELINE = "An older model, or a table of another system's predictions."


@reads_files
def evaluate(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=_MODEL)],
    examples: Annotated[
        list[str] | None, typer.Argument(metavar="[EXAMPLES]...", help=_EXAMPLES)
    ] = None,
    *,
    baseline: Annotated[str | None, typer.Option(metavar="OLD", help=_BASELINE)] = None,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML report.")
    ] = None,
    errors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the wrong rows as a table.")
    ] = None,
    span_errors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the wrong entities as a table.")
    ] = None,
    threshold: Threshold = None,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="For cross-validation.")] = 5,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="To cross-validate examples with.")
    ] = None,
    encoder: EncoderName = None,
    tags: TagsFile = None,
    entities: EntitiesFile = None,
    options: ReadOptions,
) -> None:
    """Score a model on labelled examples, or cross-validate and find likely label errors."""
    import intentory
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


def _show(result: "Evaluation") -> None:
    """The long table comes first, so that the summary is what stays on the screen."""
    from intentory.evaluation.thresholds import threshold_table

    _show_scores(["Intent", "Rows"], result.intents)
    if result.entities:
        print()
        _show_scores(["Entity", "Spans"], result.entities.types)
    if len(spans := result.wrong_spans):
        print(f"\nWrong entities: {len(spans):,} (--span-errors FILE writes them all)")
        rows = spans.head(_SHOWN).select("text", "span", "expected", "found").fill_null("-").rows()
        print_table(["Text", "Span", "Marked", "Found"], [(t[:200], *rest) for t, *rest in rows])
    if pairs := [(p.label, p.intent, p.count) for p in result.confused_pairs[:_SHOWN]]:
        print("\nMost confused pairs")
        print_table(["Label", "Answered as", "Rows"], pairs)
    if len(suspects := result.label_errors):
        print(f"\nLikely label errors: {len(suspects):,} (--errors FILE writes them all)")
        print_table(
            ["Text", "Label", "Answer", "Confidence"],
            [
                (
                    result.redact(row["text"])[:200],
                    row["label"],
                    row["intent"],
                    f"{row['confidence']:.2f}",
                )
                for row in suspects.head(_SHOWN).to_dicts()
            ],
        )
    print("\nAt other thresholds")
    header = ["Threshold", "Right", "Wrong", "Unanswered"]
    print_table(header, threshold_table(result.by_threshold, result.threshold))
    if len(lost := result.lost_answers):
        print(f"\nRight in the baseline and not now: {lost['rows'].sum():,} (--report lists all)")
        print_table(
            ["Intent", "Rows", "Example", "Now"],
            [
                (name, n, result.redact(each[0]["text"])[:200], each[0]["new"])
                for name, n, each in lost.rows()
            ],
        )
    how = f", by {result.folds}-fold cross-validation" if result.folds else ""
    print(f"\n{result.rows:,} rows{how}")
    print_table(["Figure", "Value", ""], result.headline())
    if result.baseline:
        print()
        print_table(["Of the compared rows", "Baseline", "Model"], result.baseline.shift.table())
        print(f"\n{result.baseline}")


def _show_scores(header: list[str], scores: "dict[str, Scores]") -> None:
    print_table(
        [*header, "Precision", "Recall", "F1"],
        [
            (name, s.support, f"{s.precision:.1%}", f"{s.recall:.1%}", f"{s.f1:.1%}")
            for name, s in sorted(scores.items(), key=lambda each: -each[1].f1)
        ],
    )
