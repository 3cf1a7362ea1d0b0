"""intentory serve"""

from pathlib import Path

from intentory.cli import arguments
from intentory.cli.arguments import option
from intentory.cli.terminal import narrated


def serve(
    model: Path = arguments.MODEL,
    host: str = option("H", "Any but loopback needs a token in INTENTORY_TOKEN.", "127.0.0.1"),
    port: int = option("N", "0 takes a free one.", 8000, min=0, max=65535),
    threshold: float | None = arguments.THRESHOLD,
    rejected: Path | None = option("FILE", "Append rejected texts to this log, for `discover`."),
) -> None:
    """Answer predictions over HTTP, and take up a retrained model without stopping."""
    from intentory.web.serve.run import run

    with narrated():
        run(model, host, port, threshold, rejected)
