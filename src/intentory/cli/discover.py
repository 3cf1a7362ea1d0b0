"""intentory discover"""

from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.arguments import AsJson, EncoderName, EntitiesFile, Scheduler, TagsFile
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, quoted
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions

_LOGS = "Files, folders or -. Leave out to regroup a workspace."
_BY = "Cluster by what is wanted, or by what it is about. The log decides at first."
_SOURCE = "Where the logs come from. Other names add up; a source's own overlap is replaced."
_REPLACE = "Where logs overlap, let these stand in place of the earlier ones."


@reads_files
def discover(
    logs: Annotated[list[Path] | None, typer.Argument(metavar="LOG...", help=_LOGS)] = None,
    *,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="WORK", help="The workspace, new or old.")
    ],
    known: Annotated[
        list[Path] | None,
        typer.Option(metavar="EXAMPLES", help="Examples of the intents that you handle."),
    ] = None,
    drop_known: Annotated[
        Path | None, typer.Option(metavar="EXAMPLES", help="Forget this file's known examples.")
    ] = None,
    entities: EntitiesFile = None,
    tags: TagsFile = None,
    clusters: Annotated[
        int | None, typer.Option(metavar="N", help="The total, known intents included.")
    ] = None,
    finer: Annotated[
        bool, typer.Option("--finer", help="Regroup the new clusters into more.")
    ] = False,
    coarser: Annotated[bool, typer.Option("--coarser", help="Regroup them into fewer.")] = False,
    regroup: Annotated[
        bool, typer.Option("--regroup", help="Form all undecided clusters afresh.")
    ] = False,
    by: Annotated[str | None, typer.Option(metavar="intent|topic", help=_BY)] = None,
    method: Annotated[
        str | None, typer.Option(metavar="joint|cim", help="joint at first; cim needs no download.")
    ] = None,
    encoder: EncoderName = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help=_SOURCE)] = None,
    replace: Annotated[bool, typer.Option("--replace", help=_REPLACE)] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="For the random choices.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Fit on at most N distinct queries (25,000).")
    ] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    options: ReadOptions,
) -> None:
    """Find the intents in query logs, or add logs to a workspace."""
    import intentory
    from intentory.cli.findings import findings_json, print_findings

    if finer and coarser:
        raise IntentoryError("Give --finer or --coarser, not both.")
    if not (logs or known or entities) and (source or options != ReadOptions(where=options.where)):
        raise IntentoryError("The options for reading need a file to read. Give the log again.")
    with narrated():
        work = intentory.discover(
            logs or None,
            output,
            known=known,
            drop_known=drop_known,
            entities=entities,
            tags=tags,
            clusters=clusters,
            finer=finer - coarser,
            regroup=regroup,
            by=by,
            method=method,
            encoder=encoder,
            source=source,
            replace=replace,
            seed=seed,
            sample=sample,
            scheduler=scheduler,
            options=options,
        )
    if as_json:
        print(findings_json(work))
        return
    print_findings(work.state)
    print(f"\nReport: {output / 'report.html'}\nNext:   intentory review {quoted(output)}")
