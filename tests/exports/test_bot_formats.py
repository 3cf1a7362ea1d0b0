import io
import json
import zipfile

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from intentory import IntentoryError, ReadOptions
from intentory.formats.bots import dialogflow, fasttext, rasa
from intentory.formats.bots.bot import Example
from intentory.formats.bots.reading import read_bot
from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span
from intentory.formats.tables.table import PADDING
from intentory.labels import join_labels, split_labels

PLAIN = ReadOptions()


def read(path):
    found = read_bot(path, PLAIN)
    return [example[:2] for example in found.examples] if found else []


FORMATS = {
    "nlu.yml": (rasa.why_not_rasa, rasa.dump_rasa),
    "agent.zip": (
        dialogflow.why_not_dialogflow,
        lambda rows: dialogflow.dump_dialogflow(rows, "en"),
    ),
    "train.txt": (fasttext.why_not_fasttext, fasttext.dump_fasttext),
}
AWKWARD = ["<script>", "=1+1", "../x", "a|b", "yes", "404", "null", "c++", "a/b", "A", "a", "退款"]
AWKWARD += [
    "none",
    "nlu_fallback",
    "- x",
    "# x",
    "x: y",
    "[a](b)",
    "__label__x",
    "a\nb",
    "C:\\users",
    "\\u0041",
    "y",
    "~",
]
cells = (
    (st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=8))
    .map(lambda cell: cell.strip(PADDING).strip().strip(PADDING))
    .filter(bool)
)
labels = cells.map(lambda cell: join_labels(split_labels(cell)))
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

NLU = """\
version: "3.1"
nlu:
- intent: yes
  examples: |
    - sure
    # - not this
    - fly to [Paris](city) or [NYC](city:new york) on [friday]{"entity": "day"}
- intent: 404
  metadata: {tone: flat}
  examples:
  - text: |
      007
    metadata: {tone: dry}
- intent: greet+chitchat/ask_name
  examples: |
    - hi, who are [you]?
- intent: nlu_fallback
  examples: |
    - blah
- intent: unwritten
  examples:
- synonym: new york
  examples: |
    - big apple
- lookup: city
  examples: |
    - Paris
    - 北京
stories:
- story: one
  steps:
  - intent: greet
"""


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return packed.getvalue()


@pytest.mark.parametrize("name", FORMATS)
@seeded
@given(rows=st.lists(st.tuples(cells, labels), max_size=6))
def test_what_a_format_accepts_reads_back(tmp_path_factory, name, rows):
    why_not, dump = FORMATS[name]
    held = [row for row in rows if not why_not(*row)]
    back = read(saved(tmp_path_factory.getbasetemp(), name, dump([Example(*row) for row in held])))
    if name == "train.txt":
        held = [(" ".join(text.splitlines()), label) for text, label in held]
    assert sorted(back) == sorted(held)


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("nlu.yml", "see [this](link)", "a"),
        ("nlu.yml", "hi", "=1+1"),
        ("nlu.yml", "hi", "nlu_fallback"),
        ("agent.zip", "hi", "a|b"),
        ("train.txt", "hi", "two words"),
        ("train.txt", "hi __label__b", "a"),
    ],
)
def test_what_a_format_cannot_hold_has_a_reason(name, text, label):
    assert FORMATS[name][0](text, label)
    assert not FORMATS[name][0]("hi [there]", "../x")


@pytest.mark.parametrize("name", FORMATS)
@seeded
@given(data=st.data())
def test_a_damaged_file_raises_only_our_error(tmp_path_factory, name, data):
    _, dump = FORMATS[name]
    content = bytearray(
        NLU.encode() if name == "nlu.yml" else dump([Example("hi", "a"), Example("yo", "b")])
    )
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content) - 1))
        content[at] = data.draw(st.sampled_from(b'\0\xff\n -:[{&*!|"\\') | st.integers(0, 255))
    try:
        assert all(map(len, read(saved(tmp_path_factory.getbasetemp(), name, bytes(content)))))
    except IntentoryError as error:
        assert name in str(error)


