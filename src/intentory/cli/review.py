"""intentory review"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentory.cli.arguments import LlmAddress, LlmModel, Work
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, plain, print_table, quoted
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.progress import counted

if TYPE_CHECKING:
    from intentory import Workspace
    from intentory.commands.review import LlmReview

_SUBJECT = "INTENT|CLUSTER"
_SHOWN = 20  # proposals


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
    llm: LlmAddress = None,
    llm_model: LlmModel = None,
    llm_answers: Annotated[
        int | None, typer.Option(metavar="N", help="The most queries that it labels: 800.")
    ] = None,
    llm_about: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A sentence about your product.")
    ] = None,
    llm_granularity: Annotated[
        str | None, typer.Option(metavar="TEXT", help='Such as "about 10 broad intents".')
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what --llm would send, and send nothing.")
    ] = False,
    page: Annotated[
        bool, typer.Option("--page", help="With --llm: open the page, with a button for it.")
    ] = False,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="INTENT", help="Accept an LLM's proposal, or `all`. May be repeated."),
    ] = None,
    options: ReadOptions,
) -> None:
    """Name, merge, split or discard clusters: on a page, from a table, or by an LLM."""
    changes = sum(map(bool, [apply, leave_out, count_in, undo, accept]))
    if changes + (llm is not None) > 1:
        raise IntentoryError(
            "Give one of --apply, --leave-out, --count-in, --undo, --accept and --llm at a time."
        )
    ask = None
    if llm is not None:
        from intentory import review_with_llm
        from intentory.llm.chat import Chat

        if coverage:
            raise IntentoryError("--coverage only prints coverage. Give it without --llm.")
        name = Chat(llm, llm_model).model  # a mistake shows now, and not at the page's button
        ask = partial(
            review_with_llm,
            work,
            llm,
            name,
            answers=llm_answers,
            about=llm_about,
            granularity=llm_granularity,
        )
        if dry_run or not (page or port is not None):
            with narrated():
                result = ask(dry_run=dry_run)
            _show_preview(result) if dry_run else _show_proposals(work)
            return
    elif dry_run or any(
        x is not None for x in (llm_model, llm_answers, llm_about, llm_granularity)
    ):
        raise IntentoryError("--dry-run and the options of an LLM need its address: --llm URL.")
    if not changes and not coverage:
        from intentory.web.review.server import run

        run(work, port, model or work / "model", _announce, ask)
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
    elif accept:
        workspace.accept(*([] if accept == ["all"] else accept))
        print(f"{plain(workspace.history['summary'][-1])}.")
    print(summary(figures_of(workspace.state)))
    if len(workspace.state.answers) and (estimate := workspace.estimate):
        print(estimate)
    if accept or (apply and changed):
        print(f"Next: intentory train {quoted(work)} -o model")


def _show_preview(result: "LlmReview") -> None:
    for number, request in enumerate(result.preview, 1):
        print(f"--- Request {number} ---\n{plain(request)}\n")
    print(
        "Nothing was sent. Later requests depend on the replies, and hold other messages, masked "
        f"in the same way.\nThe review would take up to about {result.requests} requests and "
        f"{result.tokens:,} tokens."
    )


def _show_proposals(work: Path) -> None:
    from intentory import Workspace
    from intentory.reports.wording import percent

    command = f"intentory review {quoted(work)}"
    if len(table := Workspace(work).proposals):
        rows = table.head(_SHOWN).select("intent", "share", "description").rows()
        header = ["Proposed intent", "Likely traffic", "Description"]
        print_table(header, [(name, percent(share), said) for name, share, said in rows])
        print(f"… and {len(table) - _SHOWN:,} more.\n" * (len(table) > _SHOWN))
        print(f"To accept them one by one: {command}")
        print(f"To accept them all:        {command} --accept all")
    print(f"To take the review back:   {command} --undo")
    print(f"Next: intentory train {quoted(work)} -o model")


def _announce(address: str) -> None:
    print(f"Review at {address}\nDecisions are saved as you make them. Ctrl-C stops.", flush=True)


def _subjects(given: list[str], work: "Workspace") -> list[int | str]:
    """A number is a cluster, unless an intent has that name."""
    return [int(s) if s.isdecimal() and s not in work.intents else s for s in given]
