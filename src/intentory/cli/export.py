"""intentory export"""

from typing import Annotated

import typer

from intentory.cli.arguments import Work


def export(
    work: Work,
    format: Annotated[str, typer.Option(help="queries, clusters or examples.")],
    output: Annotated[str, typer.Option("-o", "--output", metavar="FILE")],
) -> None:
    """Write a workspace's queries, clusters or examples to a file."""
    import intentory

    intentory.export(intentory.Workspace(work), format, output)
