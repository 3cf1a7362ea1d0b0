"""Arguments that several verbs share."""

from pathlib import Path
from typing import Annotated

import typer

from intentory.errors import IntentoryError

Work = Annotated[Path, typer.Argument(metavar="WORK", help="A workspace made by `discover`.")]
ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A model made by `train`.")]
EncoderName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="small, best, multilingual, chinese, a Hugging Face name or a folder."
    ),
]
EntitiesFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A graph, a table of name and type, or a list.")
]
TagsFile = Annotated[Path | None, typer.Option("--tags", metavar="TAGS", help="From `tags build`.")]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="Answer `none` below this confidence, not the model's own."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
LlmAddress = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Send masked messages to this OpenAI-compatible server."),
]
LlmModel = Annotated[str | None, typer.Option(metavar="NAME", help="The model to ask there.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")]


def check_report_name(report: Path | None) -> None:
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise IntentoryError(f"The report is a web page, so end {report} in .html.")
