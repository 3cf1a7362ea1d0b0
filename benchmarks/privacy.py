"""How much redaction finds, how much it hides needlessly, and what that costs a classifier."""

import re

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, encoder_for, parser, print_table, read
from intentory.text.redaction import Corpus, private_spans, redact_all

MARKED = re.compile(r"\[([^]]*)\]\((\w+)\)")


def cost(data):
    """Trained on the examples as an export has them, and tested on texts as they were typed."""
    yield "Data", "Examples changed, %", "`fast`", "Masked", "`hybrid`", "Masked"
    for name in "banking77", "snips", "smp2017":
        train, test = read(data, name, "train"), read(data, name, "test")
        texts = redact_all(train["text"], Corpus.of(train["text"], train["label"]))
        masked, scores = train.with_columns(text=pl.Series(texts)), []
        for options in {"method": "fast"}, {"encoder": Remembered(encoder_for(name))}:
            for examples in train, masked:
                found = intentory.train(examples, **options).predict(test["text"].to_list())
                scores.append(
                    (pl.Series([each.best_guess for each in found]) == test["label"]).mean()
                )
        changed = (masked["text"] != train["text"]).mean()
        yield name, *(f"{100 * share:.1f}" for share in (changed, *scores))


def needless(data):
    """On sets with next to nothing private, so nearly all that is hidden is hidden needlessly."""
    yield "Data", "Texts", "Texts changed, %", "Characters hidden, %"
    sets = ("banking77", "test"), ("clinc150", "test"), ("hint3_sofmattress", "test")
    for name, split in *sets, ("stackoverflow", "test"), ("kuake_qic", "train"):
        texts = read(data, name, split)["text"].to_list()
        corpus = Corpus.of(texts)
        hidden = [sum(b - a for a, b, _ in private_spans(text, corpus=corpus)) for text in texts]
        shares = np.mean(np.array(hidden) > 0), sum(hidden) / sum(map(len, texts))
        yield name, f"{len(texts):,}", *(f"{100 * share:.1f}" for share in shares)


def names(data):
    """People's names inside requests, by the sets' own markup. Some artists are bands."""
    yield "Data", "Names", "Wholly hidden, %", "Wholly shown, %"
    sets = (
        ("snips_entities", "artist", None),
        ("smp2019_entities", "name", ["telephone", "message"]),
    )
    for name, kind, intents in sets:
        rows = read(data, name, "test")
        corpus, shares = Corpus.of(MARKED.sub(r"\1", text) for text in rows["text"]), []
        for marked, label in rows.iter_rows():
            spans = private_spans(MARKED.sub(r"\1", marked), corpus=corpus)
            for entity in MARKED.finditer(marked):
                if entity[2] == kind and label in (intents or [label]):
                    start = len(MARKED.sub(r"\1", marked[: entity.start()]))
                    letters = [start + at for at, c in enumerate(entity[1]) if c.isalnum()]
                    shares.append(np.mean([any(a <= x < b for a, b, _ in spans) for x in letters]))
        yield name, len(shares), *(f"{100 * np.mean(np.array(shares) == x):.1f}" for x in (1, 0))


TABLES = {table.__name__: table for table in (names, needless, cost)}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    given = arguments.parse_args()
    for name in given.tables:
        header, *rows = TABLES[name](given.data)
        print_table(header, rows)
