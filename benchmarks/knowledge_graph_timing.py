"""How long the default path, `bootstrap` and `boost` take."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array

import intentory
from benchmarks.common import COMMAND, measured, parser, print_table, read, timed
from benchmarks.knowledge_graph import simulated_review
from intentory.classifier.learners.boost import Boost
from intentory.formats.writing import write_table


def rows(data, scratch):
    def seconds(*arguments):
        return measured(*COMMAND, *arguments)[0]

    graph, passages, log = (data / f"movies/{name}.tsv" for name in ("graph", "passages", "clicks"))
    known, work, decisions = scratch / "known.tsv", scratch / "work", scratch / "decisions.tsv"
    steps = {
        "bootstrap": seconds("bootstrap", graph, passages, "--log", log, "-o", known),
        "discover": seconds("discover", log, "--known", known, "--entities", graph, "-o", work),
    }
    labels = read(data, "movies", "log_labels")
    write_table(simulated_review(intentory.Workspace(work), labels), decisions)
    steps["review --apply"] = seconds("review", work, "--apply", decisions)
    steps["train"] = seconds("train", work, "-o", scratch / "model")
    yield from ((f"`{verb}`", taken) for verb, taken in steps.items())
    yield "The whole default path", sum(steps.values())

    # A tenth of the films with their passages, and all of them: real names at both sizes.
    triples, texts = read(data, "movies", "graph"), read(data, "movies", "passages")
    films = triples["subject"].unique().sort()
    for name, kept in (("a tenth", films.gather_every(10).implode()), ("all", films.implode())):
        part = triples.filter(pl.col("subject").is_in(kept))
        about = texts.filter(pl.col("title").is_in(kept))
        taken, _ = timed(lambda part=part, about=about: intentory.bootstrap(part, about))
        yield f"`bootstrap()`, {name}: {len(part):,} triples, {len(about):,} passages", taken
    banking = data / "banking77/train.tsv"
    taken = seconds("train", banking, "--method", "boost", "-o", scratch / "boost")
    yield "`train --method boost` on banking77, 1,000 rounds", taken


def main():
    data = parser(__doc__).parse_args().data
    Boost.of(csr_array(np.eye(2)), np.eye(2, dtype=bool), 1)  # compiled before any clock starts
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Step", "Seconds"], ((n, f"{s:.1f}") for n, s in rows(data, Path(scratch))))


if __name__ == "__main__":
    main()
