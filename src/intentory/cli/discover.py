"""intentory discover"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.arguments import EncoderName, EntitiesFile, TagsFile
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, print_table
from intentory.formats.options import ReadOptions


@reads_files
def discover(
    logs: Annotated[list[Path] | None, typer.Argument(metavar="LOG...")] = None,
    *,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="WORK")],
    known: Annotated[list[Path] | None, typer.Option(metavar="EXAMPLES")] = None,
    entities: EntitiesFile = None,
    tags: TagsFile = None,
    clusters: Annotated[int | None, typer.Option(min=1)] = None,
    finer: Annotated[bool, typer.Option("--finer")] = False,
    coarser: Annotated[bool, typer.Option("--coarser")] = False,
    method: Annotated[str | None, typer.Option(metavar="joint|cim")] = None,
    encoder: EncoderName = None,
    source: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    seed: Annotated[int | None, typer.Option(min=0)] = None,
    options: ReadOptions,
) -> None:
    """Find the intents in query logs."""
    import intentory

    with narrated():
        work = intentory.discover(
            ["-" if str(log) == "-" else log for log in logs] if logs else None,
            output,
            known=known,
            entities=entities,
            tags=tags,
            clusters=clusters,
            finer=finer - coarser,
            method=method,
            encoder=encoder,
            where=options.where or None,
            source=source,
            seed=seed,
            options=replace(options, where={}),
        )
    found = work.clusters
    total = max(found["traffic"].sum(), 1)
    print_table(
        ["Cluster", "Suggested name", "Covered by", "Traffic", "Examples"],
        [
            (
                c["cluster"],
                c["suggested_name"],
                c["covered_by"],
                f"{c['traffic'] / total:.1%}",
                "\n".join(c["examples"][:2]),
            )
            for c in found.head(12).to_dicts()
        ],
    )
    print(f"\n{len(found)} clusters. Report: {output / 'report.html'}")
    print(f"Next: intentory review {output}")
