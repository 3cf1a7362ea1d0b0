"""intentory review"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentory.cli.arguments import Work
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, plain, quoted
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.progress import counted

if TYPE_CHECKING:
    from intentory import Workspace

_SUBJECT = "INTENT|CLUSTER"


@reads_files
def review(
    work: Work,
    *,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default 8765, or any free port."),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(
            "--model", metavar="MODEL", help="Where the page saves a model; by default WORK/model."
        ),
    ] = None,
    apply: Annotated[
        Path | None,
        typer.Option(
            metavar="DECISIONS", help="A table of cluster and intent, or of text and intent."
        ),
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar=_SUBJECT, help="Leave this out of coverage. May be repeated."),
    ] = None,
    count_in: Annotated[
        list[str] | None, typer.Option(metavar=_SUBJECT, help="Count this in coverage again.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Reverse the latest decision.")] = False,
    coverage: Annotated[bool, typer.Option("--coverage", help="Only print coverage.")] = False,
    options: ReadOptions,
) -> None:
    """Name, merge, split or discard clusters, on a page or from a table."""
    changes = sum(map(bool, [apply, leave_out, count_in, undo]))
    if changes > 1:
        raise IntentoryError("Give one of --apply, --leave-out, --count-in and --undo at a time.")
    if not changes and not coverage:
        from intentory.web.review.server import run

        run(work, port, model or work / "model", _announce)
        return

    from intentory import Workspace
    from intentory.reports.figures import figures_of
    from intentory.reports.wording import summary

    workspace = Workspace(work)
    if apply:
        with narrated():
            changed = workspace.apply(apply, options)
        if not changed:
            print("Nothing changed.")
        elif workspace.history["kind"].last() == "answer":
            print(f"Answered {counted(changed, 'question')}.")
        else:
            print(f"Decided {counted(changed, 'cluster')}.")
    elif leave_out:
        workspace.leave_out(*_subjects(leave_out, workspace))
    elif count_in:
        workspace.count_in(*_subjects(count_in, workspace))
    elif undo:
        print(f"{plain(workspace.undo())}.")
    print(summary(figures_of(workspace.state)))
    if len(workspace.state.answers) and (estimate := workspace.estimate):
        print(estimate)
    if apply and changed:
        print(f"Next: intentory train {quoted(work)} -o model")


def _announce(address: str) -> None:
    print(f"Review at {address}\nDecisions are saved as you make them. Ctrl-C stops.", flush=True)


def _subjects(given: list[str], work: "Workspace") -> list[int | str]:
    """A number is a cluster, unless an intent has that name."""
    return [int(s) if s.isdecimal() and s not in work.intents else s for s in given]
