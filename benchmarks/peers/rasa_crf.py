"""A CRF with the default features and settings of Rasa's CRFEntityExtractor, on CRFsuite."""

import json
import re
import sys
import tempfile

import jieba
import pycrfsuite


def tokens(text):
    """As Rasa's two tokenizers cut: by jieba for Chinese, else at spaces."""
    if re.search("[\u4e00-\u9fff]", text):
        return [token for token in jieba.tokenize(text) if token[0].strip()]
    return [(word[0], *word.span()) for word in re.finditer(r"\S+", text)]


def features(words):
    def near(word):
        return {"low": word.lower(), "title": word.istitle(), "upper": word.isupper()}

    rows = []
    for at, (word, _, _) in enumerate(words):
        own = near(word) | {"bias": "bias", "digit": word.isdigit()}
        own |= {f"prefix{n}": word[:n] for n in (2, 5)}
        own |= {f"suffix{n}": word[-n:] for n in (2, 3, 5)}
        before = near(words[at - 1][0]) if at else {"BOS": True}
        after = near(words[at + 1][0]) if at + 1 < len(words) else {"EOS": True}
        rows.append({"0": own, "-1": before, "1": after})
    return rows


def bilou(words, spans):
    tags = ["O"] * len(words)
    for start, end, kind in spans:
        inside = [at for at, (_, a, b) in enumerate(words) if a < end and start < b]
        marks = "U" if len(inside) == 1 else "B" + "I" * (len(inside) - 2) + "L"
        for at, mark in zip(inside, marks, strict=True):
            tags[at] = f"{mark}-{kind}"
    return tags


def spans_of(words, tags):
    spans, last = [], "O"
    for (_, start, end), tag in zip(words, tags, strict=True):
        if tag[0] in "IL" and last[0] in "BI" and tag[2:] == last[2:]:
            spans[-1][1] = end
        elif tag != "O":
            spans.append([start, end, tag[2:]])
        last = tag
    return spans


job = json.load(sys.stdin)
settings = {"c1": 0.1, "c2": 0.1, "max_iterations": 50, "feature.possible_transitions": True}
trainer, tagger = pycrfsuite.Trainer("lbfgs", settings, verbose=False), pycrfsuite.Tagger()
for text, spans in job["train"]:
    trainer.append(features(words := tokens(text)), bilou(words, spans))
with tempfile.TemporaryDirectory() as folder:
    trainer.train(f"{folder}/model")
    tagger.open(f"{folder}/model")
    print(json.dumps([spans_of(w, tagger.tag(features(w))) for w in map(tokens, job["test"])]))
