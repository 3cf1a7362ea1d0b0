"""intentory compare"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentory.cli.arguments import AsJson, check_report_name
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

    if output and judged:
        raise IntentoryError("Give -o to draw a sample, or --judged to score one, not both.")
    for target in filter(None, (output, report)):
        refuse_overwrite(target, [old, new, log, judged])
    if output:
        check_table_name(output)
        refuse_existing(output, force)
    check_report_name(report)
    with narrated():
        result = intentory.compare(old, new, log, judged=judged, seed=seed, options=options)
    if output:
        result.write_sample(output)
    if report:
        result.write_report(report)
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
        return
    _show(result)
    # The gain is of the same rows only if the log is read in the same way.
    arguments = [old, new, log, *as_arguments(options), *(["--seed", str(seed)] if seed else [])]
    command = f"intentory compare {' '.join(map(quoted, arguments))}"
    if output and len(result.sample):
        print(f"\nNext: fill in `intent` in the {len(result.sample)} rows of {output}, then")
        print(f"      {command} --judged {quoted(output)}")
    elif output and result.changed:
        print("\nA model was trained on every changed text. Compare on a later log.")
    elif result.changed and not judged:
        print(f"\nNext: {command} -o sample.csv")


def _show(result: "Comparison") -> None:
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
            examples = " · ".join(text[:60] for text in change["examples"][:2])
            rows.append([change["old"], change["new"], percent(change["share"]), examples])
        print_table(["Old", "New", "Traffic", "Examples"], rows)
    print("", *map(plain, filter(None, [*result.sentences(), result.method()])), sep="\n")
