import gzip

import polars as pl
import pytest
from pyoxigraph import RdfFormat, parse, serialize

from intentory import IntentoryError, ReadOptions
from intentory.formats.entities import read_entities
from intentory.formats.graphs import read_graph
from intentory.formats.roles import object_word

TURTLE = """
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
:FeatureFilm a owl:Class ; rdfs:label "feature film" ; rdfs:subClassOf :Work .
:P57 rdfs:label "directed by" .
:Q1 a :Work, :FeatureFilm, owl:Thing ; rdfs:label "Alien (film)"@en, "异形"@zh ;
    skos:altLabel "Star Beast" ; :P57 :Ridley_Scott ; :released "1979-05-25" ; :cut [ :of :Q9 ] .
:Q2 a :Work ; rdfs:label "Dune" .
"""
TRIPLES = "Alien\tdirected_by\tRidley Scott\nHeat\tdirected_by\tMichael Mann\n"


def types_in(source):
    return dict(read_entities(source, ReadOptions()).select("name", "type").iter_rows())


@pytest.mark.parametrize("name", ["g.ttl", "g.nt", "g.rdf", "g.nt.gz"])
def test_rdf_gives_labels_aliases_and_the_narrowest_type(tmp_path, name):
    syntax = RdfFormat.from_extension(name.split(".")[1])
    data = serialize(parse(TURTLE, RdfFormat.TURTLE), format=syntax)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert types_in(tmp_path / name) == {
        **dict.fromkeys(["Alien", "Alien (film)", "异形", "Star Beast"], "feature film"),
        **dict.fromkeys(["1979", "1979-05-25"], "released"),
        "Dune": "work",
        "Ridley Scott": "director",
    }
    relations = read_graph(tmp_path / name, ReadOptions()).triples["relation"]
    assert set(relations) == {"directed_by", "released", "cut", "of"}


@pytest.mark.parametrize("header", ["subject\trelation\tobject\n", "Head\tPredicate\tTail\n", ""])
def test_a_table_of_triples_with_or_without_a_header(tmp_path, header):
    (tmp_path / "g.tsv").write_text(header + TRIPLES + "Alien\talias\tStar Beast\n")
    graph = read_graph(tmp_path / "g.tsv", ReadOptions())
    assert graph.triples["object"].to_list() == ["Ridley Scott", "Michael Mann"]
    types = types_in(tmp_path / "g.tsv")
    assert types["Michael Mann"] == "director"
    assert types["Star Beast"] == types["Heat"] != "director"


def test_subjects_of_unrelated_relations_are_different_types():
    rows = [("Alien", "directed_by", "Ridley Scott"), ("Noma", "located_in", "Copenhagen")]
    types = types_in(pl.DataFrame(rows, ["subject", "relation", "object"], orient="row"))
    assert len(set(types.values())) == 4


@pytest.mark.parametrize(
    ("relation", "word"),
    [
        ("starred_actors", "actor"),
        ("writtenBy", "writer"),
        ("produced_by", "producer"),
        ("in_language", "language"),
        ("hasCategories", "category"),
        ("address", "address"),
        ("born_in", "place"),
        ("导演", "导演"),
    ],
)
def test_a_relation_names_its_objects(relation, word):
    assert object_word(relation) == word


def test_tables_lists_and_lookups(tmp_path):
    (tmp_path / "a.csv").write_text("sku,Name,Type\n1,Kettle,product\n2,,product\n")
    (tmp_path / "b.txt").write_text("Kettle\nTent, large\n")
    (tmp_path / "b.csv").write_text("Kettle\nTent\n")
    (tmp_path / "c.yml").write_text("nlu:\n- lookup: city\n  examples: |\n    - Oslo\n")
    assert types_in(tmp_path / "a.csv") == {"Kettle": "product"}
    assert list(types_in(tmp_path / "b.txt")) == ["Kettle", "Tent, large"]
    assert list(types_in(tmp_path / "b.csv")) == ["Kettle", "Tent"]
    assert types_in(tmp_path / "c.yml") == {"Oslo": "city"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.ttl", "<http://example.org/a> oops .", "not valid Turtle.*line 1"),
        ("g.rdf", "<html><body>", "not valid RDF/XML"),
        ("g.nt", "", "no entity"),
        ("g.csv", "colour,size\nred,2\n", "`colour`, `size`"),
        ("g.csv", "name,type\n", "no entities"),
        ("g.csv", "subject,relation,object\n", "no entity"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(IntentoryError, match=cause):
        types_in(tmp_path / name)
