"""Bootstrapping from well-known facts. The passages and queries are model-written."""

import polars as pl
import pytest

import intentory
from intentory import IntentoryError
from intentory.formats.markup import marked

FILMS = [  # title, director, whether they wrote it, star, producer
    ("Alien", "Ridley Scott", False, "Sigourney Weaver", "Walter Hill"),
    ("Jaws", "Steven Spielberg", False, "Roy Scheider", "David Brown"),
    ("Poltergeist", "Tobe Hooper", False, "JoBeth Williams", "Steven Spielberg"),
    ("The Departed", "Martin Scorsese", False, "Matt Damon", "Brad Pitt"),
    ("Fight Club", "David Fincher", False, "Brad Pitt", "Art Linson"),
    ("The Driver", "Walter Hill", True, "Bruce Dern", "Lawrence Gordon"),
    ("Avatar", "James Cameron", True, "Sam Worthington", "Jon Landau"),
    ("Inception", "Christopher Nolan", True, "Leonardo DiCaprio", "Emma Thomas"),
    ("Unforgiven", "Clint Eastwood", False, "Gene Hackman", "Clint Eastwood"),
]


def triples(rows):
    return pl.DataFrame(rows, ["subject", "relation", "object"], orient="row")


GRAPH = triples(
    [
        *((title, "directed_by", director) for title, director, *_ in FILMS),
        *((title, "written_by", director) for title, director, wrote, *_ in FILMS if wrote),
        *((title, "cast_member", star) for title, _, _, star, _ in FILMS),
        ("Unforgiven", "cast_member", "Clint Eastwood"),
        ("Alien", "filmed_at", "Shepperton Studios"),
    ]
)
PASSAGES = pl.DataFrame(
    [
        (
            title,
            f"{title} is a film {'written and ' * wrote}directed by {director}. It stars {star}. "
            f"It was produced by {producer}.",
        )
        for title, director, wrote, star, producer in FILMS
    ],
    ["title", "text"],
    orient="row",
)


def labels_of(found, words):
    return set(found.examples.filter(pl.col("text").str.contains(words))["label"])


@pytest.mark.parametrize("passages", [PASSAGES, PASSAGES["text"].to_list()])
def test_patterns_get_the_relations_that_hold(passages):
    found = intentory.bootstrap(GRAPH, passages)
    assert labels_of(found, "film directed by") == {"directed_by"}
    assert labels_of(found, "written and directed by") == {"directed_by|written_by"}
    assert labels_of(found, "stars") == {"cast_member"}
    assert not labels_of(found, "produced")
    assert found.unsupported == ["filmed_at"]
    assert found.evidence.filter(relation="directed_by")["mentions"].item() == len(FILMS)


def test_queries_are_mined_by_entities_and_cues():
    expected = {
        "who directed jaws": "directed_by",
        "who is the star of alien": "cast_member",
        "brad pitt films": "cast_member",
        "films directed by matt damon": "directed_by",
        "did ridley scott direct matt damon": "cast_member|directed_by",
        "mail brad pitt films to <email>": "cast_member",
    }
    log = [text.replace("<email>", "me@mail.example") for text in expected]
    log += ["films produced by brad pitt", "jaws trailer", "matt damon"]
    mined = intentory.bootstrap(GRAPH, PASSAGES, log=log).examples.filter(found_in="log")
    assert dict(mined["text", "label"].rows()) == expected


def test_chinese():
    films = [
        ("霸王别姬", "陈凯歌", "张国荣"),
        ("红高粱", "张艺谋", "巩俐"),
        ("花样年华", "王家卫", "梁朝伟"),
    ]
    graph = triples([r for t, d, s in films for r in ((t, "导演", d), (t, "主演", s))])
    passages = [f"《{title}》由{director}执导，{star}主演。" for title, director, star in films]
    found = intentory.bootstrap(graph, passages, log=["红高粱是谁执导的", "梁朝伟的电影"])
    assert labels_of(found, "^由陈凯歌执导$|是谁") == {"导演"}
    assert labels_of(found, "^张国荣主演$|的电影") == {"主演"}
    assert len(found.examples.filter(found_in="log")) == 2


def test_passages_about_something_else_are_an_error():
    with pytest.raises(IntentoryError, match="mentions two entities"):
        intentory.bootstrap(GRAPH, ["It rained all day."])


def test_the_command_keeps_its_inputs(run_here, tmp_path):
    GRAPH.write_csv(tmp_path / "graph.csv")
    PASSAGES.write_csv(tmp_path / "passages.csv")
    with pytest.raises(IntentoryError, match="input"):
        run_here("bootstrap", "graph.csv", "passages.csv", "-o", "graph.csv")
    assert pl.read_csv(tmp_path / "graph.csv").equals(GRAPH)


def test_a_model_from_the_graph_alone_finds_a_person_that_the_graph_lacks():
    log = [f"films directed by {film[1]}" for film in FILMS]
    log.append("my pin is 4821, films directed by Tobe Hooper")
    examples = intentory.bootstrap(GRAPH, PASSAGES, log=log).examples
    texts = marked(examples)["text"].to_list()
    assert "films directed by [Clint Eastwood](director)" in texts
    assert not any("4821" in text for text in texts)
    [found] = intentory.train(examples).predict("films directed by Greta Gerwig")[0].entities
    assert (found.value, found.type) == ("Greta Gerwig", "director")
