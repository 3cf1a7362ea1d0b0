"""intentory discover"""

from pathlib import Path

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import argument, flag, option, output_option
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, quoted
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions


@reads_files
def discover(
    logs: list[Path] | None = argument(
        "LOG...", "Files, folders or -. Leave out to regroup a workspace.", None
    ),
    *,
    output: Path = output_option("WORK", "The workspace, new or old."),
    known: list[Path] | None = option("EXAMPLES", "Examples of the intents that you handle."),
    drop_known: Path | None = option("EXAMPLES", "Forget this file's known examples."),
    entities: Path | None = arguments.ENTITIES,
    tags: Path | None = arguments.TAGS,
    clusters: int | None = option("N", "The total, known intents included."),
    finer: bool = flag("--finer", "Regroup the new clusters into more."),
    coarser: bool = flag("--coarser", "Regroup them into fewer."),
    regroup: bool = flag("--regroup", "Form all undecided clusters afresh."),
    by: str | None = option(
        "intent|topic",
        "Cluster by what is wanted, or by what it is about. The log decides at first.",
    ),
    method: str | None = option("joint|cim", "joint at first; cim needs no download."),
    encoder: str | None = arguments.ENCODER,
    source: str | None = option(
        "NAME", "Where the logs come from. Other names add up; a source's own overlap is replaced."
    ),
    replace: bool = flag("--replace", "Where logs overlap, let these replace the earlier ones."),
    seed: int | None = option("N", "For the random choices.", min=0),
    sample: int | None = option("N", "Fit on at most N distinct queries (25,000)."),
    scheduler: str | None = arguments.SCHEDULER,
    as_json: bool = arguments.JSON,
    options: ReadOptions,
) -> None:
    """Find the intents in query logs, or add logs to a workspace."""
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
