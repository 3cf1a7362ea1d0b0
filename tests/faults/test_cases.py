"""Inputs that break other tools, through the command: each gets a sensible result or its cause."""

import json
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory.cli import main
from intentory.encoder.choice import open_encoder

WORDS = "refund password delivery invoice login price cancel upgrade contact hours".split()  # noqa: SIM905
SPANISH = [
    *("dónde está mi pedido", "quiero que me devuelvan el dinero", "no puedo entrar en mi cuenta"),
    *("a qué hora abre la tienda", "he olvidado la contraseña", "el paquete no ha llegado todavía"),
]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run a command line in the test's folder, check its status, and give what it said."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        monkeypatch.setattr("sys.argv", ["intentory", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        said = "".join(capsys.readouterr())
        assert ending.value.code == status, said
        return said

    return run


@pytest.fixture(params=["joint", "cim"])
def discover(request, cli, tiny_encoder):
    how = f"--encoder {tiny_encoder}" if request.param == "joint" else "--method cim"
    return lambda line, status=0: cli(f"discover {line} -o work {how}", status)


@pytest.fixture(params=["hybrid", "fast"])
def train(request, cli, tiny_encoder):
    how = f"--encoder {tiny_encoder}" if request.param == "hybrid" else "--method fast"
    return lambda line, status=0: cli(f"train {line} -o model {how}", status)


