import shutil
import zipfile

import polars as pl
import pyoxigraph
import pytest
import yaml
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError, ReadOptions
from intentory.commands.export import FORMATS
from intentory.formats.examples import read_examples

PRIVATE = "refund money back jo@example.com 4111 1111 1111 1111"
BOTS = {
    "rasa": "new.yml",
    "dialogflow": "new.zip",
    "dialogflow-cx": "new.csv",
    "fasttext": "new.txt",
}


@pytest.fixture(scope="module")
def discovered(tmp_path_factory):
    texts = [*labelled()["text"], PRIVATE]
    days = [f"2026-03-{1 + number % 21:02}" for number in range(len(texts))]
    return intentory.discover(
        pl.DataFrame({"query": texts, "date": days}),
        tmp_path_factory.mktemp("exports") / "work",
        known=labelled("password")[::3],
        entities=pl.DataFrame({"name": ["sunday"], "type": ["day"]}),
        clusters=4,
        encoder=FakeEncoder(),
    )


@pytest.fixture
def work(discovered, tmp_path):
    return intentory.Workspace(shutil.copytree(discovered.path, tmp_path / "work"))


def name(work, query, intent):
    work.name(work.queries.filter(text=query)["cluster"][0], intent)


@pytest.mark.parametrize("format", BOTS)
def test_a_bot_gets_the_additions_masked(work, tmp_path, format):
    name(work, PRIVATE, "yes")
    work.move(PRIVATE, "yes")  # it is too unlike its cluster to be inferred
    name(work, "store hours sunday", "none")
    intentory.export(work, "examples", tmp_path / "all.parquet")
    examples = pl.read_parquet(tmp_path / "all.parquet")
    assert "refund money back <email> <number>" in examples["text"]
    additions = examples.filter(pl.col("origin") != "given")
    assert set(additions["label"]) == {"yes", "none"} < set(examples["label"])
    for everything, expected in [(False, additions), (True, examples)]:
        intentory.export(work, format, tmp_path / BOTS[format], everything=everything, force=True)
        back = read_examples(tmp_path / BOTS[format], ReadOptions())
        assert sorted(back.rows()) == sorted(expected.select("text", "label").rows())


@pytest.mark.parametrize("format", FORMATS)
def test_only_force_replaces_a_file(work, tmp_path, format):
    name(work, PRIVATE, "refund")
    target = tmp_path / {**BOTS, "rdf": "out.ttl", "lex": "out.zip"}.get(format, "out.csv")
    target.write_text("mine")
    with pytest.raises(IntentoryError, match="--force"):
        intentory.export(work, format, target)
    assert target.read_text() == "mine"
    intentory.export(work.path, format, target, force=True)
    assert target.read_bytes() != b"mine"
    if format != "questions":
        assert (b"jo@example.com" in target.read_bytes()) == (format == "queries")


def test_an_export_that_came_back_as_known_examples_is_not_lost_in_the_next(tmp_path):
    log, bot = labelled(), tmp_path / "bot"
    work = intentory.discover(log["text"].to_list(), tmp_path / "weeks", method="cim", clusters=4)
    first, second = work.clusters["cluster"][:2]
    work.name(first, "one")
    intentory.export(work, "rasa", bot / "new.yml")
    before = set(read_examples(bot / "new.yml", ReadOptions())["text"])
    intentory.discover(None, work.path, known=bot)
    work.name(second, "two")
    intentory.export(work, "rasa", bot / "new.yml", force=True)
    after = read_examples(bot / "new.yml", ReadOptions())
    assert set(after.filter(label="one")["text"]) >= before and "two" in after["label"]


@pytest.mark.parametrize(
    ("format", "wrong", "asked", "right"),
    [
        ("rasa", "a.csv", ".yml or .yaml", "a.YAML"),
        ("dialogflow", "a.json", ".zip", "a.zip"),
        ("fasttext", "a.csv", ".txt", "a.train"),
        ("rdf", "a.rdf", ".ttl", "a.ttl"),
    ],
)
def test_the_extension_has_to_suit_the_format(work, tmp_path, format, wrong, asked, right):
    name(work, PRIVATE, "refund")
    with pytest.raises(IntentoryError, match=f"in {asked}"):
        intentory.export(work, format, tmp_path / wrong)
    intentory.export(work, format, tmp_path / right)
    assert [file.name for file in tmp_path.glob("a.*")] == [right]


def test_an_export_never_lands_on_the_workspaces_own_files(work, tmp_path):
    name(work, PRIVATE, "refund")
    (tmp_path / "link.yml").symlink_to(work.path / "decisions.sqlite")
    own = [file for file in work.path.rglob("*") if file.is_file()]
    for target in [*own, tmp_path / "link.yml", work.snapshot.folder / "new.yml"]:
        with pytest.raises(IntentoryError, match="own files"):
            intentory.export(work, "rasa", target, force=True)
    intentory.export(work, "clusters", work.path / "clusters.csv")
    assert len(pl.read_csv(work.path / "clusters.csv")) == len(work.clusters)


