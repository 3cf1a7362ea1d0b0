"""intentory compare"""

import json
import sys
from pathlib import Path
from typing import Literal

import typer

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import argument, check_report_name, flag, option, output_option
from intentory.cli.reading import as_arguments, reads_files
from intentory.cli.terminal import narrated, plain, print_table, quoted
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.text.excerpt import excerpt

_SHOWN = 10  # rows of a table


@reads_files
def compare(
    old: Path = argument("OLD", "A model, or a table of the live bot's answers."),
    new: Path = argument("NEW", "A model."),
    log: Path = argument("LOG", "A file, a folder or a workspace."),
    *,
    output: Path | None = output_option("SAMPLE", "Draw changed rows to be judged.", None),
    judged: Path | None = option("SAMPLE", "That sample with `intent` filled in: gives the gain."),
    llm: str | None = arguments.LLM,
    llm_model: str | None = arguments.LLM_MODEL,
    threshold: float | None = arguments.THRESHOLD,
    require: Literal["better", "not-worse"] | None = option(
        "VERDICT", "better or not-worse: exit 1 unless that is shown."
    ),
    force: bool = flag("--force", "Replace SAMPLE if it exists."),
    as_json: bool = arguments.JSON,
    report: Path | None = option("FILE", "Write a one-page HTML report."),
    seed: int = option("N", "For drawing the sample.", 0, min=0),
    options: ReadOptions,
) -> None:
    """Show what a new model changes on a log, and with a judged sample, what it gains."""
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
        why = "the judged sample does not show it" if judged or llm else "it needs --judged"
        print(f"--require {require} is not met: {why}.", file=sys.stderr)
        raise typer.Exit(1)


def _show_next(
    result: "intentory.Comparison", command: str, output: Path | None, judged: Path | None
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


def _show(result: "intentory.Comparison") -> None:
    from intentory.evaluation.thresholds import threshold_table
    from intentory.reports.wording import percent

    if len(result.new_intents):
        rows = []
        for new in result.new_intents.to_dicts():
            sources = (f"{each['old']} {each['traffic']:,}" for each in new["taken_from"][:3])
            rows.append([new["intent"], percent(new["share"]), ", ".join(sources)])
        print_table(["Intent", "Traffic", "Taken from"], rows, "New intents")
    if result.changed:
        rows = []
        for change in result.changes.head(_SHOWN).to_dicts():
            shown = zip(change["examples"][:2], change["marks"], strict=False)
            examples = " · ".join(
                excerpt(text, 60) + f" ({mark})" * bool(mark) for text, mark in shown
            )
            rows.append([change["old"], change["new"], percent(change["share"]), examples])
        print_table(["Old", "New", "Traffic", "Examples"], rows, "The largest changes")
    print("\nThe new model at other thresholds. Where nobody has judged, right and wrong are what")
    print("its confidence expects, which on live traffic is often too hopeful:\n")
    header = ["Threshold", "Right", "Wrong", "Unanswered"]
    print_table(header, threshold_table(result.by_threshold, result.threshold))
    if len(lost := result.lost_answers):
        title, rows = f"Right before and not now, in {len(lost)} of the intents", []
        for intent, count, share, answers in lost.head(_SHOWN).iter_rows():
            examples = " · ".join(f"{excerpt(a['text'], 60)} → {a['new']}" for a in answers[:2])
            rows.append([intent, count, percent(share), examples])
        print_table(["Intent", "Judged", "Traffic", "Examples"], rows, title)
    if result.judgement and result.changed:
        print()
        print_table(["Of all messages", "Before", "After"], result.judgement.shift.table())
    print("", *map(plain, filter(None, [*result.sentences(), result.method()])), sep="\n")
