"""Does a model made from a graph alone find the films and people that the graph lacks?"""

import zlib

import polars as pl

import intentory
from benchmarks.common import parser, print_table, read
from intentory.formats.options import ReadOptions
from intentory.knowledge.common_words import substance
from intentory.knowledge.entities import build_gazetteer
from intentory.text.lookup.names import name_key

KINDS = {"director": "people", "actor": "people", "writer": "people", "movie": "films"}
PEOPLE = ["directed_by", "starred_actors", "written_by"]


def held_out(graph):
    """The keys of a fifth of the films' and people's names."""
    names = {*graph["subject"], *graph.filter(pl.col("relation").is_in(PEOPLE))["object"]}
    return {key for key in map(name_key, names) if zlib.crc32(key.encode()) % 5 == 0}


def mentions(entities):
    """The row, start, end and kind of each film or person, with its key."""
    return {
        (row, entity.start, entity.end, KINDS[entity.type]): name_key(entity.value)
        for row, each in enumerate(entities)
        for entity in each
        if entity.type in KINDS
    }


def rows(given):
    graph, log = read(given.data, "movies", "graph"), read(given.data, "movies", "clicks")
    texts, held = read(given.data, "movies", given.split)["text"].to_list(), held_out(graph)
    whole = build_gazetteer(graph, log["query"].unique().sort().to_list(), ReadOptions())
    truth = mentions(map(whole.find, texts))
    names = pl.col("subject", "object").map_elements(lambda n: name_key(n) in held, pl.Boolean)
    graph = graph.filter(~pl.any_horizontal(names))
    examples = intentory.bootstrap(graph, given.data / "movies/passages.tsv", log=log).examples
    for label, source, entities in [
        ("Passages", examples.filter(found_in="passages"), None),
        ("Passages and log", examples, None),
        ("Passages, log and `--entities`", examples, graph),
    ]:
        model = intentory.train(source, entities=entities)
        found = mentions(each.entities for each in model.predict(texts))
        cells = []
        for kind in ("people", "films"):
            # A title of one word is too often an ordinary word to count as the truth.
            wanted = [
                span
                for span, key in truth.items()
                if span[3] == kind and key in held and substance(key) > 1
            ]
            answered = [span for span in found if span[3] == kind]
            cells.append(f"{sum(span in found for span in wanted)} of {len(wanted)}")
            cells.append(f"{sum(span in truth for span in answered) / max(len(answered), 1):.0%}")
        yield label, *cells


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="test")
    header = ["Trained from", "Held-out people", "In the graph", "Held-out films", "In the graph"]
    print_table(header, rows(arguments.parse_args()))


if __name__ == "__main__":
    main()
