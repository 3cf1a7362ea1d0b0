"""How quickly the review page answers, on a synthetic workspace: 500 clusters, a million queries.

python -m benchmarks.review
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from datetime import date
from pathlib import Path
from statistics import median

import httpx
import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

from benchmarks.common import COMMAND, print_table, timed
from intentory.discovery.describe.summary import describe
from intentory.discovery.large.sampling import SAMPLE
from intentory.formats.options import ReadOptions
from intentory.storage import Store
from intentory.text.lexicon import Lexicon
from intentory.text.query_keys import query_ids
from intentory.traffic.ledger import Ledger
from intentory.traffic.reading import read
from intentory.workers import Workers
from intentory.workspace.counting import count
from intentory.workspace.journal import Journal
from intentory.workspace.schema import KNOWN, QUERIES
from intentory.workspace.snapshot import RunInfo, Settings, Snapshot, write_snapshot

CLUSTERS, SIZE, DIMENSIONS = 500, 1_000_000, 384
ROUNDS = 8
LARGEST, ORDINARY = 1, 60  # cluster n holds a share of the queries in proportion to 1/n


def synthetic_queries(random):
    """Five common words, two of the cluster's own, and one that makes the query distinct."""
    weights = 1 / np.arange(1, CLUSTERS + 1)
    cluster = 1 + random.choice(CLUSTERS, SIZE, p=weights / weights.sum())
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = pl.Series(["how", *map("".join, random.choice(letters, (30_000, 5)))])
    common = [words.gather((random.zipf(1.3, SIZE) - 1) % 10_000) for _ in range(5)]
    own = [words.gather(10_000 + 20 * cluster + random.integers(20, size=SIZE)) for _ in range(2)]
    text = pl.concat_str(*common, *own, pl.format("q{}", pl.int_range(SIZE)), separator=" ")
    counts = np.minimum(random.zipf(2, SIZE), 100_000)
    days = pl.date_range(date(2026, 1, 1), date(2026, 3, 31), eager=True)
    dates = days.sample(SIZE, with_replacement=True, seed=0)
    return pl.select(
        text=text, count=counts, date=dates, cluster=cluster, score=random.random(SIZE)
    )


def build(path):
    """Written as `discover` writes it, but with the clusters given, to take seconds."""
    random = np.random.default_rng(0)
    queries = synthetic_queries(random)
    given = queries.select(
        "cluster", "score", id=query_ids(queries["text"]), kind=pl.lit("request")
    )
    with Store(path, "workspace").new_version() as run:
        Journal(path).new_cluster_ids(CLUSTERS)
        ledger = Ledger(run).carried_to(run / "traffic")
        reading = read((ReadOptions(), ledger.folder), queries["text", "count", "date"])
        ledger.append(reading, runs=[0])
        ledger.save()
        table = count(run, ledger, Snapshot(None), given["id", "cluster"].clear(), Workers()).table
        for part in range(table.partitions):
            rows = table.scan(part).collect().update(given, on="id").with_columns(joined="arrived")
            table.write(part, rows.cast(QUERIES))
        sample = table.rows(given["id"].head(SAMPLE)).with_row_index("vector")
        clicks = sample.select("key", site=pl.format("site{}.example", "cluster"), clicks="count")
        about = RunInfo(Settings(encoder="small"), runs=[run.name], partitions=table.partitions)
        tables = {"sample": sample, "clusters": describe(sample, clicks, [])}
        write_snapshot(run, about, Lexicon(), known=KNOWN.to_frame(), **tables)
        vectors = random.normal(size=(CLUSTERS + 1, DIMENSIONS))[sample["cluster"]]
        vectors += random.normal(size=vectors.shape)
        np.save(run / "vectors.npy", vectors.astype(np.float16))


def exercise(client, measure):
    """One round of everything. `measure(label, call)` times the call and returns its result."""

    def get(label, path, **query):
        return measure(label, lambda: client.get(path, params=query)).raise_for_status().json()

    def decide(label, undoing, path, **body):
        answer = measure(label, lambda: client.post(path, json=body)).raise_for_status().json()
        last = {"action": answer["overview"]["history"][0]["id"]}
        measure(undoing, lambda: client.post("/api/undo", json=last)).raise_for_status()

    get("List the clusters", "/api/overview")
    for size, cluster in [("an ordinary cluster", ORDINARY), ("the largest cluster", LARGEST)]:
        shown = get(f"Show {size}", f"/api/clusters/{cluster}")
        keys = [query["key"] for query in dict(shown["columns"])["Borderline"]]
        other = "Undo, other"
        decide(f"Name {size}", other, "/api/name", cluster=cluster, intent="named")
        decide(f"Move 12 queries from {size}", other, "/api/move", queries=keys, to=7)
        decide(f"Merge {size}", f"Undo merging {size}", "/api/merge", cluster=cluster, into=7)
        decide(f"Split {size}", other, "/api/split", cluster=cluster)
    get("Search for the commonest word", "/api/search", text="how")
    get("Search by meaning", "/api/search", text="where is my order", by="meaning")


def open_page(address, times):
    """From the start of navigation until the first cluster's queries are in the page."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script("""new MutationObserver(() => {
            if (document.querySelector(".query")) window.ready ??= performance.now();
        }).observe(document, {childList: true, subtree: true})""")
        for _ in range(ROUNDS):
            page.goto(address)
            page.wait_for_selector(".query")
            ready = page.evaluate("() => window.ready")
            times["Load the whole page in Chromium"].append(ready / 1000)
        times["From a key to the next question"] = answer_questions(page)


def answer_questions(page):
    """Seconds from each key until the next question is drawn, at two answers a second."""
    page.get_by_role("button", name="Questions").click()
    page.wait_for_selector("#answers .option", timeout=120_000)
    page.evaluate("""() => {
        window.waits = [];
        addEventListener("keydown", () => (window.pressed = performance.now()), true);
        new MutationObserver(() => {
            if (!document.querySelector("#answers .option")) return;
            requestAnimationFrame(() => waits.push((performance.now() - pressed) / 1000));
        }).observe(document.querySelector("#answers"), {childList: true});
    }""")
    for _ in range(3 * ROUNDS):
        page.keyboard.press("Enter")
        page.wait_for_timeout(500)
        page.wait_for_selector("#answers .option")
    return page.evaluate("() => waits")


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    times = defaultdict(list)

    def measure(label, call):
        seconds, result = timed(call)
        times[label].append(seconds)
        return result

    with tempfile.TemporaryDirectory() as scratch:
        build(path := Path(scratch) / "work")
        command = [*COMMAND, "review", path, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = measure("Start the server", server.stdout.readline).split()[-1]
                time.sleep(5)  # a person opens a browser
                with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                    for _ in range(ROUNDS):
                        exercise(client, measure)
                open_page(address, times)
            finally:
                server.terminate()
    rows = [
        (name, f"{1000 * median(t):,.0f}", f"{1000 * max(t):,.0f}") for name, t in times.items()
    ]
    print_table(["Request", "Median ms", "Slowest ms"], rows)


if __name__ == "__main__":
    main()
