"""Weighing and proposing entities. The queries are model-written."""

from itertools import product

import polars as pl

import intentory
from intentory import ReadOptions
from intentory.knowledge.entities import build_gazetteer
from intentory.knowledge.proposal import propose_entities

FILMS = ["Black Swan", "Toy Story", "Blade Runner", "Top Gun", "Fight Club", "Iron Man", "Avatar"]
FILMS += ["Star Wars", "Mad Max", "Pulp Fiction", "Jurassic Park", "Groundhog Day", "King Kong"]
FRAMES = ["who directed {}", "show me the cast of {}", "look up the movie {}", "is {} any good"]
FRAMES += ["which movie is like {}", "find a movie like {} and play it"]
QUERIES = [frame.format(film.lower()) for frame, film in product(FRAMES, FILMS)]
GOODS = [" ".join(p) for p in product(["velora", "kestrel", "lumio"], ["tent", "kettle", "helmet"])]
SHOP = ["{} size guide", "is the {} in stock", "return my {}", "{} reviews"]


def gazetteer(names, texts):
    return build_gazetteer(names, texts, ReadOptions())


def test_ordinary_words_do_not_eat_the_queries():
    films = gazetteer([*FILMS, "Up", "It", "Show Me", "Cast"], QUERIES)
    assert films.replace("show me the cast of avatar") == "show me the cast of movie"
    assert films.replace("look it up") == "look it up"


def test_without_a_log_only_common_words_are_dropped():
    assert set(gazetteer(["Up", "Show Me", "Avatar", "我们", "阿凡达"], []).types) == {
        "avatar",
        "阿 凡 达",
    }


def test_private_names_are_not_kept():
    assert list(gazetteer(["someone@mail.example", "order 9876543210", "Avatar"], []).types) == [
        "avatar"
    ]


def test_the_log_chooses_between_a_names_types():
    cities = ["Cape Town", "New Delhi", "San Diego", "Hong Kong", "Buenos Aires"]
    names = [*FILMS, *cities, "Casablanca", "Casablanca", "Chicago", "Chicago"]
    types = ["film"] * len(FILMS) + ["city"] * len(cities) + ["film", "city"] * 2
    texts = [
        *QUERIES,
        "who directed casablanca",
        *(f"weather in {c}" for c in [*cities, "chicago"]),
    ]
    found = gazetteer(pl.DataFrame({"name": names, "type": types}), texts).types
    assert (found["casablanca"], found["chicago"]) == ("film", "city")


def test_plurals_and_shortened_names_in_use_are_added():
    texts = [frame.format(good) for frame, good in product(SHOP, [*GOODS, "tent", "lumio kettles"])]
    shop = gazetteer(GOODS, texts)
    assert shop.replace("tent or lumio kettles") == "item or item"


def test_a_plain_list_has_a_chinese_type_in_a_chinese_log():
    assert gazetteer(["电饭煲"], ["电饭煲怎么退货"]).replace("電飯煲多少钱") == "物品多少钱"


def shop_queries(frames=SHOP, goods=GOODS):
    return [frame.format(good) for frame, good in product(frames, goods)]


def test_what_varies_inside_frames_is_proposed():
    assert set(propose_entities(shop_queries())["name"]) == set(GOODS)
    goods = ["冰箱", "电视", "空调", "耳机", "键盘", "帐篷", "头盔"]
    queries = shop_queries(["{}怎么退货", "{}的尺寸", "请问{}保修多久"], goods)
    assert set(propose_entities(queries)["name"]) == set(goods)


def test_names_of_several_parts_are_proposed_without_the_words_of_intents():
    goods = [f"{brand} {good}" for brand in ("lumio", "ferrox", "velora") for good in GOODS]
    frames = ["{} in stock", "{} return policy", "{} error", "learn {}", "cancel {} order"]
    assert set(propose_entities(shop_queries(frames, goods))["name"]) == set(goods)


def test_the_exported_list_can_be_passed_back_and_holds_nothing_private(tmp_path, encoder):
    private = [f"user{i}@mail.example" for i in range(9)]
    log = shop_queries(goods=GOODS + private)
    work = intentory.discover(log, tmp_path / "work", encoder=encoder)
    intentory.export(work, "entities", tmp_path / "proposed.csv")
    assert set(pl.read_csv(tmp_path / "proposed.csv")["name"]) == set(GOODS)
    work = intentory.discover(None, work.path, entities=tmp_path / "proposed.csv", encoder=encoder)
    intentory.export(work, "entities", tmp_path / "used.csv")
    assert dict(pl.read_csv(tmp_path / "used.csv")["name", "queries"].rows()) == dict.fromkeys(
        GOODS, len(SHOP)
    )


def test_a_catch_all_types_plain_words_are_not_replaced():
    kinds = {"genre": "horror", "language": "danish", "film": "black swan"}
    rows = [(name, kind) for kind, name in kinds.items()]
    rows += [(name, "tag") for name in [*kinds.values(), "zombies", "road trip"]]
    entities = pl.DataFrame(rows, ["name", "type"], orient="row")
    assert gazetteer(entities, []).replace("zombies or road trip") == "zombies or tag"
