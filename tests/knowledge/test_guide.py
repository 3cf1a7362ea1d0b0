"""The knowledge graph guide's commands, as written, with the real encoder."""

import re
import shlex
import shutil
from pathlib import Path

import polars as pl
from pyoxigraph import RdfFormat, Store

import intentory

ROOT = Path(__file__).parents[2]


def test_the_guide_runs(run_here, tmp_path):
    shutil.copytree(ROOT / "sample/graph", tmp_path / "sample/graph")
    guide, said = (ROOT / "docs/guides/knowledge-graph.md").read_text(encoding="utf-8"), {}
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", guide, re.DOTALL):
        if language == "python":
            exec(block, {})
            continue
        for _, *arguments in map(shlex.split, block.splitlines()):
            said[arguments[0]] = run_here(*arguments)

    assert "No evidence was found for: allergen." in said["bootstrap"].stderr
    assert "calories" in said["predict"].stdout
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
