"""intentory bootstrap"""

from pathlib import Path

import intentory
from intentory.cli.arguments import argument, option, output_option
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, print_table
from intentory.formats.options import ReadOptions


@reads_files
def bootstrap(
    graph: Path = argument("GRAPH", "A table of subject, relation, object; or .ttl, .nt or .rdf."),
    passages: Path = argument("PASSAGES", "Text on its entities: title and text, or one a line."),
    *,
    output: str = output_option("EXAMPLES", "The table to write."),
    log: list[Path] | None = option("LOG", "Also mine this log. Repeatable.", None, "--log"),
    options: ReadOptions,
) -> None:
    """Mine examples of a knowledge graph's relations from text and a log."""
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
