"""fastText on jieba's segmentation: its labels for the test texts, and its time for a log."""

import json
import sys
import tempfile
import timeit

import fasttext
import jieba

job = json.load(sys.stdin)
jieba.initialize()


def segment(text):
    return " ".join(jieba.cut(text.lower()))


def train(rows, **settings):
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(f"__label__{label} {segment(text)}\n" for text, label in rows)
        file.flush()
        # Under ten threads, fastText leaves part of its matrix uninitialised.
        return fasttext.train_supervised(file.name, thread=12, verbose=0, bucket=10**5, **settings)


def predict(model, texts):
    labels, _ = model.predict([segment(text) for text in texts])
    return [label[0].removeprefix("__label__") for label in labels]


def dev_accuracy(settings):
    texts, labels = zip(*job["dev"], strict=True)
    guesses = predict(train(job["train"], **settings), texts)
    return sum(guess == label for guess, label in zip(guesses, labels, strict=True))


grid = [
    {"epoch": 50, "lr": 1.0, "wordNgrams": words, "minn": min(letters, 1), "maxn": letters}
    for words in (1, 2)
    for letters in (0, 2)
]
settings = max(grid, key=dev_accuracy)
model = train(job["train"] + job["dev"], **settings)
seconds = min(timeit.repeat(lambda: predict(model, job["log"]), number=1, repeat=5))
print(json.dumps({"guesses": predict(model, job["test"]), "seconds": seconds}))
