"""How many planted label errors cross-validation finds, and how much else it lists."""

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, parser, print_table, read

PER_INTENT, PLANTED = 30, 0.05


def row(data, name, method):
    examples = read(data, name, "train").sample(fraction=1, shuffle=True, seed=0)
    examples = examples.filter(pl.int_range(pl.len()).over("label") < PER_INTENT).unique(
        "text", keep="first", maintain_order=True
    )
    random, labels = np.random.default_rng(0), examples["label"].to_list()
    planted = random.choice(len(labels), round(PLANTED * len(labels)), replace=False)
    names = sorted({name for label in labels for name in label.split("|")} - {"none"})
    for place in planted:
        own = labels[place].split("|")
        own[random.integers(len(own))] = random.choice([name for name in names if name not in own])
        labels[place] = "|".join(own)
    noisy = examples.with_columns(label=pl.Series(labels))
    encoder = {"encoder": Remembered("small")} if method == "hybrid" else {}
    listed = intentory.evaluate(noisy, method=method, **encoder).label_errors["text"]
    found = len(set(listed) & set(examples["text"][planted]))
    shares = f"{found / len(planted):.0%}", f"{found / max(len(listed), 1):.0%}"
    return name, f"`{method}`", f"{len(labels):,}", len(planted), len(listed), *shares


def main():
    data = parser(__doc__).parse_args().data
    print_table(
        ["Data", "Method", "Rows", "Planted", "Listed", "Of planted, listed", "Of listed, planted"],
        (
            row(data, name, method)
            for name in ("banking77", "clinc150", "nlupp_banking")
            for method in ("hybrid", "fast")
        ),
    )


if __name__ == "__main__":
    main()
