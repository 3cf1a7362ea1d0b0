"""The manual's examples run as written, and what it points to exists."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest
from pyoxigraph import RdfFormat, Store
from typer.main import get_command

import intentory
from intentory.cli import app

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("sample/**/*.md"), *ROOT.glob("docs/**/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


def commands_in(block):
    lines = (line for line in block.splitlines() if line.startswith("intentory "))
    return [shlex.split(line, comments=True)[1:] for line in lines]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Run a page's `python` and `sh` blocks beside a copy of the sample, and give their output."""
    shutil.copytree(ROOT / "sample", tmp_path / "sample")
    monkeypatch.chdir(tmp_path)

    def follow(page):
        for language, block in blocks_of(page):
            if language == "python":
                exec(block, {})
            elif language == "sh":
                for arguments in commands_in(block):
                    assert not app(arguments, standalone_mode=False)
        return "".join(capsys.readouterr())

    return follow


def test_the_readme(follow):
    said = follow("README.md")
    for shown in ("Suggested name", "Already covered", "is new", "has grown", "fails more often"):
        assert shown in said


def test_the_chatbot_guide(follow):
    follow("docs/guides/chatbot-logs.md")
    texts = ["can someone fix my gears tomorrow", "where's my parcel", "who won the football"]
    answers = intentory.load("model").predict(texts)
    assert [answer.intent for answer in answers] == ["book_repair", "track_order", "none"]


def test_the_search_guide(follow):
    follow("docs/guides/search-clicks.md")
    assert "workshop" in Path("search-clusters.csv").read_text(encoding="utf-8")


def test_the_knowledge_graph_guide(follow):
    said = follow("docs/guides/knowledge-graph.md")
    assert "No evidence was found for: allergen." in said
    assert "tiramisu\tcalories" in said
    texts = ["does samosa freeze well", "is there garlic in paella", "greek dishes with lamb"]
    intents = [set(each.intents) for each in intentory.load("model").predict(texts)]
    assert intents == [{"freezing"}, {"ingredient"}, {"cuisine", "ingredient"}]

    graph = Store()
    for file in ("sample/graph/food.ttl", "new-intents.ttl"):
        graph.load(path=file, format=RdfFormat.TURTLE)
    can_be_asked = graph.query(
        """PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
        SELECT ?name { [] rdfs:label ?name ; rdfs:domain ?type .
                       [ a ?type ; rdfs:label "Ramen" ] }"""
    )
    assert {row["name"].value for row in can_be_asked} == {"calories", "freezing"}
    assert {"paella", "tiramisu"} <= set(pl.read_csv("entities.csv")["name"])


def test_the_python_reference(follow):
    assert "('frame_size',)" in follow("docs/reference/python.md")


def test_the_notebook(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT / "sample")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = {}
    for cell in json.loads(Path("tour.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["comparison"].gain_interval[0] > 0.2


def test_the_command_reference_is_current():
    generator = runpy.run_path(str(ROOT / "docs/reference/generate.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"]()


@each_page
def test_commands_that_are_not_run_would_parse(page):
    for _, block in blocks_of(page):
        for arguments in commands_in(block):
            command = get_command(app)
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            command.make_context("intentory", arguments)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_modules_that_the_methods_point_to_exist():
    text = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/methods/*.md"))
    text += (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = re.findall(r"`(\w+/(?:\w+/)*(?:\w+\.py)?)`", text)
    assert paths
    folders = (ROOT, ROOT / "src/intentory")
    assert [path for path in paths if not any((each / path).exists() for each in folders)] == []
