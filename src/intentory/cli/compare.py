"""intentory compare"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from intentory.cli.arguments import AsJson, LlmAddress, LlmModel, Threshold, check_report_name
from intentory.cli.reading import as_arguments, reads_files
from intentory.cli.terminal import narrated, plain, print_table, quoted
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions

if TYPE_CHECKING:
    from intentory.reports.comparison import Comparison

_SHOWN = 10  # rows of a table


@reads_files
def compare(
    old: Annotated[
        Path, typer.Argument(metavar="OLD", help="A model, or a table of the live bot's answers.")
    ],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="A model.")],
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A file, a folder or a workspace.")],
    *,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="SAMPLE", help="Draw changed rows to be judged."),
    ] = None,
    judged: Annotated[
        Path | None,
        typer.Option(metavar="SAMPLE", help="That sample with `intent` filled in: gives the gain."),
    ] = None,
    llm: LlmAddress = None,
    llm_model: LlmModel = None,
    threshold: Threshold = None,
    require: Annotated[
        Literal["better", "not-worse"] | None,
        typer.Option(metavar="VERDICT", help="better or not-worse: exit 1 unless that is shown."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace SAMPLE if it exists.")] = False,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a one-page HTML report.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For drawing the sample.")] = 0,
    options: ReadOptions,
) -> None:
    """Show what a new model changes on a log, and with a judged sample, what it gains."""
    import intentory
    from intentory.formats.writing import check_table_name
    from intentory.storage import refuse_existing, refuse_overwrite

    for target in filter(None, (output, report)):
        refuse_overwrite(target, [old, new, log, judged])
    if output and llm:
        raise IntentoryError("-o draws a sample for a person to judge. Give it without --llm.")
    if output:
        check_table_name(output)
        refuse_existing(output, force)
    check_report_name(report)
    with narrated():
        result = intentory.compare(
            old,
            new,
            log,
            judged=judged,
            llm=llm,
            llm_model=llm_model,
            threshold=threshold,
            seed=seed,
            options=options,
        )
    if output:
        result.write_sample(output)
    if report:
        result.write_report(report)
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
    else:
        _show(result)
        # The sample is the same only if the log is read and answered in the same way.
        words = [old, new, log, *as_arguments(options), *(["--seed", seed] if seed else [])]
        words += [] if threshold is None else ["--threshold", threshold]
        if not llm:
            _show_next(result, f"intentory compare {' '.join(map(quoted, words))}", output, judged)
    if require and not result.shows(require):
        why = (
            "the judged sample does not show it" if judged or llm else "give a sample with --judged"
        )
        print(f"--require {require} is not met: {why}.", file=sys.stderr)
        raise typer.Exit(1)


def _show_next(
    result: "Comparison", command: str, output: Path | None, judged: Path | None
) -> None:
    left = result.sample["intent"].null_count()
    if output and left:
        print(f"\nNext: fill in `intent` in the {left} blank rows of {output}, then")
        print(f"      {command} --judged {quoted(output)}")
    elif judged and left:
        print(f"\n{left} rows of this sample are not judged. To narrow the intervals, write them:")
        print(f"      {command} --judged {quoted(judged)} -o more.csv")
    elif left:
        print(f"\nNext: {command} -o sample.csv")
    elif result.changed and result.sample.is_empty() and not judged:
        print("\nA model was trained on every changed text. Compare on a later log.")


def _show(result: "Comparison") -> None:
    from intentory.evaluation.thresholds import threshold_table
    from intentory.reports.wording import percent

    if len(result.new_intents):
        print("\nNew intents:\n")
        rows = []
        for new in result.new_intents.to_dicts():
            sources = (f"{each['old']} {each['traffic']:,}" for each in new["taken_from"][:3])
            rows.append([new["intent"], percent(new["share"]), ", ".join(sources)])
        print_table(["Intent", "Traffic", "Taken from"], rows)
    if result.changed:
        print("\nThe largest changes:\n")
        rows = []
        for change in result.changes.head(_SHOWN).to_dicts():
            shown = zip(change["examples"][:2], change["marks"], strict=False)
            examples = " · ".join(text[:60] + f" ({mark})" * bool(mark) for text, mark in shown)
            rows.append([change["old"], change["new"], percent(change["share"]), examples])
        print_table(["Old", "New", "Traffic", "Examples"], rows)
    print("\nThe new model at other thresholds. Where nobody has judged, right and wrong are what")
    print("its confidence expects, which on live traffic is often too hopeful:\n")
    header = ["Threshold", "Right", "Wrong", "Unanswered"]
    print_table(header, threshold_table(result.by_threshold, result.threshold))
    if len(lost := result.lost_answers):
        print(f"\nRight before and not now, in {len(lost)} of the intents:\n")
        rows = []
        for intent, count, share, answers in lost.head(_SHOWN).iter_rows():
            examples = " · ".join(f"{each['text'][:60]} → {each['new']}" for each in answers[:2])
            rows.append([intent, count, percent(share), examples])
        print_table(["Intent", "Judged", "Traffic", "Examples"], rows)
    if result.judgement and result.changed:
        print()
        print_table(["Of all messages", "Before", "After"], result.judgement.shift.table())
    print("", *map(plain, filter(None, [*result.sentences(), result.method()])), sep="\n")
