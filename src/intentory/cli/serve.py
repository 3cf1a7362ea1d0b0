"""intentory serve"""

from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.arguments import ModelFolder, Threshold
from intentory.cli.terminal import narrated


def serve(
    model: ModelFolder,
    host: Annotated[
        str, typer.Option(metavar="H", help="Any but loopback needs a token in INTENTORY_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")
    ] = 8000,
    threshold: Threshold = None,
    rejected: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Append rejected texts to this log, for `discover`."),
    ] = None,
) -> None:
    """Answer predictions over HTTP, and take up a retrained model without stopping."""
    from intentory.web.serve.run import run

    with narrated():
        run(model, host, port, threshold, rejected)
