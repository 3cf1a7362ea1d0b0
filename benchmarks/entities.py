"""Do a simulated shop log's clusters follow its intents, with and without a list of entities?"""

import argparse
import tempfile
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score

import intentory
from benchmarks.common import Remembered, print_table
from benchmarks.shop_log import shop_log


def rows(scratch, seed, models):
    log, products = shop_log(seed, models=models)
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
        both = work.queries.select("cluster", "topic", query="text").join(log, on="query")
        goods = both["product"].str.split(" ").list.last()
        pairs = (both["intent"], both["cluster"]), (goods, both["topic"].fill_null(""))
        agreement = (normalized_mutual_info_score(*pair) for pair in pairs)
        yield name, len(work.clusters), *(f"{nmi:.2f}" for nmi in agreement)


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--seed", type=int, default=0, help="of the simulated log")
    arguments.add_argument("--no-models", action="store_true", help="a product is brand and goods")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Entities", "Clusters", "NMI of clusters with intents", "Of topics with goods"]
        print_table(header, rows(Path(scratch), given.seed, not given.no_models))


if __name__ == "__main__":
    main()
