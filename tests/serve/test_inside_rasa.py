"""Rasa 3.6's own reader and HTTP interpreter. They run without TensorFlow:

    python3.10 -m venv rasa-env
    rasa-env/bin/pip install -r tests/serve/rasa-requirements.txt
    rasa-env/bin/pip install --no-deps rasa==3.6.21
    RASA_PYTHON=$PWD/rasa-env/bin/python pytest tests/serve/test_inside_rasa.py

RASA_DATA may name more projects or files to compare the two readers on, joined as in PATH.
"""

import json
import os
import subprocess
from pathlib import Path

import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory import ReadOptions
from intentory.formats.bots.bot import Example
from intentory.formats.bots.rasa import dump_rasa
from intentory.formats.bots.rasa_names import label_of
from intentory.formats.bots.reading import read_bot
from intentory.formats.markup import Span, tidy

pytestmark = pytest.mark.skipif("RASA_PYTHON" not in os.environ, reason="RASA_PYTHON is not set")

NLU = r"""
version: "3.1"
nlu:
- intent: greet+faq/price
  examples: |
    - caf\u00e9 in [NYC](city:new york), [a][b] and [sic](my own words)
    # - not this
    nor this
    - [Rome]{"entity": "city", "role": "to", "group": "1"} [x][{"entity": "a"}, {"entity": "b"}]
- intent: yes
  examples:
  - text: |
      sure, [two](number)
- synonym: new york
  examples: |
    - big apple
- lookup: city
  examples: |
    - Paris
- regex: zip
  examples: |
    - \d{5}
"""
DOMAIN = 'version: "3.1"\nresponses:\n  utter_faq/password:\n  - text: Reset it online.\n'


def in_rasa(*arguments):
    script = Path(__file__).with_name("inside_rasa.py")
    command = [os.environ["RASA_PYTHON"], "-I", script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def examples_in(read):
    found = set()
    for text, intent, entities in read["examples"]:
        spans = [
            Span(e["start"], e["end"], e["entity"], e.get("value"), e.get("role"), e.get("group"))
            for e in entities
        ]
        text, spans = tidy(text, spans)
        found.add((text, label_of(intent), tuple(spans)))
    return found


def test_a_project_gives_what_rasa_reads(tmp_path):
    old = {"rasa_nlu_data": {"common_examples": [{"text": "你好", "intent": "greet"}]}}
    files = {"data/nlu.yml": NLU, "data/a/old.json": json.dumps(old), "domain.yml": DOMAIN}
    for name, content in (files | {"venv/nlu.yml": NLU.replace("sure", "no")}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    places = [tmp_path, *map(Path, filter(None, os.getenv("RASA_DATA", "").split(os.pathsep)))]
    theirs = in_rasa("read", *(place / "data" if place.is_dir() else place for place in places))
    for place, read in zip(places, theirs, strict=True):
        bot = read_bot(place, ReadOptions())
        assert {(e.text, e.label, tuple(e.spans)) for e in bot.examples} == examples_in(read)
        assert bot.lists.lookups == read["lookups"]
        regexes = [(name, p) for name, patterns in bot.lists.regexes.items() for p in patterns]
        assert regexes == [(each["name"], each["pattern"]) for each in read["regexes"]]
        assert bot.lists.synonyms.items() <= read["synonyms"].items()


def test_rasa_reads_an_export_as_it_was_meant(tmp_path):
    texts = [r"open C:\users\bob", r"\u0041", "${HOME}", "a: b # c", "- x", "hi [there]"]
    exports = [
        [Example(text, "a") for text in texts],
        [Example(text, "404") for text in [*texts, "two\nlines", "a\u2028b"]],
        [
            Example("退款 😀", "none"),
            Example("to NYC", "yes|faq/x", (Span(3, 6, "sys.city", "ny", "to", "1"),)),
            Example("to Rome", "a b", (Span(3, 7, "city"),)),
        ],
    ]
    files = [tmp_path / f"{number}.yml" for number in range(len(exports))]
    for file, examples in zip(files, exports, strict=True):
        file.write_bytes(dump_rasa(examples))
    assert list(map(examples_in, in_rasa("read", *files))) == list(map(set, exports))


def test_the_server_stands_in_for_rasas_nlu(serve):
    examples = labelled("refund", "password")
    examples = examples.with_columns(pl.col("label").replace("password", "faq/password"))
    url = f"http://127.0.0.1:{serve(intentory.train(examples, method='fast'), 'secret')}"
    payloads = ["/session_start", '/inform{"x":"y"}', '/inform@0.5{"n": [1, 2]}', "/inform{x}"]
    texts = ["refund money back", "reset password login", "qwfpzxcv"]
    found = in_rasa("converse", url, "secret", DOMAIN, *texts, *payloads)
    names = [each["parsed"]["intent"]["name"] for each in found[:3]]
    assert names == ["refund", "faq", "nlu_fallback"]
    assert found[1]["said"] == ["Reset it online."]
    assert all(each["parsed"] == each["own"] for each in found[3:])
    (refused,) = in_rasa("converse", url, "wrong", DOMAIN, texts[0])
    assert refused["parsed"]["intent"]["name"] == ""
