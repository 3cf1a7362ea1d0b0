"""Exact-span F1 of learned entities, beside a CRF with Rasa's default features."""

import polars as pl

import intentory
from benchmarks.common import parser, peer, print_table, read, timed
from intentory.formats.markup import parse

# The data set, the examples of each intent, the method and the target.
CASES = {
    "snips": ("snips_entities", None, "hybrid", 95),
    "snips-50": ("snips_entities", 50, "hybrid", 80),
    "snips-fast": ("snips_entities", None, "fast", 92),
    "smp2019": ("smp2019_entities", None, "hybrid", 82),
    "smp2019-fast": ("smp2019_entities", None, "fast", None),
}


def f1(found, parsed):
    """`found` has each text's spans of start, end and type."""
    wanted = {(row, *span[:3]) for row, (_, spans) in enumerate(parsed) for span in spans}
    given = {(row, *span) for row, spans in enumerate(found) for span in spans}
    return f"{200 * len(wanted & given) / (len(wanted) + len(given)):.1f}"


def crf(given, train, parsed):
    examples = [(text, [span[:3] for span in spans]) for text, spans in map(parse, train["text"])]
    found = peer(given.peers, "rasa_crf", train=examples, test=[text for text, _ in parsed])
    return f1(found, parsed)


def accuracy(given):
    for case in given.only or CASES:
        name, shots, method, target = CASES[case]
        train, test = read(given.data, name, "train"), read(given.data, name, given.split)
        if shots:
            train = train.sample(fraction=1, shuffle=True, seed=given.seed)
            train = train.group_by("label", maintain_order=True).head(shots)
        parsed = list(map(parse, test["text"]))
        model = intentory.train(train, method=method, seed=given.seed)
        found = model.predict([text for text, _ in parsed])
        spans = [[(e.start, e.end, e.type) for e in each.entities] for each in found]
        right = (pl.Series([each.best_guess for each in found]) == test["label"]).mean()
        beside = crf(given, train, parsed) if given.crf and method == "hybrid" else ""
        yield (
            name,
            len(train),
            f"`{method}`",
            target or "",
            f1(spans, parsed),
            beside,
            f"{right:.1%}",
        )


def speed(given):
    marked = read(given.data, "snips_entities", "train")
    plain = marked.with_columns(text=pl.Series([parse(text)[0] for text in marked["text"]]))
    texts = [parse(text)[0] for text in read(given.data, "snips_entities", "dev", "test")["text"]]
    intentory.train(marked.head(100))  # to compile and load
    seconds = []
    for examples in (plain, marked):
        training, model = timed(lambda examples=examples: intentory.train(examples))
        predicting = min(timed(lambda model=model: model.predict(texts))[0] for _ in range(3))
        seconds.append((training, predicting))
    for what, without, with_markup in zip(["Training", "Predicting"], *seconds, strict=True):
        yield what, f"{without:.2f}", f"{with_markup:.2f}", f"{with_markup / without:.2f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", action="append", choices=CASES, help="just this row")
    arguments.add_argument("--crf", action="store_true", help="run the peer too, for minutes")
    arguments.add_argument("--speed", action="store_true", help="time it with and without markup")
    arguments.add_argument("--split", default="test")
    arguments.add_argument("--seed", type=int, default=0)
    given = arguments.parse_args()
    if given.speed:
        print_table(["Seconds", "Without markup", "With markup", "Ratio"], speed(given))
    else:
        header = ["Data", "Examples", "Method", "Target", "Span F1", "CRF", "Intents right"]
        print_table(header, accuracy(given))


if __name__ == "__main__":
    main()