def test_unfit_rows_are_named_and_skipped_only_when_asked(work, tmp_path):
    name(work, PRIVATE, "c+d")
    name(work, "store hours sunday", "hours")
    with pytest.raises(IntentoryError, match=r"refund.* as 'c\+d'.*--skip-unfit"):
        intentory.export(work, "rasa", tmp_path / "new.yml")
    assert not (tmp_path / "new.yml").exists()
    intentory.export(work, "rasa", tmp_path / "new.yml", skip_unfit=True)
    assert set(read_examples(tmp_path / "new.yml", ReadOptions())["label"]) == {"hours"}


def test_nothing_to_export_is_an_error(work, tmp_path, encoder):
    with pytest.raises(IntentoryError, match=r"no new examples.*--all"):
        intentory.export(work, "rasa", tmp_path / "new.yml")
    undated = intentory.discover(list(labelled()["text"]), tmp_path / "undated", encoder=encoder)
    with pytest.raises(IntentoryError, match="--date-column"):
        intentory.export(undated, "trends", tmp_path / "trends.csv")


def test_dialogflow_takes_a_language_and_keeps_out_intents_that_it_would_replace(
    work, tmp_path, caplog
):
    name(work, PRIVATE, "password")
    with pytest.raises(IntentoryError, match="already has password"):
        intentory.export(work, "dialogflow", tmp_path / "a.zip")
    name(work, "store hours sunday", "hours")
    intentory.export(work, "dialogflow", tmp_path / "a.zip", language="pt-BR")
    names = zipfile.ZipFile(tmp_path / "a.zip").namelist()
    assert names[2:] == ["intents/hours.json", "intents/hours_usersays_pt-br.json"]
    assert "already has password" in caplog.text
    with pytest.raises(IntentoryError, match="--language"):
        intentory.export(work, "dialogflow", tmp_path / "b.zip", language="../x")


def test_questions_go_out_and_come_back_as_answers(run_here, work, tmp_path):
    run_here("export", "work", "--format", "questions", "--count", 3, "-o", "q.csv")
    asked = pl.read_csv(tmp_path / "q.csv")
    assert (asked.columns, len(asked)) == (["text", "suggestion", "alternatives", "intent"], 3)
    asked.with_columns(intent=pl.lit("mine")).write_csv(tmp_path / "q.csv")
    run_here("review", "work", "--apply", "q.csv")
    assert set(intentory.Workspace(work.path).queries.filter(intent="mine")["text"]) == set(
        asked["text"]
    )


def test_the_command(run, run_here, work):
    name(work, PRIVATE, "yes")
    name(work, "store hours sunday", "password")
    printed = run_here("export", "work", "--format", "rasa", "-o", "new.yml").stdout
    assert yaml.safe_load(printed) == {"intents": ["yes"]}
    piped = run("export", "work", "--format", "rasa", "-o", "-").stdout
    assert list(yaml.safe_load(piped)) == ["version", "nlu"]
    months = run_here("export", "work", "--format=trends", "--period=month", "-o", "-").stdout
    assert {line.split("\t")[0] for line in months.splitlines()} == {"period", "2026-03-01"}


def test_private_sections_of_a_site_are_masked(tmp_path):
    log = pl.DataFrame({"query": ["my orders"], "url": ["shop.example/ann@example.com/orders"]})
    work = intentory.discover(log, tmp_path / "work", method="cim")
    intentory.export(work, "clusters", tmp_path / "clusters.parquet")
    assert "shop.example/<email>" in pl.read_parquet(tmp_path / "clusters.parquet")["top_sites"][0]


def test_rdf_has_no_answer_or_removed_text_as_an_example(work, tmp_path):
    def examples():
        intentory.export(work, "rdf", tmp_path / "new.ttl", force=True)
        triples = pyoxigraph.parse(path=tmp_path / "new.ttl")
        return [each.object.value for each in triples if each.predicate.value.endswith("example")]

    name(work, PRIVATE, "refund")
    answer, removed, *others = examples()
    work.set_kind(answer, "answer")
    work.remove_example(removed)
    assert set(examples()) & {answer, removed, *others} == set(others)


def test_a_refused_name_is_listed_once(work, tmp_path):
    name(work, PRIVATE, "退款")
    with pytest.raises(IntentoryError, match=r"and \d+ more as '退款'") as refusal:
        intentory.export(work, "lex", tmp_path / "bot.zip")
    assert str(refusal.value).count("a Lex intent's name") == str(refusal.value).count("退款") == 1
