"""intentory bootstrap"""

from pathlib import Path
from typing import Annotated

import typer

from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, print_table
from intentory.formats.options import ReadOptions


@reads_files
def bootstrap(
    graph: Annotated[
        Path,
        typer.Argument(
            metavar="GRAPH", help="A table of subject, relation and object, or .ttl, .nt or .rdf."
        ),
    ],
    passages: Annotated[
        Path,
        typer.Argument(
            metavar="PASSAGES", help="Text about its entities: title and text, or one a line."
        ),
    ],
    *,
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="EXAMPLES", help="The table to write.")
    ],
    log: Annotated[
        list[Path] | None,
        typer.Option("--log", metavar="LOG", help="Also mine this log's queries. Repeatable."),
    ] = None,
    options: ReadOptions,
) -> None:
    """Mine examples of a knowledge graph's relations from text and a log."""
    import intentory
    from intentory.formats.writing import check_table_name, write_table
    from intentory.storage import keeping_copy, refuse_overwrite

    refuse_overwrite(output, [graph, passages, *(log or [])])
    check_table_name(output)
    with narrated():
        found = intentory.bootstrap(graph, passages, log=log or None, options=options)
        with keeping_copy(Path(output)):
            write_table(found.examples, output)
    if output != "-":
        print_table(found.evidence.columns, found.evidence.rows())
        print(f"\nWrote {len(found.examples):,} examples to {output}.")
