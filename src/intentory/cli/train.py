"""intentory train"""

from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.arguments import EncoderName, EntitiesFile, TagsFile
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated
from intentory.formats.options import ReadOptions


@reads_files
def train(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...")],
    *,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL")],
    method: Annotated[str, typer.Option(metavar="hybrid|fast|stuic|boost")] = "hybrid",
    encoder: EncoderName = None,
    tags: TagsFile = None,
    entities: EntitiesFile = None,
    options: ReadOptions,
) -> None:
    """Train a classifier on workspaces and example files."""
    import intentory
    from intentory.storage import Store

    Store(output, "model").check_writable()
    with narrated():
        model = intentory.train(
            sources, method=method, encoder=encoder, tags=tags, entities=entities, options=options
        )
        model.save(output)
    print(f"Saved a model of {len(model.intents)} intents in {output}.")
