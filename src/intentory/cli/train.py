"""intentory train"""

from pathlib import Path

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import argument, option, output_option
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated
from intentory.formats.options import ReadOptions
from intentory.progress import counted

_METHODS = (
    "hybrid uses words and a sentence encoder, fast words alone; stuic and boost are the papers' "
    "classifiers."
)


@reads_files
def train(
    sources: list[Path] = argument("SOURCE...", "Workspaces and example files, in any mix."),
    *,
    output: Path = output_option("MODEL", "The folder to save the model in."),
    log: list[Path] | None = option(
        "LOG", "Unlabelled traffic to fit to. Default: that of the workspaces.", None, "--log"
    ),
    method: str = option("hybrid|fast|stuic|boost", _METHODS, "hybrid"),
    encoder: str | None = arguments.ENCODER,
    tags: Path | None = arguments.TAGS,
    entities: Path | None = arguments.ENTITIES,
    parser: Path | None = option("FOLDER", "For stuic: spaCy's zh_core_web_sm, if not installed."),
    per_intent: int | None = option(
        "N", "The most queries that accepted clusters add to one intent. Default: 300.", min=0
    ),
    seed: int = option("N", "Fixes the random choices.", 0, min=0),
    wrong_cost: float = option(
        "X", "How many missed answers one wrong answer is worth. It sets the threshold.", 1.0
    ),
    options: ReadOptions,
) -> None:
    """Train a classifier on workspaces and example files."""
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