def test_rasa_examples_and_lookups(tmp_path):
    path = saved(tmp_path, "nlu.yml", "\ufeff" + NLU.replace("\n", "\r\n"))
    assert read(path) == [
        ("sure", "yes"),
        ("fly to Paris or NYC on friday", "yes"),
        ("007", "404"),
        ("hi, who are [you]?", "greet|chitchat/ask_name"),
        ("blah", "none"),
    ]
    bot = rasa.read_rasa(path, PLAIN)
    assert bot.lists == EntityLists({"big apple": "new york"}, {"city": ["Paris", "北京"]})
    assert bot.examples[1].spans == [
        Span(7, 12, "city"),
        Span(16, 19, "city", "new york"),
        Span(23, 29, "day"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("nlu: " + "[" * 100_000, "nest"),
        ("nlu: " + "[" * 51 + "]" * 51, "limit of 50 levels"),
        ("a: &a x\nb: [" + "*a, " * 1001 + "]", "1,000 aliases"),
        (
            "k0: &k0 words\n"
            + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(9)),
            "aliases repeat",
        ),
        ("nlu: []\nnlu: []", "line 2.*`nlu` is there twice"),
        ("nlu:\n- intent: a\n  examples: |\n    - a\n    - [b]{c}\n", "line 5, has bad entity"),
        ("nlu:\n- intent: a|b\n  examples: |\n    - hello\n", "joins labels"),
        ("nlu: words", "expected a list"),
    ],
    ids=range(8),
)
def test_bad_yaml_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(IntentoryError, match=cause):
        rasa.read_rasa(saved(tmp_path, "nlu.yml", content), PLAIN)


def test_names_stay_strings_for_any_yaml_reader():
    names = ["yes", "No", "404", "1e5", "null", "<script>", "a: b", "退款"]
    written = yaml.safe_load(rasa.dump_rasa([Example("hi", name) for name in names]))
    assert [item["intent"] for item in written["nlu"]] == names
    lines = rasa.domain_lines([*names, "none", "faq/price", "old"], known=["old"])
    assert yaml.safe_load(lines) == {"intents": sorted([*names, "faq"])}


AGENT = {
    "agent.json": {},
    "intents/book_it.json": {"name": "book: it"},
    "intents/book_it_usersays_en.json": [{"data": [{"text": "to "}, {"text": "Paris"}]}],
    "intents/book_it_usersays_zh-cn.json": [{"data": [{"text": "去"}, {"text": "北京"}]}],
    "intents/silent.json": {"name": "silent"},
    "intents/Fallback.json": {"name": "Fallback", "fallbackIntent": True},
    "intents/Fallback_usersays_en.json": [{"data": [{"text": "blah"}]}],
    "entities/city.json": {"name": "city"},
    "entities/city_entries_en.json": [{"value": "ny", "synonyms": ["NYC", "New York"]}],
    "entities/code.json": {"name": "code", "isRegexp": True},
    "entities/code_entries_en.json": [{"value": "[a-z]+", "synonyms": ["[a-z]+"]}],
}


@pytest.mark.parametrize("shape", ["zip", "folder in a zip", "unpacked"])
def test_dialogflow_examples_and_entities(tmp_path, shape):
    inside = "bot/" if shape == "folder in a zip" else ""
    path = saved(tmp_path, "a.zip", zipped({inside + name: each for name, each in AGENT.items()}))
    if shape == "unpacked":
        with zipfile.ZipFile(path) as archive:
            archive.extractall(path := tmp_path / "agent")
    examples = [("blah", "none"), ("to Paris", "book: it"), ("去北京", "book: it")]
    assert read(path) == examples
    assert read_bot(path, PLAIN).lists == EntityLists(
        {"NYC": "ny", "New York": "ny"}, {"city": ["NYC", "New York"]}, {"code": ["[a-z]+"]}
    )


@pytest.mark.parametrize(
    "phrases", ["[" * 100_000, "{", [3], [{"data": [{"text": "\ud800"}]}]], ids=range(4)
)
def test_a_malformed_agent_names_the_file(tmp_path, phrases):
    path = saved(tmp_path, "a.zip", zipped({"intents/a_usersays_en.json": phrases}))
    with pytest.raises(IntentoryError, match="a_usersays_en"):
        read(path)


def test_an_agent_that_expands_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("intentory.limits.EXPANDED_BYTES", 1000)
    path = saved(tmp_path, "a.zip", zipped({"intents/a_usersays_en.json": " " * 10**6}))
    with pytest.raises(IntentoryError, match="expands"):
        read(path)


def test_zip_entries_are_safe_and_distinct():
    packed = dialogflow.dump_dialogflow(
        [Example("hi", n) for n in ["../x", "..\\x", "A", "a"]], "en"
    )
    names = zipfile.ZipFile(io.BytesIO(packed)).namelist()
    assert len({name.lower() for name in names}) == 10
    assert not any(".." in name or "\\" in name or name.count("/") > 1 for name in names)


def test_fasttext_labels_may_stand_anywhere(tmp_path):
    path = saved(tmp_path, "t.txt", "\n__label__a __label__b one, two\nthree __label__c\nfour\n")
    assert read(path) == [("one, two", "a|b"), ("three", "c"), ("four", "")]
    assert not fasttext.read_fasttext(saved(tmp_path, "log.txt", "one\ntwo\n"), PLAIN)
