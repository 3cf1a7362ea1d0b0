"""What the benchmarks share: arguments, data, remembered vectors, peers and tables."""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

from intentory.encoder import open_encoder
from intentory.machine import cache_folder

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "intentory"]


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    arguments.add_argument(
        "--peers",
        default=os.environ.get("INTENTORY_PEERS", ROOT / ".peers/bin/python"),
        help="the Python of the environment made from benchmarks/peers/requirements.txt",
    )
    return arguments


def read(data, name, *splits):
    """The named splits of a data set, one after another."""
    files = [data / name / f"{split}.tsv" for split in splits]
    return pl.concat(
        pl.read_csv(file, separator="\t", quote_char=None, infer_schema=False) for file in files
    )


def encoder_for(name):
    return "multilingual" if name == "smp2017" else "small"


def some_intents(rows, count, seed):
    return np.random.default_rng(seed).permutation(sorted(set(rows["label"])))[:count].tolist()


class Remembered:
    """A named encoder whose vectors are kept on disk. For accuracy figures, never for timing."""

    def __init__(self, name):
        self.name = name

    def encode(self, texts):
        encoder = open_encoder(self.name)
        path = cache_folder() / f"benchmark-{encoder.identity}.sqlite"
        with closing(sqlite3.connect(path, timeout=120)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, v BLOB)")
            select = "SELECT text, v FROM vectors WHERE text IN (SELECT value FROM json_each(?))"
            found = dict(database.execute(select, [json.dumps(texts)]))
            if missing := [text for text in dict.fromkeys(texts) if text not in found]:
                fresh = dict(
                    zip(missing, map(np.ndarray.tobytes, encoder.encode(missing)), strict=True)
                )
                database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
                found |= fresh
        return np.array([np.frombuffer(found[text], np.float32) for text in texts])


def matched_accuracy(labels, clusters):
    """Accuracy under the best one-to-one matching of clusters to labels."""
    table = contingency_matrix(list(labels), list(clusters))
    return table[linear_sum_assignment(table, maximize=True)].sum() / table.sum()


def peer(python, script, **job):
    """Run benchmarks/peers/SCRIPT.py, which takes `job` as JSON on standard input and prints JSON
    as its last line."""
    done = subprocess.run(
        [python, ROOT / "benchmarks" / "peers" / f"{script}.py"],
        input=json.dumps(job),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"The peer {script} failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def measured(*command, stdin=""):
    """The seconds and the peak MiB of a whole process."""
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as said:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=given, stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            said.seek(0)
            sys.exit(f"{command} failed:\n{said.read()}")
    return seconds, usage.ru_maxrss / 1024


def timed(work):
    """The seconds that `work()` takes, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def print_table(header, rows):
    """Markdown, a row at a time, so that a long run shows what it has."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
