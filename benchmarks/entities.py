"""Do a simulated shop log's clusters follow its intents, with and without a list of entities?"""

import argparse
import tempfile
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score

import intentory
from benchmarks.common import Remembered, print_table
from benchmarks.shop_log import shop_log


def rows(scratch, seed):
    log, products = shop_log(seed)
    proposed = scratch / "proposed.csv"
    for name, entities in (("None", None), ("Proposed", proposed), ("Products", products)):
        work = intentory.discover(
            log.select("query", "url", "count"),
            scratch / name,
            entities=entities,
            encoder=Remembered("small"),
        )
        if entities is None:
            intentory.export(work, "entities", proposed)
        both = work.queries.select("cluster", query="text").join(log, on="query")
        goods = both["product"].str.split(" ").list.last()
        agreement = (
            normalized_mutual_info_score(x, both["cluster"]) for x in (both["intent"], goods)
        )
        yield name, len(work.clusters), *(f"{nmi:.2f}" for nmi in agreement)


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--seed", type=int, default=0, help="of the simulated log")
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Entities", "Clusters", "NMI with intents", "NMI with kinds of product"]
        print_table(header, rows(Path(scratch), arguments.parse_args().seed))


if __name__ == "__main__":
    main()