def write(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def queries():
    return intentory.Workspace("work").queries


def answers(*texts, model="model"):
    return [found.intent for found in intentory.load(model).predict(texts)]


@pytest.mark.parametrize(
    ("texts", "distinct"),
    [
        (["where is my parcel", "reset my password"], 2),
        (WORDS, 10),
        (["where is my parcel"] * 1_000, 1),
        (["🙂", "👍👍", "🔥", "❤️", "😡 😡"], 5),
        (["1", "22", "007", "404", "1e5", "12 34"], 6),
        (["?", "!!", "..."], 3),
    ],
    ids=["two", "single words", "identical", "emoji", "digits", "punctuation"],
)
def test_tiny_logs(texts, distinct, discover, cli):
    write("log.txt", *texts)
    discover("log.txt")
    cli("export work --format queries -o out.csv")
    found = pl.read_csv("out.csv", schema_overrides={"text": pl.String})
    assert (len(found), found["count"].sum()) == (distinct, len(texts))
    assert set(found["text"]) == set(texts)
    assert not found["cluster"].has_nulls()
    cli("export work --format clusters -o clusters.csv")
    assert pl.read_csv("clusters.csv")["traffic"].sum() == len(texts)


@pytest.mark.parametrize(
    ("name", "lines", "cause"),
    [
        ("log.csv", [], "is empty"),
        ("log.txt", [], "no queries"),
        ("log.txt", ["", "  "], "no queries"),
        ("log.csv", ["query,count"], "no queries"),
    ],
)
def test_a_log_with_nothing_in_it(name, lines, cause, cli):
    write(name, *lines)
    assert cause in cli(f"discover {name} -o work", status=2)
    assert not Path("work").exists()


def test_more_clusters_than_queries(discover):
    write("log.txt", *WORDS)
    assert re.search(r"\b50\b.*\b10\b|\b10\b.*\b50\b", discover("log.txt --clusters 50", status=2))
    assert "2,000" in discover("log.txt --clusters 1000000", status=2)


def test_one_huge_paste_stops_nothing(discover, train, cli):
    paste = "lorem ipsum " * 4_200
    table = pl.concat([labelled(), pl.DataFrame({"text": [paste], "label": "refund"})])
    table.write_csv("log.csv")
    assert "1 skipped (over 10,000 characters)" in discover("log.csv")
    train("log.csv")
    cli("predict model log.csv -o out.csv")
    assert pl.read_csv("out.csv")["text"].equals(table["text"])


def test_a_partly_labelled_spreadsheet_as_both_log_and_known(discover):
    rows = labelled().with_columns(label=pl.when(pl.int_range(pl.len()) % 10 == 0).then("label"))
    rows.write_excel("sheet.xlsx")
    assert "12 examples, 108 skipped (no label)" in discover("sheet.xlsx --known sheet.xlsx")
    found = queries().join(rows, on="text")
    assert len(found) == 120
    assert (found["covered_by"] == found["label"]).sum() == 12
    assert set(found["covered_by"].drop_nulls()) == set(rows["label"].drop_nulls())


def test_terms_with_counts_and_no_urls(discover):
    write("log.csv", "Search term,Searches", *(f"{word},{n + 1}00" for n, word in enumerate(WORDS)))
    discover("log.csv")
    assert queries()["count"].sum() == 5_500


def test_urls_of_every_shape(discover):
    urls = [
        *("shop.example.com/a", "https://shop.example.com:8443/b", "HTTP://WWW.SHOP.EXAMPLE.COM"),
        *("http://192.0.2.7:80/x", "192.0.2.7/y", "http://[2001:db8::1]:80/", "", "/help", "::"),
        "https://name:secret@shop.example.com/c",
    ]
    labelled().select("text", url=pl.Series(urls * 12)).write_csv("log.csv")
    discover("log.csv")
    assert len(queries()) == 120
    sites = set(intentory.Workspace("work").clusters["top_sites"].explode().drop_nulls())
    assert len([site for site in sites if "example.com" in site]) == 1
    assert not [site for site in sites if "secret" in site or ":8" in site or "http" in site]


def test_zero_negative_and_blank_counts(discover):
    write("log.csv", "query,url,count", "zero,a.com,0", "minus,a.com,-3", "blank,b.com,", "five,,5")
    assert "1 skipped (negative count)" in discover("log.csv")
    assert dict(queries().select("text", "count").rows()) == {"zero": 0, "blank": 1, "five": 5}


def test_a_log_with_no_traffic_at_all(discover):
    write("log.csv", "query,page,clicks", *(f"{word},https://a.com/{word},0" for word in WORDS))
    assert "nan" not in discover("log.csv").lower().split()
    assert len(queries()) == 10


def test_one_text_under_two_intents(discover, train):
    twice = pl.DataFrame({"text": "help me", "label": ["refund", "password"]})
    pl.concat([labelled("refund", "password"), twice]).write_csv("known.csv")
    assert "help me" in train("known.csv")
    assert answers("refund money back") == ["refund"]
    discover("known.csv --known known.csv")
    assert len(queries()) == 61


def test_a_single_intent(train):
    labelled("refund").write_csv("one.csv")
    train("one.csv")
    assert answers("i want refund money", "store opening hours") == ["refund", "none"]
    labelled("password", "track_order").with_columns(label=pl.lit("none")).write_csv("none.csv")
    train("one.csv none.csv")
    assert answers("i want refund money", "forgot my login password") == ["refund", "none"]


def test_too_many_intents(cli):
    write("many.csv", "text,label", *(f"query {n},intent_{n}" for n in range(2_001)))
    assert "2,000" in cli("train many.csv -o model --method fast", status=2)
    assert "2,000" in cli("discover many.csv --known many.csv -o work --method cim", status=2)


def test_predicting_a_file_that_has_answers_already(cli):
    intentory.train(labelled(), method="fast").save("model")
    write("in.csv", "id,text,intent,confidence", "007,refund money back,old,0.10", "8,,old,")
    assert "Read in.csv" in cli("predict model in.csv -o out.csv")
    found = pl.read_csv("out.csv", infer_schema=False)
    assert found.columns[2:] == [
        *("intent_input", "confidence_input", "intent", "confidence", "best_guess", "requests")
    ]
    assert found.select("id", "confidence_input", "intent").rows() == [
        ("007", "0.10", "refund"),
        ("8", None, "none"),
    ]


def test_predicting_a_column_that_is_not_text(cli):
    intentory.train(labelled(), method="fast").save("model")
    write("in.jsonl", json.dumps({"message": {"id": 7}}))
    assert "not text" in cli("predict model in.jsonl", status=2)


def test_a_log_that_is_a_twentieth_spanish(cli, tiny_encoder, monkeypatch):
    asked = []
    tiny = open_encoder(tiny_encoder)
    monkeypatch.setattr(
        "intentory.encoder.choice.open_encoder", lambda name: asked.append(name) or tiny
    )
    write("log.txt", *labelled()["text"][:114], *SPANISH)
    assert "not English" in cli("discover log.txt -o work")
    assert "multilingual" in asked[0]
    assert set(SPANISH) < set(queries()["text"])


def test_known_intents_renamed_or_deleted_between_runs(discover, cli):
    labelled().write_csv("log.csv")
    labelled("refund", "password").write_csv("known.csv")
    discover("log.csv --known known.csv")
    assert set(queries()["covered_by"].drop_nulls()) == {"refund", "password"}
    new = queries().filter(pl.col("covered_by").is_null())["cluster"][0]
    intentory.Workspace("work").name(new, "mine")
    labelled("refund").with_columns(label=pl.lit("money_back")).write_csv("known.csv")
    discover("log.csv --known known.csv")
    assert set(queries()["covered_by"].drop_nulls()) == {"money_back"}
    assert (len(queries()), queries()["cluster"].null_count()) == (120, 0)
    cli("train work -o model --method fast")
    assert set(intentory.load("model").intents) == {"money_back", "mine"}


def test_a_truncated_model(train, cli):
    labelled().write_csv("known.csv")
    train("known.csv")
    for file in [file for file in Path("model").rglob("[!.]*") if file.is_file()]:
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        assert "damaged" in cli("predict model --text hello", status=2)
        file.write_bytes(whole)
    shutil.rmtree(next(Path("model").glob("version-*")))
    assert "damaged" in cli("predict model --text hello", status=2)


def test_a_model_from_a_newer_release(cli):
    intentory.train(labelled(), method="fast").save("model")
    write("model/intentory.json", json.dumps({"kind": "model", "format": 99, "new": "layout"}))
    assert "Upgrade intentory" in cli("predict model --text hello", status=2)


def test_a_model_on_another_machine_with_no_cache_and_no_network(tiny_encoder, tmp_path, run):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    model = intentory.train(labelled(), encoder=str(encoder))
    model.save(tmp_path / "model")
    shutil.rmtree(encoder)
    (tmp_path / "model").rename(tmp_path / "moved")
    empty = dict.fromkeys(("HOME", "INTENTORY_CACHE", "HF_HOME"), str(tmp_path / "empty"))
    text = "claim my refund money"
    said = run("predict", "moved", "--text", text, env={**empty, "HF_HUB_OFFLINE": "1"}).stdout
    _, intent, confidence, *_ = said.splitlines()[-1].split("\t")
    assert intent == "refund"
    assert float(confidence) == pytest.approx(model.predict(text)[0].confidence, abs=1e-3)


def test_a_decisions_table_with_a_bad_row_changes_nothing(cli):
    work = intentory.discover(labelled().select("text"), "work", method="cim", clusters=4)
    good = f"{work.clusters['cluster'][0]},refund"
    for bad in ("999,other", "x,other", "2,a,b"):
        write("decisions.csv", "Decisions", "", "cluster,intent", good, "", bad)
        assert "line 6" in cli("review work --apply decisions.csv", status=2).lower()
        assert queries()["intent"].count() == 0


@pytest.mark.parametrize(
    "line",
    [
        "predict model log.csv -o log.csv",
        "predict model log.csv -o model/../log.csv",
        "discover log.csv -o log.csv --method cim",
        "train log.csv -o log.csv --method fast",
        "train work -o work --method fast",
        "export work --format rasa --force -o work/decisions.sqlite",
        "bootstrap graph.tsv log.csv -o graph.tsv",
        "tags build graph.tsv -o graph.tsv",
    ],
)
def test_an_output_that_is_an_input_is_refused(line, cli):
    labelled().write_csv("log.csv")
    write("graph.tsv", "subject\tpredicate\tobject", "Alien\tdirected_by\tRidley Scott")
    intentory.discover("log.csv", "work", method="cim", known="log.csv")
    intentory.train("log.csv", method="fast").save("model")
    files = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    assert "Choose another place" in cli(line, status=2)
    assert files == {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
