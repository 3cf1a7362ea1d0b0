"""The classifiers' peers: sentence-transformers with logistic regression, and fastText."""

import json
import sys
import tempfile
import time
from pathlib import Path


def logistic(texts, labels, tests, model, revision):
    """The seconds to load the model, encode and fit, without imports."""
    from sentence_transformers import SentenceTransformer
    from sklearn.linear_model import LogisticRegression

    start = time.perf_counter()
    encoder = SentenceTransformer(model, revision=revision)
    fitted = LogisticRegression(C=10, max_iter=1000).fit(encoder.encode(texts), labels)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "labels": fitted.predict(encoder.encode(tests)).tolist()}


def fasttext(texts, labels, tests, repeats, chinese=False):
    """The best of five runs over the tests, from strings to labels."""
    from fasttext import train_supervised

    if chinese:
        import jieba

        texts, tests = ([" ".join(jieba.cut(text)) for text in each] for each in (texts, tests))
    tests = [text.replace("\n", " ") for text in tests]  # it refuses line breaks
    with tempfile.TemporaryDirectory() as folder:
        lines = (f"__label__{b} {a.lower()}\n" for a, b in zip(texts, labels, strict=True))
        (file := Path(folder) / "train.txt").write_text("".join(lines), encoding="utf-8")
        model = train_supervised(
            str(file), epoch=50, lr=0.5, wordNgrams=2, bucket=200_000, thread=1, verbose=0
        )
    times = []
    for _ in range(5):
        start = time.process_time()
        found, _ = model.predict([text.lower() for text in tests * repeats])
        times.append(time.process_time() - start)
    guesses = [each[0].removeprefix("__label__") for each in found[: len(tests)]]
    return {"seconds": min(times), "labels": guesses}


job = json.load(sys.stdin)
print(json.dumps({"logistic": logistic, "fasttext": fasttext}[job.pop("peer")](**job)))
