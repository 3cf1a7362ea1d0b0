"""intentory logs"""

from typing import Annotated

import typer

from intentory.cli.arguments import Work
from intentory.cli.terminal import narrated, print_table


def logs(
    work: Work,
    remove: Annotated[
        int | None,
        typer.Option(metavar="ID", help="Take this log out, with the texts that only it brought."),
    ] = None,
) -> None:
    """List the logs that a workspace holds, or remove one."""
    import intentory

    if remove is not None:
        with narrated():
            intentory.remove_log(work, remove)
    print_table(
        ["ID", "File", "Source", "Period", "Rows", "Traffic", "Counted"],
        [
            (
                id,
                file,
                source,
                f"{first} to {last}" if first else "no dates",
                *map("{:,}".format, sums),
            )
            for id, file, source, first, last, *sums in intentory.Workspace(work).logs.rows()
        ],
    )
