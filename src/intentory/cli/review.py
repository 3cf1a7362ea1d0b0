"""intentory review"""

from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.arguments import Work
from intentory.cli.reading import reads_files
from intentory.formats.options import ReadOptions


@reads_files
def review(
    work: Work,
    apply: Annotated[Path, typer.Option(metavar="DECISIONS", help="A table: cluster, intent.")],
    options: ReadOptions,
) -> None:
    """Name, merge or discard clusters."""
    from intentory import Workspace

    print(f"Decided {Workspace(work).apply(apply, options)} clusters.")
    print(f"Next: intentory train {work} -o model")
