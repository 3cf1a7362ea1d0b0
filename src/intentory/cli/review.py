"""intentory review"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import flag, option
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, plain, print_table, quoted
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.progress import counted

if TYPE_CHECKING:
    from intentory.commands.review import LlmReview

_SUBJECT = "INTENT|CLUSTER"
_SHOWN = 20  # proposals


@reads_files
def review(
    work: Path = arguments.WORK,
    *,
    port: int | None = option("N", "By default 8765, or any free port.", min=0, max=65535),
    model: Path | None = option(
        "MODEL", "Where the page saves a model; by default WORK/model.", None, "--model"
    ),
    apply: Path | None = option("DECISIONS", "A table of cluster and intent, or text and intent."),
    leave_out: list[str] | None = option(_SUBJECT, "Leave this out of coverage. May be repeated."),
    count_in: list[str] | None = option(_SUBJECT, "Count this in coverage again."),
    undo: bool = flag("--undo", "Reverse the latest decision."),
    coverage: bool = flag("--coverage", "Only print coverage."),
    llm: str | None = arguments.LLM,
    llm_model: str | None = arguments.LLM_MODEL,
    llm_answers: int | None = option("N", "The most queries that it labels: 800."),
    llm_about: str | None = option("TEXT", "A sentence about your product."),
    llm_granularity: str | None = option("TEXT", 'Such as "about 10 broad intents".'),
    dry_run: bool = flag("--dry-run", "Show what --llm would send, and send nothing."),
    page: bool = flag("--page", "With --llm: open the page, with a button for it."),
    accept: list[str] | None = option("INTENT", "Accept an LLM's proposal, or `all`. Repeatable."),
    options: ReadOptions,
) -> None:
    """Name, merge, split or discard clusters: on a page, from a table, or by an LLM."""
    changes = sum(map(bool, [apply, leave_out, count_in, undo, accept]))
    if changes + (llm is not None) > 1:
        raise IntentoryError(
            "Give one of --apply, --leave-out, --count-in, --undo, --accept and --llm at a time."
        )
    asking: Any = {"answers": llm_answers, "about": llm_about, "granularity": llm_granularity}
    ask = None
    if llm is not None:
        from intentory.llm.chat import Chat

        if coverage:
            raise IntentoryError("--coverage only prints coverage. Give it without --llm.")
        name = Chat(llm, llm_model).model  # a mistake shows now, and not at the page's button
        ask = partial(intentory.review_with_llm, url=llm, model=name, **asking)
        if dry_run or not (page or port is not None):
            with narrated():
                result = ask(work=work, dry_run=dry_run)
            _show_preview(result) if dry_run else _show_proposals(work)
            return
    elif dry_run or any(each is not None for each in (llm_model, *asking.values())):
        raise IntentoryError("--dry-run and the options of an LLM need its address: --llm URL.")
    if not changes and not coverage:
        from intentory.web.review.server import run

        run(work, port, model or work / "model", ask)
        return

    from intentory.reports.figures import figures_of
    from intentory.reports.wording import summary

    workspace = intentory.Workspace(work)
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
    from intentory.reports.wording import percent

    command = f"intentory review {quoted(work)}"
    if len(table := intentory.Workspace(work).proposals):
        rows = table.head(_SHOWN).select("intent", "share", "description").rows()
        header = ["Proposed intent", "Likely traffic", "Description"]
        print_table(header, [(name, percent(share), said) for name, share, said in rows])
        print(f"… and {len(table) - _SHOWN:,} more.\n" * (len(table) > _SHOWN))
        print(f"To accept them one by one: {command}")
        print(f"To accept them all:        {command} --accept all")
    print(f"To take the review back:   {command} --undo")
    print(f"Next: intentory train {quoted(work)} -o model")


def _subjects(given: list[str], work: "intentory.Workspace") -> list[int | str]:
    """A number is a cluster, unless an intent has that name."""
    return [int(s) if s.isdecimal() and s not in work.intents else s for s in given]
