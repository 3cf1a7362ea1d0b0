"""intentory logs"""

from pathlib import Path

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import option
from intentory.cli.terminal import narrated, print_table


def logs(
    work: Path = arguments.WORK,
    remove: int | None = option("ID", "Take this log out, with the texts that only it brought."),
) -> None:
    """List the logs that a workspace holds, or remove one."""
    if remove is not None:
        with narrated():
            intentory.remove_log(work, remove)
    rows = []
    for number, file, source, first, last, *sums in intentory.Workspace(work).logs.rows():
        period = f"{first} to {last}" if first else "no dates"
        rows.append([number, file, source, period, *map("{:,}".format, sums)])
    print_table(["ID", "File", "Source", "Period", "Rows", "Traffic", "Counted"], rows)
