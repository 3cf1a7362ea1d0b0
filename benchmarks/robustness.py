"""Right answers when a request is written as people write, and refusals that get its intent."""

from random import Random

import numpy as np

from benchmarks.changes import CHINESE, CHINESE_REFUSALS, ENGLISH, REFUSALS
from benchmarks.common import Remembered, parser, peer, print_table, read
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.encoder.named import NAMED

SETS = {  # the folder, the training file and the changes
    "banking77": ("banking77", "train", ENGLISH),
    "clinc150-10": ("clinc150", "train_10", ENGLISH),
    "smp2017": ("smp2017", "train", CHINESE),
}
MODELS = "hybrid", "fast", "sentence-transformers", "fastText"
# A refusal is made from a command, which starts with one of these.
VERBS = """add book call cancel change delete freeze give make order play put remind remove report
    reserve roll schedule send set share skip start sync tell text transfer turn update"""
COMMANDS = (*(f"{verb} " for verb in VERBS.split()), "打开", "播放", "发短信", "打电话", "订", "查")


def answers(asked, model, train, tests, chinese):
    texts, labels = train["text"].to_list(), train["label"].to_list()
    if model in MODELS[:2]:
        recipe = Recipe(model, Remembered("chinese" if chinese else "small"))
        return fit_model(texts, labels, recipe, quiet=True).answers(tests).intent
    job = {"texts": texts, "labels": labels, "tests": tests}
    if model == "fastText":
        job |= {"peer": "fasttext", "repeats": 1, "chinese": chinese}
    else:
        source = NAMED["multilingual" if chinese else "small"]
        job |= {"peer": "logistic", "model": source.repository, "revision": source.revision}
    return peer(asked.peers, "classifier", **job)["labels"]


def rows(asked, name):
    folder, training, changes = SETS[name]
    train, whole = read(asked.data, folder, training), read(asked.data, folder, asked.split)
    clean = whole.sample(min(asked.rows, len(whole)), seed=0).rows()
    random, chinese = Random(0), changes is CHINESE
    refusals = CHINESE_REFUSALS if chinese else REFUSALS
    commands = [row for row in whole.rows() if row[0].lower().startswith(COMMANDS)]
    columns = [
        clean,
        *([(change(text, random), label) for text, label in clean] for change in changes.values()),
        [(random.choice(refusals).format(text), label) for text, label in commands],
    ]
    tests, truth = map(list, zip(*(row for column in columns for row in column), strict=True))
    for model in asked.models:
        right = np.array(answers(asked, model, train, tests, chinese)) == truth
        parts = np.split(right, np.cumsum(list(map(len, columns)))[:-1])
        yield name, model, *(f"{100 * part.mean():.1f}" for part in parts), len(commands)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    arguments.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    arguments.add_argument("--split", choices=["dev", "test"], default="test")
    arguments.add_argument("--rows", type=int, default=1_000, help="of the split, at random")
    asked = arguments.parse_args()
    for name in asked.sets:
        header = ["Set", "Model", "Clean", *SETS[name][2], "Refused, yet given", "Refusals"]
        print_table(header, rows(asked, name))
