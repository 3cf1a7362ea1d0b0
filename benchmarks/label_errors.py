"""How many planted label errors `evaluate` finds, and how much else it lists."""

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, parser, print_table, read

PER_INTENT, PLANTED = 30, 0.05


def planted_in(examples):
    """The rows with some wrong labels, and the texts of those."""
    examples = examples.unique("text", keep="first", maintain_order=True)
    random, labels = np.random.default_rng(0), examples["label"].to_list()
    planted = random.choice(len(labels), round(PLANTED * len(labels)), replace=False)
    names = sorted({name for label in labels for name in label.split("|")} - {"none"})
    for place in planted:
        own = labels[place].split("|")
        own[random.integers(len(own))] = random.choice([name for name in names if name not in own])
        labels[place] = "|".join(own)
    return examples.with_columns(label=pl.Series(labels)), set(examples["text"][planted])


def first(examples, count):
    rows = examples.sample(fraction=1, shuffle=True, seed=0)
    return rows.filter(pl.int_range(pl.len()).over("label") < count)


def found(result, planted):
    listed = result.label_errors["text"]
    hits = len(set(listed) & planted)
    return len(listed), f"{hits / max(len(listed), 1):.0%}", f"{hits / len(planted):.0%}"


def settings(data):
    for name in ("banking77", "clinc150", "nlupp_banking"):
        for method, encoder in (("hybrid", Remembered("small")), ("fast", None)):
            yield name, read(data, name, "train"), {"method": method, "encoder": encoder}


def crossed(name, train, options):
    noisy, planted = planted_in(first(train, PER_INTENT))
    result = intentory.evaluate(noisy, **options)
    return name, f"`{options['method']}`", len(noisy), *found(result, planted)


def tested(data, name, train, options):
    model, test = intentory.train(first(train, 10), **options), read(data, name, "test")
    test = first(test, PER_INTENT // 2)
    (noisy, planted), clean = planted_in(test), intentory.evaluate(model, test)
    blamed = f"{len(clean.label_errors)} of {len(clean.wrong)}"
    result = intentory.evaluate(model, noisy)
    return name, f"`{options['method']}`", len(noisy), *found(result, planted), blamed


def main():
    data = parser(__doc__).parse_args().data
    header = ["Data", "Method", "Rows", "Listed", "Precision", "Recall"]
    blamed = "Mistakes listed with none planted"
    print_table([*header, blamed], (tested(data, *each) for each in settings(data)))
    print_table(header, (crossed(*each) for each in settings(data)))


if __name__ == "__main__":
    main()
