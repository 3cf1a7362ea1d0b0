"""intentory tags build, intentory tags show"""

from pathlib import Path

import typer

import intentory
from intentory.cli.arguments import argument, option, output_option
from intentory.cli.reading import reads_files
from intentory.cli.terminal import narrated, plain
from intentory.formats.options import ReadOptions

tags = typer.Typer(
    help="Build a repository of semantic tags, or look a word up in one.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@tags.command()
@reads_files
def build(
    sources: list[Path] | None = argument(
        "[SOURCE...]",
        "Word lists, HowNet files, tables of word and tags, graphs, or folders.",
        None,
    ),
    *,
    output: Path = output_option("TAGS", "The file to write."),
    mirror: str | None = option("URL", "Download from this folder, in place of GitHub."),
    options: ReadOptions,
) -> None:
    """Merge tag sources into one file. With no source, download THUOCL and HowNet's sememes."""
    with narrated():
        built = intentory.build_tags(sources or None, output, mirror=mirror, options=options)
    print(f"Saved the tags of {len(built):,} words in {output}.")


@tags.command()
def show(
    repository: Path = argument("TAGS", "From `tags build`."),
    word: str = argument("WORD", "A word, or a whole query."),
) -> None:
    """Show a word's tags. For a text that is not a word, show those of its words."""
    from intentory.text.lookup.tags import Tags
    from intentory.text.normalize import normalize
    from intentory.text.tokens import words

    loaded, text = Tags.load(repository), normalize(word)
    if not loaded.of(text):
        print(plain(f"{word} is not in the repository."))
    for each in [text] if loaded.of(text) else dict.fromkeys(words(text)):
        if found := loaded.of(each):
            print(f"{plain(each)}\t{plain('|'.join(found))}")
