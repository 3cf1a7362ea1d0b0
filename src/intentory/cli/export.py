"""intentory export"""

import sys
from typing import Annotated

import typer

from intentory.cli.arguments import Work
from intentory.cli.terminal import narrated

_FORMATS = (
    "A table (queries, clusters, trends, entities, examples, questions), written as FILE's "
    "extension says; a bot's training data (rasa, dialogflow, dialogflow-cx, lex, fasttext); "
    "or rdf."
)


def export(
    work: Work,
    *,
    format: Annotated[str, typer.Option("--format", metavar="FORMAT", help=_FORMATS)],
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE", help="`-` is standard output.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="For a bot: the known examples too, not only additions.")
    ] = False,
    skip_unfit: Annotated[
        bool, typer.Option("--skip-unfit", help="For a bot: leave out rows that it cannot hold.")
    ] = False,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="For Dialogflow and Lex. Left out: the bot's own."),
    ] = None,
    period: Annotated[str, typer.Option(metavar="week|month", help="The step of trends.")] = "week",
    count: Annotated[
        int | None, typer.Option(metavar="N", help="How many questions to ask. Left out: 20.")
    ] = None,
) -> None:
    """Write a workspace as a table, or as training data for a bot."""
    import intentory

    with narrated():
        domain = intentory.export(
            work,
            format,
            output,
            force=force,
            everything=everything,
            skip_unfit=skip_unfit,
            language=language,
            period=period,
            count=count,
        )
    if domain:
        print(f"# Add to domain.yml:\n{domain}", file=sys.stderr if output == "-" else sys.stdout)
