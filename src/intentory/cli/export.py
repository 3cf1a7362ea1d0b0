"""intentory export"""

import sys
from pathlib import Path

import intentory
from intentory.cli import arguments
from intentory.cli.arguments import flag, option, output_option
from intentory.cli.terminal import narrated

_FORMATS = (
    "A table (queries, clusters, intents, trends, entities, examples, questions), written as "
    "FILE's extension says; a bot's training data (rasa, dialogflow, dialogflow-cx, lex, "
    "fasttext); or rdf."
)


def export(
    work: Path = arguments.WORK,
    *,
    format: str = option("FORMAT", _FORMATS, ..., "--format"),
    output: str = output_option("FILE", "`-` is standard output."),
    force: bool = flag("--force", "Replace FILE if it exists."),
    everything: bool = flag("--all", "For a bot: the known examples too, not only additions."),
    skip_unfit: bool = flag("--skip-unfit", "For a bot: leave out rows that it cannot hold."),
    language: str | None = option("CODE", "For Dialogflow and Lex. Left out: the bot's own."),
    period: str = option("week|month", "The step of trends.", "week"),
    count: int | None = option("N", "How many questions to ask. Left out: 20."),
) -> None:
    """Write a workspace as a table, or as training data for a bot."""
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
