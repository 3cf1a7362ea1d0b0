"""No private detail reaches a report, an export, a model or a terminal. Texts are model-written."""

import gzip
import html
import json
import re
import zipfile

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory.commands.export import FORMATS

DETAILS = {  # what is typed, and the part of it that must not get out
    "my name is Zorvane Quillfeather": "quillfeather",
    "for priya venkataraman": "venkataraman",
    "ask oyelaran about it": "oyelaran",
    "Thanks, Priyanka Raghunathan": "raghunathan",
    "at 4417 Larkspur Avenue": "larkspur",
    "my pin is 739184": "739184",
    "card ending in 86421": "86421",
    "it is seven seven three nine one": "three nine one",
    "my pw is Tr0ub4dor&3": "tr0ub4dor",
    "marzipan is my password": "marzipan",
    "https://shop.example/r?token=zxqvkt": "zxqvkt",
    "wrenfield dot o at gmail dot com": "wrenfield",
    "brumleigh@gmail": "brumleigh",
    "mein Passwort ist Sommerwind": "sommerwind",
    "Lindenstraße 14": "lindenstra",
    "mi contraseña es mariposa": "mariposa",
    "merci pour Gaëlle Kerbrat": "kerbrat",
    "это Аркадий Вертинский": "вертинский",
    "寄给司徒浩南": "浩南",
}
ANSWERS = ["Ottoline Fairweather", "kavinraj", "my name is Tiberius", "5582 and 9134"]
SECRETS = [*DETAILS.values(), "ottoline", "kavinraj", "tiberius", "5582 and"]
REQUESTS = labelled("refund", "password")
PRIVATE = [f"{text}, {detail}" for text in REQUESTS["text"][::10] for detail in DETAILS]
AS_TYPED = "queries", "questions"
SUFFIXES = {"rasa": "yml", "fasttext": "txt", "rdf": "ttl"}
SUFFIXES |= dict.fromkeys(["dialogflow", "lex"], "zip")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A workspace with every cluster accepted, even the answers, and every detail confirmed."""
    folder = tmp_path_factory.mktemp("leaks")
    log = [*REQUESTS["text"], *PRIVATE * 3, *[*ANSWERS, "hi", "thanks"] * 20]
    dated = pl.DataFrame({"text": log, "date": "2026-03-02"})
    work = intentory.discover(dated, folder / "work", encoder=FakeEncoder())
    work.decide({cluster: f"refund_{cluster}" for cluster in work.clusters["cluster"]})
    work.answer({text: text.split()[1] for text in PRIVATE})
    return folder


def leaked(*outputs):
    """The secrets in some texts and files, also where JSON or HTML has escaped them."""
    whole = "".join(each if isinstance(each, str) else _content(each) for each in outputs)
    whole = re.sub(r"\\u[0-9a-f]{4}", lambda code: json.loads(f'"{code[0]}"'), whole)
    whole = html.unescape(whole).lower()
    assert "refund" in whole
    return [secret for secret in SECRETS if secret in whole]


def _content(path):
    if path.is_dir():
        return "".join(map(_content, path.iterdir()))
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    else:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return content.decode(errors="replace")


def test_the_search_finds_every_secret_where_texts_are_as_typed(folder):
    intentory.export(folder / "work", "queries", folder / "queries.jsonl")
    assert leaked(folder / "queries.jsonl") == SECRETS


def test_the_report_holds_none(folder):
    assert leaked(folder / "work" / "report.html") == []


@pytest.mark.parametrize("format", sorted({*FORMATS} - {*AS_TYPED, "entities"}))
def test_an_export_holds_none(folder, format):
    file = folder / f"{format}.{SUFFIXES.get(format, 'csv')}"
    language = {"lex": "en-US", "dialogflow": "en", "dialogflow-cx": "en"}.get(format)
    intentory.export(folder / "work", format, file, language=language)
    assert leaked(file) == []


@pytest.mark.parametrize("method", ["fast", "boost", "hybrid"])
def test_a_model_holds_none(folder, method):
    options = {"encoder": FakeEncoder()} if method == "hybrid" else {}
    intentory.train(folder / "work", method=method, **options).save(folder / method)
    assert leaked(folder / method) == []


def test_the_products_of_a_log_are_shown(run_here, tmp_path):
    frames = "refund my {} now|a {} refund please|refund the {} I got|no {} came, refund|refund {}"
    log = [*REQUESTS["text"], *(frame.format("zorblat") for frame in frames.split("|"))]
    work = intentory.discover(log, tmp_path / "work", encoder=FakeEncoder())
    work.answer({"refund zorblat": "refund"})
    assert "refund zorblat" in run_here("export", "work", "--format", "examples", "-o", "-").stdout


def test_a_run_shows_some_of_the_texts_that_it_read(run_here, tmp_path):
    (tmp_path / "log.txt").write_text("sunshine\nwhere is my refund\nrefund it to Oyelaran\n")
    said = run_here("discover", "log.txt", "-o", "work", "--method", "cim").stderr
    assert "Such as: where is my refund | refund it to <word>\n" in said


def test_the_commands_print_and_report_none(run_here, tmp_path):
    """The details are in wrongly labelled rows, which is what `evaluate` and `compare` list."""
    wrong = pl.DataFrame({"text": [*PRIVATE, *ANSWERS], "label": "other"})
    conflict = pl.DataFrame({"text": PRIVATE[:5], "label": "refund"})
    pl.concat([REQUESTS, wrong, conflict]).write_csv(tmp_path / "all.csv")
    REQUESTS.write_csv(tmp_path / "clean.csv")
    commands = [
        "discover all.csv -o work --method cim",
        "train clean.csv -o old --method fast",
        "train all.csv -o new --method fast",
        "evaluate old all.csv --report old.html",
        "evaluate old all.csv --baseline new --json",
        "evaluate all.csv --method fast --folds 2 --report folds.html",
        "compare old new all.csv --report compare.html",
    ]
    printed = [run_here(*command.split()) for command in commands]
    reports = [*tmp_path.glob("*.html"), tmp_path / "work" / "report.html"]
    assert len(reports) == 4
    assert leaked(*(done.stdout + done.stderr for done in printed), *reports) == []


def test_escape_codes_do_not_reach_the_terminal(run, run_here, tmp_path):
    text = "refund \x1b]0;title\x07 \x1b[2J \x9b31m now"
    REQUESTS.write_csv(tmp_path / "examples.csv")
    pl.DataFrame({"text": [text], f"note{text}": ["x"]}).write_csv(tmp_path / "log.csv")
    run_here("train", "examples.csv", "-o", "model", "--method", "fast")
    for done in (
        run("predict", "model", "log.csv"),
        run("predict", "model", "log.csv", "--text-column", "missing", status=2),
        run("predict", text, "log.csv", status=2),
    ):
        assert "[2J" in done.stdout + done.stderr
        assert not re.search("[\x1b\x07\x9b]", done.stdout + done.stderr)
    run_here("predict", "model", "log.csv", "-o", "answers.csv")
    assert pl.read_csv(tmp_path / "answers.csv")["text"][0] == text
