"""How well a log is labelled after `review --llm`, and what that costs.

python -m benchmarks.llm_review --data DATA [SET ...] --llm URL --llm-model NAME
python -m benchmarks.llm_review --data DATA [SET ...] --exchange FOLDER
python -m benchmarks.llm_review --data DATA [SET ...] --wrong 0.2 --answers 200 400 800

--exchange is for a model that has no server: each request is written to FOLDER/SET/N.request, and
its reply is awaited as N.reply. --wrong simulates a reviewer that knows the true labels.
"""

import json
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, matched_accuracy, parser, print_table, read
from benchmarks.discovery import tuning_half, well_named
from intentory.llm.chat import Chat
from intentory.llm.prompts import shortened, tokens
from intentory.text.key import query_key
from intentory.text.redaction import redact

SETS = ["banking77", "clinc150", "kuake_qic", "urs_prompts"]
HEADER = [
    *("Log", "Messages", "Answers", "Intents", "Requests", "Tokens", "Tokens of all messages"),
    *("Clusters alone", "Its answers", "Trained", "Rows that it did not label"),
    *("Trained after accepting all", "Names before", "Names after"),
]


def log_of(data, name):
    if name == "urs_prompts":
        rows = pl.read_csv(data / name / "all.csv")
    elif name == "kuake_qic":
        rows = read(data, name, "train").filter(pl.col("label") != "none")
        rows = rows.filter(~tuning_half(rows["text"]))
    else:
        rows = read(data, name, "test")
    return rows.select("text", "label", key=pl.Series(map(query_key, rows["text"])))


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]})


def through_files(folder):
    folder.mkdir(parents=True, exist_ok=True)
    numbers = count(1)

    def post(_, request):
        file = folder / f"{next(numbers)}.request"
        if file.exists() and file.read_text("utf-8") != str(request):
            sys.exit(f"{file} is another request, so the replies from there on do not apply.")
        file.write_text(str(request), "utf-8")
        while not file.with_suffix(".reply").exists():
            time.sleep(0.5)
        return completion(file.with_suffix(".reply").read_text("utf-8"))

    return post


def simulated(rows, corpus, wrong):
    """A wrong answer is any other intent, drawn afresh each time that a message is asked."""
    names = {label: f"intent_{n}" for n, label in enumerate(sorted(set(rows["label"])))}
    masked = (shortened(redact(text, corpus=corpus)) for text in rows["text"])
    truth, random = dict(zip(masked, rows["label"], strict=True)), np.random.default_rng(0)

    def label(text):
        if text not in truth:  # reading the log changed it
            return "unsure"
        right = names[truth[text]]
        others = [name for name in names.values() if name != right]
        return str(random.choice(others)) if random.random() < wrong else right

    def post(_, request):
        groups = request.data.get("groups") or [request.data.get("messages", {})]
        said = [(id, label(text)) for group in groups for id, text in group.items()]
        reply = {
            "Draft": {"intents": [{"name": name, "message_ids": [id]} for id, name in said]},
            "Answers": {"answers": [{"id": id, "intent": name} for id, name in said]},
            "Merges": {"merges": []},
        }
        return completion(json.dumps(reply[request.reply.__name__]))

    return post


def reviewed(options, name, answers, folder):
    rows = log_of(options.data, name)
    encoder = Remembered("multilingual" if name in SETS[2:] else "small")
    work = intentory.discover(rows.select("text"), folder, encoder=encoder)
    before, post = work.clusters, Chat._post
    if options.exchange:
        post = through_files(options.exchange / name)
    elif options.wrong is not None:
        post = simulated(rows, work.snapshot.corpus, options.wrong)
    with patch.object(Chat, "_post", post):
        result = intentory.review_with_llm(work, options.llm, options.llm_model, answers=answers)
    rows = rows.join(work.queries.select("key", "cluster", "intent"), on="key")

    def trained():
        return intentory.train(work, encoder=encoder).answers(rows["text"].to_list()).best_guess

    def accuracy(column, among=True):
        some = rows.filter(among)
        return f"{100 * matched_accuracy(some['label'], some[column]):.1f}"

    rows, asked = rows.with_columns(trained=pl.Series(trained())), pl.col("intent").is_not_null()
    cells = [name, len(rows), result.answers, len(result.proposed), result.requests, result.tokens]
    cells += [sum(map(tokens, rows["text"])), accuracy("cluster"), accuracy("intent", asked)]
    cells += [accuracy("trained"), accuracy("trained", ~asked)]
    if options.wrong is not None:
        return cells
    names = [
        f"{well_named(rows, each):.0f}" for each in (before, work.clusters) if name in SETS[:2]
    ]
    work.accept()
    rows = rows.with_columns(accepted=pl.Series(trained()))
    return [*cells, accuracy("accepted"), *names]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("sets", nargs="*", default=SETS)
    arguments.add_argument("--answers", type=int, nargs="*", default=[None])
    arguments.add_argument("--llm-model", default="reviewer")
    reviewer = arguments.add_mutually_exclusive_group(required=True)
    reviewer.add_argument("--llm", default="http://localhost/unused")
    reviewer.add_argument("--exchange", type=Path)
    reviewer.add_argument("--wrong", type=float)
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runs = ((name, answers) for name in options.sets for answers in options.answers)
        folders = (Path(scratch) / str(number) for number in count())
        print_table(HEADER, (reviewed(options, *run, next(folders)) for run in runs))


if __name__ == "__main__":
    main()
