"""Each step of the loop, small and large, in English and Chinese, through each interface.

The command is a cold process, Python a warm one, and the page and HTTP are running servers. Each
interface works on a workspace of its own, so that none finds another's vectors. `benchmarks.review`
times the page's other requests.

python -m benchmarks.loop_speed --data DIR [--only "Chinese, large"] [--parts loop]
"""

import re
import shutil
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import httpx
import polars as pl

import intentory
from benchmarks.common import COMMAND, parser, print_table, read, timed
from benchmarks.serving import server
from benchmarks.speed import command, over_http

SMALL, ANSWERS, EXAMPLES = 300, 100, 20
INTERFACES = ("command", "Python", "page", "HTTP")
COLUMNS = ("English, small", "English, large", "Chinese, small", "Chinese, large")


def inputs(data):
    """For each column: a labelled log, examples with markup, and chats if there are any."""
    chats = read(data, "multidogo", "finance").drop("label")
    for log, marked, talk in (
        (read(data, "snips", "train"), read(data, "snips_entities", "train"), chats),
        (read(data, "kuake_qic", "train"), read(data, "smp2019_entities", "train"), chats.clear()),
    ):
        log, marked = (rows.sample(fraction=1, shuffle=True, seed=0) for rows in (log, marked))
        yield log.head(SMALL), marked.head(SMALL), talk.head(SMALL)
        yield log.head(10_000), marked.head(10_000), talk


def seconds(work, *arguments, **keywords):
    return timed(lambda: work(*arguments, **keywords))[0]


def loop(rows, folder):
    """Rows of: the step, and its seconds through each interface that has it."""
    log, later, known, table = (folder / f"{n}.csv" for n in ("log", "later", "known", "answers"))
    cut, intents = len(rows) * 4 // 5, rows["label"].unique().sort()
    rows[:cut].select("text").write_csv(log)
    rows[cut:].select("text").write_csv(later)
    handled = rows[:cut].filter(pl.col("label").is_in(intents[::2].implode()))
    handled.group_by("label", maintain_order=True).head(EXAMPLES).write_csv(known)
    rows[:ANSWERS].rename({"label": "intent"}).write_csv(table)
    cold, old, new = folder / "cold", folder / "old", folder / "new"

    warm, work = timed(lambda: intentory.discover(log, folder / "warm", known=known))
    yield "discover --known", command("discover", log, "--known", known, "-o", cold), warm
    shutil.copytree(cold, folder / "page")
    with (
        server([*COMMAND, "review", folder / "page", "--port", 0]) as (_, port),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as page,
    ):

        def post(path, **body):
            return page.post(f"/api/{path}", json=body).raise_for_status()

        def job(path, **body):
            status = post(path, **body).json()
            while status["running"]:
                time.sleep(0.02)
                status = page.get(f"/api/{path}").json()
            assert "error" not in status, status

        time.sleep(3)  # a person opens a browser
        asking = "export", cold, "--format", "questions", "--force", "-o", folder / "asked.csv"

        def questions():
            return (
                command(*asking),
                seconds(work.questions),
                seconds(post, "questions", pending=[]),
            )

        yield "First questions", *questions()
        answers = pl.read_csv(table).rows()
        yield (
            f"{ANSWERS} answers",
            command("review", cold, "--apply", table),
            seconds(work.apply, table),
            sum(seconds(post, "answer", text=text, intent=intent) for text, intent in answers),
        )
        yield "Next questions", *questions()

        def training():
            return (
                command("train", cold, "-o", new),
                seconds(lambda: intentory.train(work).save(folder / "model")),
                seconds(job, "training", method="hybrid"),
            )

        yield "train a workspace", *training()
        more = dict(rows[ANSWERS : ANSWERS + 3].select("text", "label").rows())
        for each in (cold, work.path, folder / "page"):
            intentory.Workspace(each).answer(more)
        yield "Again, after 3 answers", *training()
        yield (
            "train --log",
            command("train", known, "--log", log, "-o", old),
            seconds(intentory.train, known, log=log),
        )
        yield (
            "compare",
            command("compare", old, new, cold, "-o", folder / "sample.csv"),
            seconds(intentory.compare, old, new, work),
            seconds(job, "comparison"),
        )
        yield (
            "Regroup",
            command("discover", "--regroup", "-o", cold),
            seconds(intentory.discover, None, work.path, regroup=True),
            seconds(job, "regrouping"),
        )
    for kind, name in (("rasa", "nlu.yml"), ("clusters", "clusters.xlsx")):
        yield (
            f"export {kind}",
            command("export", cold, "--format", kind, "--skip-unfit", "-o", folder / name),
            seconds(intentory.export, work, kind, folder / f"warm-{name}", skip_unfit=True),
        )
    yield (
        "A later log",
        command("discover", later, "-o", cold, "--source", "later"),
        seconds(intentory.discover, later, work.path, source="later"),
    )
    last = intentory.Workspace(cold).logs["id"][-1]
    yield (
        "logs --remove",
        command("logs", cold, "--remove", last),
        seconds(intentory.remove_log, work.path, last),
    )


def entities(marked, folder):
    marked.write_csv(examples := folder / "marked.csv")
    texts = [re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text) + "!" for text in marked["text"]]
    pl.DataFrame({"text": texts}).write_csv(plain := folder / "plain.csv")
    warm, model = timed(lambda: intentory.train(examples))
    yield "train with entities", command("train", examples, "-o", saved := folder / "tagger"), warm
    cold = command("predict", saved, plain, "-o", folder / "tagged.csv")
    yield (
        "predict with entities",
        cold,
        seconds(model.predict, texts),
        None,
        over_http(saved, texts),
    )


def conversations(chats, folder):
    if len(chats):
        chats.write_csv(log := folder / "chats.csv")
        cold = command("discover", log, "-o", folder / "chats")
        yield "discover conversations", cold, seconds(intentory.discover, log, folder / "again")


PARTS = {"loop": loop, "entities": entities, "conversations": conversations}


def warm_up(log):
    """Unrecorded, so that Python's first call does not include its imports and word lists."""
    with tempfile.TemporaryDirectory() as scratch:
        work = intentory.discover(log.select("text"), Path(scratch) / "work", known=log[:EXAMPLES])
        work.questions()
        intentory.train(work)


def table(data, columns, parts):
    cells = defaultdict(lambda: dict.fromkeys(columns, ""))
    for column, given in zip(COLUMNS, inputs(data), strict=True):
        if column not in columns:
            continue
        warm_up(given[0].head(SMALL))
        for part in parts:
            with tempfile.TemporaryDirectory() as scratch:
                steps = list(PARTS[part](given[list(PARTS).index(part)], Path(scratch)))
            for step, *times in steps:
                used = {way: t for way, t in zip(INTERFACES, times, strict=False) if t is not None}
                cells[step, " / ".join(used)][column] = " / ".join(
                    f"{t:.2f}" for t in used.values()
                )
    return [(*names, *row.values()) for names, row in cells.items()]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=COLUMNS, default=COLUMNS)
    arguments.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    asked = arguments.parse_args()
    print_table(["Step", "Through", *asked.only], table(asked.data, asked.only, asked.parts))
