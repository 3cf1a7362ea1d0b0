"""intentory predict"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import argument, flag, option, output_option
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, plain
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions

if TYPE_CHECKING:
    from intentory import Model


@reads_files
def predict(
    model: Path = arguments.MODEL,
    files: list[str] | None = argument("FILE...", "Tables or lists; - is standard input.", None),
    *,
    output: str = output_option("OUT", "A table; - is standard output.", "-"),
    text: list[str] | None = option(None, "A text to classify, in place of files. May repeat."),
    threshold: float | None = arguments.THRESHOLD,
    explain: bool = flag("--explain", "Add the nearest examples, or the words that counted."),
    as_json: bool = flag("--json", "Print each --text as a line of JSON, with its ranking."),
    scheduler: str | None = arguments.SCHEDULER,
    options: ReadOptions,
) -> None:
    """Classify texts or files."""
    if bool(files) == bool(text):
        raise IntentoryError('Give either files or --text "...".')
    if text and output == "-":
        (_print_json if as_json else _print_table)(intentory.load(model), text, threshold, explain)
        return
    if as_json:
        raise IntentoryError("--json prints the answers to --text. For a file, use -o OUT.jsonl.")

    import polars as pl

    with narrated():
        intentory.predict_files(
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
    for found in model.predict(texts, threshold=threshold):
        line = asdict(found) | {"intent": found.intent, "ranking": dict(found.ranking)}
        line["requests"] = list(map(asdict, found.requests))
        if explain:
            line["why"] = asdict(model.explain([found.text])[0])
        print(json.dumps(line))
