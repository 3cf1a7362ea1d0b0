import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.names import name_key

FILMS = Gazetteer(
    {
        "The Dark": "film",
        "Dark Knight Rises": "film",
        "Wall-E": "film",
        "Amélie": "film",
        "Avatar": "film",
        "C": "language",
        "阿凡达": "电影",
        "上海": "城市",
        "耐克": "brand",
    },
    {"film": "http://example.org/Film"},
)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("who directed AVATAR?", ["AVATAR"]),
        ("avatars and myavatar", []),
        ("avatar's budget", ["avatar"]),
        ("the dark knight rises", ["dark knight rises"]),
        ("  the   dark,  avatar", ["the   dark", "avatar"]),
        ("avatar avatar", ["avatar", "avatar"]),
        ("İﬁ ＡＶＡＴＡＲ　trailer", ["ＡＶＡＴＡＲ"]),
        ("wall e or amelie or ame\u0301lie", ["wall e", "amelie", "ame\u0301lie"]),
        ("learn c++", []),
        ("我想看阿凡达和avatar预告", ["阿凡达", "avatar"]),
        ("上海天气", ["上海"]),
        ("马上海报就出来", []),
    ],
)
def test_entities_are_found_in_the_text_as_written(text, values):
    assert [text[entity.start : entity.end] for entity in FILMS.find(text)] == values


@settings(deadline=None)
@given(st.text(), st.text())
def test_offsets_survive_any_neighbours(before, after):
    found = FILMS.find(f"{before} Wall-E {after}")
    assert (len(before) + 1, "Wall-E") in [(entity.start, entity.value) for entity in found]
    assert all(name_key(entity.value) in FILMS.types for entity in found)


def test_entities_are_replaced_by_their_type():
    assert FILMS.replace("Is Avatar like Wall-E?") == "Is film like film?"
    assert FILMS.replace("阿凡达的导演") == "电影的导演"
    assert FILMS.replace("耐克air") == "brand air"
    assert Gazetteer({}).replace("Avatar") == "Avatar"


def test_a_query_may_be_only_an_entity():
    texts = ["Avatar!", "avatar 阿凡达", "avatar trailer", "see avatar", "film", ""]
    assert [text for text in texts if FILMS.is_only_entity(text)] == texts[:2]


def test_a_saved_gazetteer_is_the_same(tmp_path):
    FILMS.save(tmp_path / "entities")
    again = Gazetteer.load(tmp_path / "entities")
    assert (again.types, again.classes) == (FILMS.types, FILMS.classes)
