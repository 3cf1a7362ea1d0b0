"""The manual's examples run as written, and what it points to exists."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import intentory

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "sample/README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.fixture
def follow(run, tmp_path, monkeypatch):
    """Run a page's Python blocks and intentory commands beside a copy of the sample."""
    shutil.copytree(ROOT / "sample", tmp_path / "sample")
    monkeypatch.chdir(tmp_path)

    def follow(page):
        said = ""
        text = (ROOT / page).read_text(encoding="utf-8")
        for language, block in re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL):
            if language == "python":
                exec(block, {})
                continue
            for program, *arguments in (shlex.split(line, True) for line in block.splitlines()):
                said += run(*arguments).stdout if program == "intentory" else ""
        return said

    return follow


def test_the_readme(follow):
    assert "Suggested name" in follow("README.md")


def test_the_chatbot_guide(follow):
    follow("docs/guides/chatbot-logs.md")
    texts = ["can someone fix my gears tomorrow", "where's my parcel", "who won the football"]
    answers = intentory.load("model").predict(texts)
    assert [answer.intent for answer in answers] == ["book_repair", "track_order", "none"]


def test_the_search_guide(follow):
    follow("docs/guides/search-clicks.md")
    assert "workshop" in Path("search-clusters.csv").read_text(encoding="utf-8")


def test_the_python_reference(follow, capsys):
    follow("docs/reference/python.md")
    follow("docs/methods/click-intent-model.md")
    assert "('frame_size',)" in capsys.readouterr().out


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
