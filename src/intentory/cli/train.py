"""intentory train"""

from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.arguments import EncoderName, EntitiesFile, TagsFile
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated
from intentory.formats.options import ReadOptions
from intentory.progress import counted


@reads_files
def train(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="Workspaces and example files, in any mix."),
    ],
    *,
    output: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="MODEL", help="The folder to save the model in."),
    ],
    log: Annotated[
        list[Path] | None,
        typer.Option(
            "--log",
            metavar="LOG",
            help="Unlabelled traffic to fit the model to. Default: that of the workspaces.",
        ),
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="hybrid|fast|stuic|boost",
            help="hybrid uses words and a sentence encoder, fast words alone; "
            "stuic and boost are the papers' classifiers.",
        ),
    ] = "hybrid",
    encoder: EncoderName = None,
    tags: TagsFile = None,
    entities: EntitiesFile = None,
    parser: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="For stuic: spaCy's zh_core_web_sm, if it is not installed."
        ),
    ] = None,
    per_intent: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            help="The most queries that accepted clusters add to one intent. Default: 300.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Fixes the random choices.")] = 0,
    wrong_cost: Annotated[
        float,
        typer.Option(
            metavar="X",
            help="How many missed answers one wrong answer is worth. It sets the threshold.",
        ),
    ] = 1.0,
    options: ReadOptions,
) -> None:
    """Train a classifier on workspaces and example files."""
    import intentory
    from intentory.commands.train import intent_changes
    from intentory.storage import Store, refuse_overwrite

    refuse_overwrite(output, [*sources, *(log or []), entities, tags, encoder, parser])
    Store(output, "model").check_writable()
    with narrated():
        model = intentory.train(
            sources,
            log=log or None,
            method=method,
            encoder=encoder,
            tags=tags,
            entities=entities,
            parser=parser,
            per_intent=per_intent,
            seed=seed,
            wrong_cost=wrong_cost,
            options=options,
        )
        changes = intent_changes(model, output)
        model.save(output)
    print(f"Saved a model of {counted(len(model.intents), 'intent')} in {output}.")
    if changes:
        print(changes)
