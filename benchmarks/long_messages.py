"""Requests among background, joined requests, tickets, calls and prompts."""

import random
import tempfile
from functools import cache

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

import intentory
from benchmarks.common import Remembered, matched_accuracy, parser, peer, print_table, read, timed
from benchmarks.stories import CHINESE, ENGLISH
from intentory.encoder.named import NAMED
from intentory.formats.markup import parse
from intentory.labels import split_labels
from intentory.text.key import query_key

SAMPLE = 400
# The training file, how many of each intent are taken from it, and the encoder.
MODELS = {
    "banking77": ("train_10", 10, "small"),
    "clinc150": ("train_10", 10, "small"),
    "snips_entities": ("train", 100, "small"),
    "smp2017": ("train", 30, "chinese"),
}
JOINTS = (
    [" and ", " and also ", ", ", ". ", ". Also, ", " and then "],
    ["，然后", "，另外", "，", "。", "并且"],
)


def plain(rows):
    return rows.with_columns(text=pl.Series([parse(text)[0] for text in rows["text"]]))


@cache
def trained(data, name, method):
    split, shots, encoder = MODELS[name]
    rows = plain(read(data, name, split))
    rows = rows.filter(pl.int_range(pl.len()).shuffle(0).over("label") < shots)
    return intentory.train(rows, method=method, encoder=Remembered(encoder))


def share(found, wanted):
    pairs = zip(found, wanted, strict=True)
    return f"{100 * np.mean([set(split_labels(a)) == set(split_labels(b)) for a, b in pairs]):.1f}"


def email(draw, chinese, *requests):
    sentences = draw.sample(CHINESE if chinese else ENGLISH, 4)
    for text in requests:
        stop = "" if text.rstrip()[-1] in ".?!。？！" else ".。"[chinese]
        sentences.insert(draw.randrange(5), text[0].upper() + text[1:] + stop)
    return ("" if chinese else " ").join(sentences)


def messages(given):
    told = "After one sentence", "In an e-mail", "Stories answered"
    yield "Data", "Method", "Alone", *told, "Split", "Two requests"
    for name in MODELS:
        rows, chinese = plain(read(given.data, name, "test")), name == "smp2017"
        rows = rows.filter(pl.col("label") != "chat").sample(SAMPLE, seed=0, shuffle=True)
        texts, labels, draw = rows["text"].to_list(), rows["label"].to_list(), random.Random(0)
        emails = [email(draw, chinese, text) for text in texts]
        stories = [email(draw, chinese) for _ in range(SAMPLE // 2)]
        joined = [
            first.rstrip(".?!。？ ") + draw.choice(JOINTS[chinese]) + second
            for first, second in zip(texts[::2], texts[1::2], strict=True)
        ]
        background = CHINESE if chinese else ENGLISH
        introduced = [draw.choice(background) + " " * (not chinese) + text for text in texts]
        both = list(map("|".join, zip(labels[::2], labels[1::2], strict=True)))
        for method in "hybrid", "fast":
            answers = trained(given.data, name, method).answers
            alone = answers(texts)
            yield (
                name,
                f"`{method}`",
                share(alone.intent, labels),
                share(answers(introduced).intent, labels),
                share(answers(emails).intent, labels),
                f"{100 * np.mean([bool(each) for each in answers(stories).intents]):.1f}",
                f"{100 * np.mean(['|' in each for each in alone.requests]):.1f}",
                share(answers(joined).requests, both),
            )


def mixsnips(given):
    yield "Method", "Examples", "Exact"
    test = read(given.data, "mixsnips", "test")
    everything = plain(read(given.data, "snips_entities", "train"))
    for method in "hybrid", "fast":
        few = trained(given.data, "snips_entities", method)
        for model in few, intentory.train(everything, method=method, encoder=Remembered("small")):
            found = model.answers(test["text"].to_list()).requests
            yield f"`{method}`", len(model.examples), share(found, test["label"])


def issues(given, split):
    rows = pl.read_csv(given.data / "nlbse_issues" / f"{split}.csv")
    text = pl.concat_str("title", "body", separator="\n\n", ignore_nulls=True)
    return rows.with_columns(text=text).partition_by("repo", as_dict=True)


def tickets(given):
    yield "Repository", "Macro F1", "Of the best guess", "Unanswered, %"
    tests, figures = issues(given, "test"), []
    for repo, rows in issues(given, "train").items():
        model = intentory.train(rows.select("title", "body", "label"), encoder=Remembered("small"))
        test = tests[repo]
        found = model.answers(test["text"].to_list())
        scores = [
            f1_score(test["label"], each, labels=model.intents, average="macro")
            for each in (found.intent, found.best_guess)
        ]
        figures.append([*scores, 100 * found.intents.count(()) / len(test)])
        yield repo[0], *(f"{each:.3f}" for each in scores), f"{figures[-1][2]:.1f}"
    f1, guessed, unanswered = np.mean(figures, axis=0)
    yield "Mean", f"{f1:.3f}", f"{guessed:.3f}", f"{unanswered:.1f}"


def speed(given):
    yield "Examples", "intentory, a second", "sentence-transformers", "Ratio"
    texts = [text for rows in issues(given, "test").values() for text in rows["text"][::5]]
    job = {"model": "all-MiniLM-L6-v2", "revision": NAMED["small"].revision, "texts": texts}
    theirs = peer(given.peers, "encoder", **job)
    long = next(iter(issues(given, "train").values())).select("text", "label")
    for name, rows in ("Tickets", long), ("Short", read(given.data, "banking77", "train_10")):
        model = intentory.train(rows)
        model.predict(texts[:32])
        ours, _ = timed(lambda model=model: model.predict(texts))
        yield name, round(len(texts) / ours), round(len(texts) / theirs), f"{theirs / ours:.1f}"


def clusters(rows, encoder, **settings):
    with tempfile.TemporaryDirectory() as folder:
        work = intentory.discover(rows.select("text"), folder, encoder=encoder, **settings)
        of_key = dict(work.queries.select("key", "cluster").rows())
    return [of_key.get(query_key(text), -1) for text in rows["text"]]


def discovery(given):
    yield "Log", "Accuracy", "Clusters"
    prompts = pl.read_csv(given.data / "urs_prompts" / "all.csv")
    logs = [
        ("dstc11_insurance", read(given.data, "dstc11_insurance", "all"), "small"),
        ("urs_prompts, English", prompts.filter(language="EN"), "small"),
        ("urs_prompts, Chinese", prompts.filter(language="CN"), "multilingual"),
    ]
    for name, rows, encoder in logs:
        runs = [clusters(rows, Remembered(encoder), seed=seed) for seed in range(3)]
        accuracy = np.mean([matched_accuracy(rows["label"], each) for each in runs])
        yield name, f"{100 * accuracy:.1f}", round(np.mean([len(set(each)) for each in runs]))


def main():
    tables = {each.__name__: each for each in (messages, mixsnips, tickets, speed, discovery)}
    arguments = parser(__doc__)
    arguments.add_argument("only", nargs="*", help=f"some of: {' '.join(tables)}")
    given = arguments.parse_args()
    for name in given.only or tables:
        rows = tables[name](given)
        print_table(next(rows), rows)


if __name__ == "__main__":
    main()
