"""How often the markup that exports add is right: python -m benchmarks.export_markup --data DIR"""

import argparse
from pathlib import Path

from intentory import ReadOptions
from intentory.entities.marking import sure_spans
from intentory.formats.entity_lists import EntityLists
from intentory.formats.examples import read_examples
from intentory.formats.markup import spans_of
from intentory.reports.exports.marking import checked_spans


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / "snips_entities"
    train, test = (
        read_examples(folder / f"{part}.tsv", ReadOptions(), entities=True)
        for part in ("train", "test")
    )
    truth = {
        (row, *s[:3]) for row, cell in enumerate(test["entities"].to_list()) for s in spans_of(cell)
    }
    for size in (10, 50, 300):
        known = train.group_by("label", maintain_order=True).head(size)
        for mark in (sure_spans, checked_spans):
            spans = mark(known, EntityLists(), test["text"].to_list(), test["label"].to_list())
            found = {(row, *span[:3]) for row, each in enumerate(spans) for span in each}
            right = len(found & truth)
            scores = f"precision {right / len(found):.1%}, recall {right / len(truth):.1%}"
            print(f"{size} an intent, {mark.__name__}: {scores}")


if __name__ == "__main__":
    main()
