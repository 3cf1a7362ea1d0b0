"""intentory predict"""

from typing import Annotated

import typer

from intentory.cli.arguments import ModelFolder
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions


@reads_files
def predict(
    model: ModelFolder,
    files: Annotated[list[str] | None, typer.Argument(metavar="FILE...")] = None,
    *,
    output: Annotated[str, typer.Option("-o", "--output", metavar="OUT")] = "-",
    text: Annotated[list[str] | None, typer.Option(help="A text to classify.")] = None,
    threshold: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    options: ReadOptions,
) -> None:
    """Classify texts or files."""
    from intentory import load

    if bool(files) == bool(text):
        raise IntentoryError('Give either files or --text "...".')
    if text:
        for found in load(model).predict(text, threshold=threshold):
            print(f"{found.text}\t{found.intent}\t{found.confidence:.3f}\t{found.best_guess}")
        return
    from intentory.workspace.predict import predict_files

    with narrated():
        predict_files(load(model), files or [], output, options, threshold)
