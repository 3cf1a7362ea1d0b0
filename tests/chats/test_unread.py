"""Hindi in Latin letters is not English, and not one intent. The texts are model-written."""

import numpy as np
from fakes import FakeEncoder, labelled

from intentory.arrays import unit_rows
from intentory.discovery.fitting.unread_language import without_language
from intentory.text.language import foreign_share, in_unread_language

ENGLISH = labelled()["text"].to_list()
WANTS = "refund", "order", "parcel", "password", "balance", "invoice"
HINDI = [
    f"{start} {want} {end}"
    for want in WANTS
    for start, end in [("mera", "kab aayega"), ("mujhe", "chahiye")]
]


def test_hindi_in_latin_letters_is_not_english():
    assert in_unread_language([*ENGLISH, *HINDI]) == [False] * len(ENGLISH) + [True] * len(HINDI)
    assert foreign_share([*ENGLISH, *HINDI]) == len(HINDI) / (len(ENGLISH) + len(HINDI))


def test_a_little_hindi_is_marked_but_does_not_change_the_encoder():
    texts = [f"where is order {number}" for number in range(1000)] + HINDI
    assert in_unread_language(texts) == [False] * 1000 + [True] * len(HINDI)
    assert foreign_share(texts) == 0


def test_a_language_of_no_list_is_found_by_its_short_words():
    tagalog = [f"nasaan na po ang {want} ko" for want in WANTS]
    assert sum(in_unread_language([*ENGLISH, *tagalog])) == len(tagalog)


def test_brands_and_languages_that_encoders_read_are_not_marked():
    products = [f"{brand} {item}" for brand in ("lg oled", "asus rog", "hp") for item in WANTS]
    spanish = [f"donde esta mi {want} por favor" for want in WANTS]
    assert not any(in_unread_language([*ENGLISH, *products, *spanish]))


def test_the_language_no_longer_draws_its_texts_together():
    texts = [*ENGLISH, *HINDI]
    vectors = unit_rows(FakeEncoder().encode(texts))
    vectors[-len(HINDI) :] = unit_rows(vectors[-len(HINDI) :] + 0.3)
    moved = without_language(texts, vectors)
    assert np.allclose(moved[: len(ENGLISH)], vectors[: len(ENGLISH)], atol=1e-6)
    assert gap(moved) < gap(vectors) / 2


def gap(vectors):
    return np.linalg.norm(vectors[-len(HINDI) :].mean(0) - vectors[: len(ENGLISH)].mean(0))


def test_a_few_texts_of_short_strange_words_are_taken_for_products():
    products = [f"asus rog rtx {want}" for want in WANTS]
    orders = [f"where is order {number}" for number in range(1000)]
    assert not any(in_unread_language(orders + products))
