"""Run the whole loop on the sample, in the folder given as the argument."""

import csv
import os
import shlex
import subprocess
import sys
from pathlib import Path

SAMPLE = Path(os.path.relpath(Path(__file__).parent))
# In place of a person's review: the cluster that holds the query gets the name.
NAMES = {
    "book a repair": "book_repair",
    "bike service": "book_repair",
    "fix my bike": "book_repair",
    "frame size guide": "frame_size",
    "ebike battery not charging": "battery_trouble",
    "pay monthly": "pay_monthly",
    "discount code": "discount_code",
    "warranty claim": "warranty_claim",
}
TEXTS = [
    "my parcel still hasn't come",
    "could a mechanic look at my brakes on friday",
    "the battery is empty after half an hour",
    "who won the football last night",
]


def intentory(*arguments):
    words = list(map(str, arguments))
    print(f"\n$ intentory {shlex.join(words)}", flush=True)
    subprocess.run([sys.executable, "-m", "intentory", *words], check=True)


def main(folder):
    work, model = folder / "work", folder / "model"
    queries, decisions = folder / "queries.csv", folder / "decisions.csv"
    intentory("discover", SAMPLE / "log.csv", "--known", SAMPLE / "known.csv", "-o", work)
    intentory("export", work, "--format", "queries", "-o", queries)
    with queries.open(encoding="utf-8-sig") as rows:
        cluster_of = {row["text"].lower(): row["cluster"] for row in csv.DictReader(rows)}
    named = {cluster_of[query]: name for query, name in NAMES.items()}
    with decisions.open("w", newline="") as table:
        csv.writer(table).writerows([("cluster", "intent"), *named.items()])
    intentory("review", work, "--apply", decisions)
    intentory("train", work, "-o", model)
    intentory("predict", model, *(word for text in TEXTS for word in ("--text", text)))
    print(f"\nReport: {(work / 'report.html').resolve()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
