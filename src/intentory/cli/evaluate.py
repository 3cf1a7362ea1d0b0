"""intentory evaluate"""

import json
from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.arguments import ModelFolder
from intentory.cli.reading import reads_files
from intentory.cli.terminal import print_table
from intentory.formats.options import ReadOptions


@reads_files
def evaluate(
    model: ModelFolder,
    examples: Annotated[Path, typer.Argument(metavar="EXAMPLES")],
    *,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    options: ReadOptions,
) -> None:
    """Score a model on labelled examples."""
    from intentory import load
    from intentory.classifier.metrics import measure
    from intentory.formats.examples import read_examples

    texts, labels = (column.to_list() for column in read_examples(examples, options))
    figures = measure(load(model).predict(texts), labels)
    if as_json:
        print(json.dumps(figures))
    else:
        print_table(
            ["Figure", "Value"], [(name, f"{value:.3f}") for name, value in figures.items()]
        )
