"""Run the whole loop on the sample, in the new folder given as the argument, or in demo."""

import csv
import os
import shlex
import subprocess
import sys
from pathlib import Path

from intentory import Workspace, compare

SAMPLE = Path(os.path.relpath(Path(__file__).parent))
ROUNDS = 3  # of 20 questions


def intentory(*arguments):
    words = list(map(str, arguments))
    print(f"\n$ intentory {shlex.join(words)}", flush=True)
    subprocess.run([sys.executable, "-m", "intentory", *words], check=True)


def rows_of(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(table, rows):
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def fill_in(table):
    """Write each row's `intent`, as a person would."""
    truth = {row["text"]: row["intent"] for row in rows_of(SAMPLE / "answers.csv")}
    rows = [(row["text"], truth[row["text"].lower()]) for row in rows_of(table)]
    write(table, [("text", "intent"), *rows])
    print(f"\n({len(rows)} rows of {table} filled in from answers.csv, in place of a person)")


def accept_names(table, intents):
    """Where the answers in a cluster agree, their intent is its suggested name."""
    agreed = (row for row in rows_of(table) if row["suggested_name"] in intents)
    rows = [(row["cluster"], row["suggested_name"]) for row in agreed if not row["covered_by"]]
    write(table, [("cluster", "intent"), *rows])
    print(f"\n({len(rows)} names in {table} accepted, in place of a person)")


def main(folder):
    if folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} is not empty. Delete it, or name a new folder.")
    work, old, model = folder / "work", folder / "old-model", folder / "model"
    intentory("discover", SAMPLE / "log.csv", "--known", SAMPLE / "known.csv", "-o", work)
    covered = Workspace(work).covered.estimate
    for number in range(1, ROUNDS + 1):
        questions = folder / f"questions-{number}.csv"
        intentory("export", work, "--format", "questions", "--count", 20, "-o", questions)
        fill_in(questions)
        intentory("review", work, "--apply", questions)
    intentory("export", work, "--format", "clusters", "-o", clusters := folder / "clusters.csv")
    accept_names(clusters, Workspace(work).intents)
    intentory("review", work, "--apply", clusters)
    intentory("train", work, "-o", model)
    intentory("train", SAMPLE / "known.csv", "-o", old)

    comparing, sample = ("compare", old, model, SAMPLE / "next-week.csv"), folder / "sample.csv"
    intentory(*comparing, "-o", sample)
    fill_in(sample)
    intentory(*comparing, "--judged", sample, "--report", folder / "gain.html")
    comparison = compare(old, model, SAMPLE / "next-week.csv", judged=sample)

    intentory("discover", SAMPLE / "next-month.csv", "-o", work)
    sum_up(folder, covered, comparison)


def sum_up(folder, covered, comparison):
    work = Workspace(folder / "work")
    intents, shift = work.intent_table["known"], comparison.judgement.shift
    print(
        "\nWhat happened, on the made-up log of a bicycle shop:\n",
        f"1. Its bot knew {intents.sum()} intents, which covered {covered:.0%} of the requests.",
        f"2. {20 * ROUNDS} answers named {(~intents).sum()} more, and a new model was trained.",
        f"3. Of a later week's messages, the old model left {comparison.fallback_before:.0%} "
        f"unanswered, and the new one {comparison.fallback_after:.0%}.",
        f"   Right answers changed by {shift.right}, and wrong ones by {shift.wrong}.",
        "4. The next month's log showed what had changed:",
        *(f"   - {name} {summary}." for name, summary in work.alerts["name", "summary"].rows()),
        f"\nWhat users ask for:   {(work.path / 'report.html').resolve()}",
        f"The new model's gain: {(folder / 'gain.html').resolve()}",
        f"Try it yourself:      intentory review {shlex.quote(str(work.path))}",
        sep="\n",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "demo"))
