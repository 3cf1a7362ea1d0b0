"""How quickly the review page answers every request, on a synthetic workspace of 500 clusters.

python -m benchmarks.review [--queries 1000000]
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
from intentory import Workspace
from intentory.discovery.describe.summary import describe
from intentory.discovery.large.sampling import SAMPLE
from intentory.formats.options import ReadOptions
from intentory.review.proposals import Findings, propose
from intentory.storage import Store
from intentory.text.lexicon import Lexicon
from intentory.text.query_keys import query_ids
from intentory.text.redaction import Corpus
from intentory.traffic.ledger import Ledger
from intentory.traffic.reading import read
from intentory.workers import Workers
from intentory.workspace.counting import count
from intentory.workspace.journal import Journal
from intentory.workspace.schema import QUERIES
from intentory.workspace.snapshot import RunInfo, Settings, Snapshot, write_snapshot

CLUSTERS, DIMENSIONS = 500, 384
ROUNDS = 5
LARGEST, ORDINARY, GROWING = 1, 60, 3  # cluster n holds a share of the queries in proportion to 1/n
KNOWN, NAMED, PROPOSED = range(10, 60), range(61, 81), range(81, 121)  # clusters, each an intent
ANSWERS, LLM_ANSWERS = 400, 800


def synthetic_queries(size, random):
    """Five common words, two of the cluster's own, and one that makes the query distinct."""
    weights = 1 / np.arange(1, CLUSTERS + 1)
    cluster = 1 + random.choice(CLUSTERS, size, p=weights / weights.sum())
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = pl.Series(["how", *map("".join, random.choice(letters, (30_000, 5)))])
    common = [words.gather((random.zipf(1.3, size) - 1) % 10_000) for _ in range(5)]
    own = [words.gather(10_000 + 20 * cluster + random.integers(20, size=size)) for _ in range(2)]
    days = pl.date_range(date(2026, 1, 1), date(2026, 3, 31), eager=True)
    return pl.select(
        text=pl.concat_str(*common, *own, pl.format("q{}", pl.int_range(size)), separator=" "),
        count=np.minimum(random.zipf(2, size), 20),
        date=days.gather(random.integers(np.where(cluster == GROWING, 70, 0), len(days))),
        conversation_id=pl.int_range(size) // 3,
        escalated=random.random(size) < 0.2,
        cluster=cluster,
        score=random.random(size),
    )


def build(path, size):
    """Written as `discover` writes it, but with the clusters given, to take seconds."""
    random = np.random.default_rng(0)
    queries = synthetic_queries(size, random)
    guess = pl.format("intent_{}", (pl.col("cluster") - KNOWN.start) % len(KNOWN) + KNOWN.start)
    is_known = pl.col("cluster").is_in(KNOWN)
    given = queries.select(
        "cluster",
        "score",
        id=query_ids(queries["text"]),
        kind=pl.lit("request"),
        topic=pl.format("subject {}", pl.int_range(size) % 30),
        covered_by=pl.when(is_known, pl.col("score") > 0.1).then(guess),
        guess=guess,
        guess_confidence=pl.when(is_known).then("score").otherwise(pl.col("score") / 2.5),
    )
    known = queries.filter(is_known).group_by("cluster", maintain_order=True).head(20)
    known = known.select("text", label=guess, source=pl.lit("known.csv"), form=pl.lit("example"))
    with Store(path, "workspace").new_version() as run:
        Journal(path).new_cluster_ids(CLUSTERS)
        ledger = Ledger(run).carried_to(run / "traffic")
        options = ReadOptions(failed={"escalated": "true"})
        ledger.append(read((options, ledger.folder), queries.drop("cluster", "score")), runs=[0])
        ledger.save()
        table = count(run, ledger, Snapshot(None), given["id", "cluster"].clear(), Workers()).table
        for part in range(table.partitions):
            rows = table.scan(part).collect().update(given, on="id").with_columns(joined="arrived")
            table.write(part, rows.cast(QUERIES))
        sample = table.rows(given["id"].head(SAMPLE)).with_row_index("vector")
        clicks = sample.select("key", site=pl.format("site{}.example", "cluster"), clicks="count")
        about = RunInfo(Settings(encoder="small"), runs=[run.name], partitions=table.partitions)
        tables = {"sample": sample, "clusters": describe(sample, clicks, []), "known": known}
        write_snapshot(run, about, Lexicon(corpus=Corpus.of(sample["text"])), **tables)
        vectors = random.normal(size=(CLUSTERS + 1, DIMENSIONS))[sample["cluster"]]
        vectors += random.normal(size=vectors.shape)
        np.save(run / "vectors.npy", vectors.astype(np.float16))


def review_in_part(path):
    """Named clusters, answers and an LLM's proposals, since most requests slow down with them."""
    work = Workspace(path, report=False)
    work.decide({cluster: f"intent_{cluster}" for cluster in NAMED})
    queries = work.state.sample.with_columns(truth=pl.format("intent_{}", "cluster"))
    answered = queries.filter(pl.col("cluster").is_between(KNOWN.start, NAMED.stop - 1))
    work.answer(dict(answered["text", "truth"].head(ANSWERS).rows()))
    labelled = queries.filter(pl.col("cluster").is_in(PROPOSED))["id", "truth"].head(LLM_ANSWERS)
    work.do(lambda state: propose(state, Findings("simulated", dict(labelled.rows()), {}, {})))


