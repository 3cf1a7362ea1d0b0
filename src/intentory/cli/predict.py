"""intentory predict"""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from intentory.cli.arguments import ModelFolder, Scheduler, Threshold
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, plain
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions

if TYPE_CHECKING:
    from intentory.classifier.model import Model


@reads_files
def predict(
    model: ModelFolder,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="Tables or lists of texts; - is standard input."),
    ] = None,
    *,
    output: Annotated[
        str,
        typer.Option("-o", "--output", metavar="OUT", help="A table; - is standard output."),
    ] = "-",
    text: Annotated[
        list[str] | None, typer.Option(help="A text to classify, in place of files. May repeat.")
    ] = None,
    threshold: Threshold = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the nearest examples, or the words that counted.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each --text as a line of JSON, with its ranking.")
    ] = False,
    scheduler: Scheduler = None,
    options: ReadOptions,
) -> None:
    """Classify texts or files."""
    from intentory import load

    if bool(files) == bool(text):
        raise IntentoryError('Give either files or --text "...".')
    if text and output == "-":
        (_print_json if as_json else _print_table)(load(model), text, threshold, explain)
        return
    if as_json:
        raise IntentoryError("--json prints the answers to --text. For a file, use -o OUT.jsonl.")

    import polars as pl

    from intentory.commands.predict import predict_files

    with narrated():
        predict_files(
            model,
            files or [pl.DataFrame({"text": text})],
            output,
            threshold=threshold,
            explain=explain,
            scheduler=scheduler,
            options=options,
        )


def _print_table(model: "Model", texts: list[str], threshold: float | None, explain: bool) -> None:
    """The columns that a file gets, separated by tabs."""
    from intentory.classifier.columns import answer_columns

    columns = {"text": texts} | answer_columns(model, texts, threshold, explain)
    columns["confidence"] = [f"{each:.4f}" for each in columns["confidence"]]
    for row in [list(columns), *zip(*columns.values(), strict=True)]:
        print("\t".join(plain(cell).replace("\n", " ") for cell in row))


def _print_json(model: "Model", texts: list[str], threshold: float | None, explain: bool) -> None:
    from dataclasses import asdict

    for found in model.predict(texts, threshold=threshold):
        line = asdict(found) | {"intent": found.intent, "ranking": dict(found.ranking)}
        line["requests"] = list(map(asdict, found.requests))
        if explain:
            line["why"] = asdict(model.explain([found.text])[0])
        print(json.dumps(line))
