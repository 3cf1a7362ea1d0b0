"""No private detail reaches a report, an export or a model. The texts are model-written."""

import gzip
import zipfile

import pytest
from fakes import FakeEncoder, labelled

import intentory

DETAILS = {  # what is typed, and the part of it that must not get out
    "my name is Zorvane Quillfeather": "quillfeather",
    "for priya venkataraman": "venkataraman",
    "at 4417 Larkspur Avenue": "larkspur",
    "my pin is 739184": "739184",
    "card ending in 86421": "86421",
    "it is seven seven three nine one": "three nine",
    "https://shop.example/r?token=zxqvkt": "zxqvkt",
    "wrenfield dot o at gmail dot com": "wrenfield",
    "brumleigh@gmail": "brumleigh",
}
ANSWERS = ["Ottoline Fairweather", "kavinraj", "my name is Tiberius", "5582 and 9134"]
SECRETS = [*DETAILS.values(), "ottoline", "kavinraj", "tiberius", "5582 and"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A workspace with every cluster accepted, even the answers, and every detail confirmed."""
    folder = tmp_path_factory.mktemp("leaks")
    requests = labelled("refund", "password")["text"].to_list()
    private = [f"{text}, {detail}" for text in requests[::10] for detail in DETAILS]
    log = [*requests, *private * 3, *[*ANSWERS, "hi", "thanks"] * 20]
    work = intentory.discover(log, folder / "work", encoder=FakeEncoder())
    work.decide({cluster: f"intent_{cluster}" for cluster in work.clusters["cluster"]})
    work.answer({text: text.split()[1] for text in private})
    return folder


def leaked(*files):
    contents = []
    for file in files:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                contents += map(archive.read, archive.namelist())
        else:
            contents.append(
                gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
            )
    whole = b"".join(contents).lower()
    assert b"refund" in whole
    return [secret for secret in SECRETS if secret.encode() in whole]


def test_the_report_holds_none(folder):
    assert leaked(folder / "work" / "report.html") == []


@pytest.mark.parametrize(
    "name", ["clusters.csv", "examples.csv", "rasa.yml", "dialogflow.zip", "fasttext.txt"]
)
def test_an_export_holds_none(folder, name):
    intentory.export(folder / "work", name.partition(".")[0], folder / name)
    assert leaked(folder / name) == []


def test_a_model_holds_none(folder):
    intentory.train(folder / "work", method="fast").save(folder / "model")
    assert leaked(*(file for file in (folder / "model").rglob("*") if file.is_file())) == []