class Page:
    """Makes the page's requests. `measure(label, call)` times the call and returns its result."""

    def __init__(self, client, measure):
        self.client, self.measure = client, measure

    def get(self, label, path, **query):
        return self.measure(label, lambda: self.client.get(path, params=query)).raise_for_status()

    def post(self, label, path, **body):
        return self.measure(label, lambda: self.client.post(path, json=body)).raise_for_status()

    def decide_and_undo(self, label, path, **body):
        self.post("Undo", "/api/undo", action=self.post(label, path, **body).json()["action"])

    def answer(self, text):
        """Nothing worked out before a decision holds after it, so views are timed after one."""
        self.post("Answer a question", "/api/answer", text=text, intent=f"intent_{KNOWN[0]}")

    def run(self, label, path, **body):
        status = self.post(f"Start {label}", path, **body).json()
        while status["running"]:
            time.sleep(0.25)
            status = self.client.get(path).json()
        assert "error" not in status, status


def clusters(page):
    for _ in range(ROUNDS):
        page.get("List the clusters", "/api/overview")
        for size, cluster in [("an ordinary cluster", ORDINARY), ("the largest cluster", LARGEST)]:
            page.get("Show a cluster", f"/api/clusters/{cluster}")
            shown = page.get("List 2,000 of its queries", f"/api/clusters/{cluster}", listed=2_000)
            keys = [query["key"] for query in shown.json()["columns"][0][1][:12]]
            page.decide_and_undo(f"Name {size}", "/api/name", cluster=cluster, intent="named")
            page.decide_and_undo(f"Merge {size}", "/api/merge", cluster=cluster, into=7)
            page.decide_and_undo(f"Split {size}", "/api/split", cluster=cluster)
            page.decide_and_undo("Move 12 queries", "/api/move", queries=keys, to=7)
        page.decide_and_undo("Correct a kind", "/api/kind", cluster=1, queries=[], kind="junk")
        page.decide_and_undo("Leave out of coverage", "/api/coverage", subjects=[1], out=True)
        page.get("Search for the commonest word", "/api/search", text="how")
        page.get("Search by meaning", "/api/search", text="where is my order", by="meaning")
        found = page.get("Findings and alerts", "/api/findings").json()
        assert found["alerts"]
        need = found["unhandled"][0]["need"]
        page.get("The queries of a finding", "/api/finding", need=need, listed=100, failed=True)


def questions(page):
    for _ in range(ROUNDS):
        first, second, *_ = page.post("Questions", "/api/questions", pending=[]).json()["questions"]
        page.post("A query's conversations", "/api/conversations", text=first["text"])
        page.answer(first["text"])
        page.post("The nearest answers", "/api/nearest", text=second["text"])
        page.get("The estimate", "/api/estimate")
        page.answer(second["text"])


def intents(page):
    intent, other = (f"intent_{cluster}" for cluster in KNOWN[:2])
    for _ in range(ROUNDS):
        page.decide_and_undo("Rename an intent", "/api/intents/rename", intent=intent, to="new")
        page.decide_and_undo("Describe it", "/api/intents/describe", intent=intent, description="x")
        page.decide_and_undo("Merge it", "/api/intents/merge", intent=intent, into=other)
        page.decide_and_undo("Delete it", "/api/intents/delete", intent=intent)
        page.decide_and_undo("Accept all proposals", "/api/intents/accept", names=[])
        page.get("List the intents and proposals", "/api/intents")
        examples = page.get("An intent's examples", "/api/intent", name=intent).json()["examples"]
        page.decide_and_undo("Remove an example", "/api/examples/remove", text=examples[0]["text"])


def model(page):
    page.run("training", "/api/training", method="fast")
    page.run("comparing", "/api/comparison")
    for _ in range(ROUNDS):
        asked = page.post("Changed answers to judge", "/api/comparison/questions", pending=[])
        page.answer(text := asked.json()["questions"][0]["text"])
        page.get("The verdict so far", "/api/comparison")
        page.get("Whether the model is current", "/api/training")
        page.post("Try a sentence", "/api/predict", text=text)
    page.get("Open the report", "/report.html")
    page.get("Open the comparison's report", "/comparison.html")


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
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--queries", type=int, default=100_000, help="distinct ones")
    size = arguments.parse_args().queries
    times = defaultdict(list)

    def measure(label, call):
        seconds, result = timed(call)
        times[label].append(seconds)
        return result

    with tempfile.TemporaryDirectory() as scratch:
        build(path := Path(scratch) / "work", size)
        review_in_part(path)
        command = [*COMMAND, "review", path, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = measure("Start the server", server.stdout.readline).split()[-1]
                time.sleep(10)  # a person opens a browser, and reads the first cluster
                with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                    for exercise in (clusters, questions, intents, model):
                        exercise(Page(client, measure))
                open_page(address, times)
            finally:
                server.terminate()
    rows = [
        (name, f"{1000 * median(t):,.0f}", f"{1000 * max(t):,.0f}") for name, t in times.items()
    ]
    print_table(["Request", "Median ms", "Slowest ms"], rows)


if __name__ == "__main__":
    main()
