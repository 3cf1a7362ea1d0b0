"""How a verb declares its arguments, and those that several verbs share."""

from pathlib import Path
from typing import Any

import typer

from intentory.errors import IntentoryError


def argument(metavar: str, help: str, default: object = ...) -> Any:
    return typer.Argument(default, metavar=metavar, help=help)


def option(metavar: str | None, help: str, default: object = None, *names: str, **more: Any) -> Any:
    """Typer takes the name from the parameter, but needs `names` if the metavar is that name."""
    return typer.Option(default, *names, metavar=metavar, help=help, **more)


def flag(name: str, help: str) -> Any:
    return typer.Option(False, name, help=help)


def output_option(metavar: str, help: str, default: object = ...) -> Any:
    return option(metavar, help, default, "-o", "--output")


WORK = argument("WORK", "A workspace made by `discover`.")
MODEL = argument("MODEL", "A model made by `train`.")
ENCODER = option("NAME", "small, best, multilingual, chinese, a Hugging Face name or a folder.")
ENTITIES = option("FILE", "A graph, a table of name and type, or a list.")
TAGS = option("TAGS", "From `tags build`.", None, "--tags")
THRESHOLD = option(None, "Answer `none` below this confidence, not the model's own.", min=0, max=1)
SCHEDULER = option("ADDRESS", "Run on the Dask cluster with this scheduler.")
LLM = option("URL", "Send masked messages to this OpenAI-compatible server.")
LLM_MODEL = option("NAME", "The model to ask there.")
JSON = flag("--json", "Print every figure as JSON.")


def check_report_name(report: Path | None) -> None:
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise IntentoryError(f"The report is a web page, so end {report} in .html.")
