"""Every verb and method, small and large, in English and Chinese, through each interface.

The command is a cold process; Python is a second call in a warm one; HTTP is a warm server.
"""

import itertools
import json
import tempfile
import urllib.request
from collections import defaultdict
from functools import partial
from pathlib import Path

import intentory
from benchmarks.common import COMMAND, measured, parser, print_table, read, timed
from benchmarks.serving import server

SMALL = 100
METHODS = ("hybrid", "fast", "boost", "stuic")


def inputs(data):
    """For each language and size: examples, and a log."""
    english = read(data, "snips", "train").sample(10_000, seed=0)
    chinese = read(data, "smp2017", "train", "dev").sample(3_000, seed=0)
    searches = read(data, "sogouq", "clicks_2011").head(10_000)
    for language, examples, log in (
        ("English", english, english.select("text")),
        ("Chinese", chinese, searches),
    ):
        yield language, examples.head(SMALL), log.head(SMALL)
        yield language, examples, log


def command(*words):
    return measured(*COMMAND, *words)[0]


def over_http(model, texts):
    with server([*COMMAND, "serve", model, "--port", 0]) as (_, port):

        def ask():
            for start in range(0, len(texts), 1000):
                body = json.dumps({"texts": texts[start : start + 1000]}).encode()
                urllib.request.urlopen(f"http://127.0.0.1:{port}/predict/batch", body).read()

        return timed(ask)[0]


def verbs(language, examples, log, folder, tags):
    """Rows of: what, then seconds for the command, Python and HTTP."""
    fresh = (folder / f"out{number}" for number in itertools.count())
    examples.write_csv(train := folder / "examples.csv")
    log.write_csv(queries := folder / "log.csv")
    texts = log.to_series().to_list()
    for method in ("cim", "joint"):
        cold = command("discover", queries, "-o", work := next(fresh), "--method", method)
        warm, found = timed(partial(intentory.discover, queries, next(fresh), method=method))
        yield f"discover, {method}", cold, warm
    decisions = found.clusters.select("cluster", intent="suggested_name")
    decisions.write_csv(table := folder / "decisions.csv")
    cold = command("review", work, "--apply", table)
    yield "review --apply", cold, timed(partial(found.apply, table))[0]
    cold = command("export", work, "--format", "queries", "-o", f"{next(fresh)}.csv")
    warm, _ = timed(partial(intentory.export, found, "queries", f"{next(fresh)}.csv"))
    yield "export", cold, warm
    for method in METHODS[: 4 if language == "Chinese" else 3]:
        given = tags if method == "stuic" else None
        options = "--method", method, *(["--tags", given] if given else [])
        cold = command("train", train, "-o", saved := next(fresh), *options)
        warm, model = timed(partial(intentory.train, train, method=method, tags=given))
        yield f"train, {method}", cold, warm
        cold = command("predict", saved, queries, "-o", f"{next(fresh)}.csv")
        warm, _ = timed(partial(model.predict, texts))
        yield f"predict, {method}", cold, warm, over_http(saved, texts)
        if method == "fast":
            warm, _ = timed(partial(intentory.evaluate, model, train))
            yield "evaluate, fast", command("evaluate", saved, train), warm


def every_verb(data, folder):
    """A row for each verb, with a cell for each of `inputs`."""
    tags, cells = folder / "tags", defaultdict(lambda: [""] * 4)
    print(f"tags build: {command('tags', 'build', data / 'tags', '-o', tags):.2f} s")
    for number, (language, examples, log) in enumerate(inputs(data)):
        (here := folder / str(number)).mkdir()
        if len(log) == SMALL:  # unrecorded, so that Python's first call is not its import
            (here / "warm").mkdir()
            list(verbs(language, examples, log, here / "warm", tags))
        for what, *seconds in verbs(language, examples, log, here, tags):
            cells[what][number] = " / ".join(f"{each:.2f}" for each in seconds)
    return [(what, *row) for what, row in cells.items()]


def start_up(data, folder):
    """The best of five cold processes."""

    def best(words):
        return f"{min(command(*words(run)) for run in range(5)):.2f}"

    yield "`--help`", "", 0.2, best(lambda _: ["--help"])
    for language, name in (("English", "banking77"), ("Chinese", "smp2017")):
        rows = read(data, name, "train").sample(2_000, seed=0)
        rows.head(500).select("text").write_csv(log := folder / "log.csv")
        for method, target in (("fast", 1), ("hybrid", 1.5)):
            intentory.train(rows, method=method).save(model := folder / method)
            words = ["predict", model, "--text", rows["text"][0] + "?"]
            yield f"`predict --text`, `{method}`", language, target, best(lambda _, w=words: w)
        words = ["discover", log, "-o"]
        runs = best(lambda run, w=words, n=name: [*w, folder / f"{n}{run}"])
        yield "`discover`, 500 queries", language, 3, runs


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("table", choices=["start-up", "verbs"])
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.table == "start-up":
            print_table(
                ["Command", "Language", "Target", "Seconds"], start_up(given.data, Path(scratch))
            )
        else:
            header = ["Verb", "English, 100", "English, large", "Chinese, 100", "Chinese, large"]
            print_table(header, every_verb(given.data, Path(scratch)))
