"""Run the whole loop on the sample, in the new folder given as the argument, or in demo."""

import csv
import os
import shlex
import subprocess
import sys
from pathlib import Path

SAMPLE = Path(os.path.relpath(Path(__file__).parent))
ROUNDS = 3  # of 20 questions


def intentory(*arguments):
    words = list(map(str, arguments))
    print(f"\n$ intentory {shlex.join(words)}", flush=True)
    subprocess.run([sys.executable, "-m", "intentory", *words], check=True)


def rows_of(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(table):
    """Write each row's `intent`, as a person would."""
    truth = {row["text"]: row["intent"] for row in rows_of(SAMPLE / "answers.csv")}
    rows = [(row["text"], truth[row["text"].lower()]) for row in rows_of(table)]
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "intent"), *rows])
    print(f"\n({len(rows)} rows of {table} filled in from answers.csv, in place of a person)")


def main(folder):
    if folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} is not empty. Delete it, or name a new folder.")
    work, old, model = folder / "work", folder / "old-model", folder / "model"
    intentory("discover", SAMPLE / "log.csv", "--known", SAMPLE / "known.csv", "-o", work)
    for number in range(1, ROUNDS + 1):
        questions = folder / f"questions-{number}.csv"
        intentory("export", work, "--format", "questions", "--count", 20, "-o", questions)
        fill_in(questions)
        intentory("review", work, "--apply", questions)
    intentory("train", work, "-o", model)
    intentory("train", SAMPLE / "known.csv", "-o", old)

    comparing, sample = ("compare", old, model, SAMPLE / "next-week.csv"), folder / "sample.csv"
    intentory(*comparing, "-o", sample)
    fill_in(sample)
    intentory(*comparing, "--judged", sample, "--report", folder / "gain.html")
    print("\nReports:", (work / "report.html").resolve(), (folder / "gain.html").resolve())


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "demo"))
