import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from intentory.discovery.chats.speech import asking_sentences, with_speech_cut
from intentory.discovery.fitting.contact_details import parted_by_detail
from intentory.discovery.fitting.problem import Problem, Solution


@pytest.mark.parametrize(
    ("turn", "cut"),
    [
        ("oh, great. my dog ate it. i need a new passport. thanks", "i need a new passport"),
        ("well, it rained all week. is the pool open? it was shut", "is the pool open"),
        ("yeah. the boiler leaks. ok", "the boiler leaks"),
        ("ok. can i pay 3.50 on shop.example", "can i pay 3.50 on shop.example"),
        ("ok. yes", "ok. yes"),
        ("", ""),
    ],
)
def test_a_turn_is_cut_to_what_it_asks(turn, cut):
    assert asking_sentences(pl.Series([turn])).to_list() == [cut]


@pytest.mark.parametrize(("opening", "cut"), [("Oh, OK. ", True), ("", False)])
def test_only_a_log_of_speech_is_cut(opening, cut):
    texts = [f"{opening}Parcel {n} was wet. Can I get a refund?" for n in range(60)]
    queries = pl.DataFrame({"text": texts}).with_columns(
        prepared=pl.col("text").str.to_lowercase(), by_rule=pl.lit(None, pl.String)
    )
    assert with_speech_cut(queries)["prepared"].str.contains("wet").all() != cut


def parted(texts, new=None, covered_by=-1):
    points = np.array([[1, "mail" in text or "inbox" in text] for text in texts], np.float32)
    none, empty = np.full(len(texts), -1), csr_array((len(texts), 0))
    problem = Problem(empty, empty, empty, points, none, none, none > 0, new)
    solution = Solution(none + 1, np.ones(len(texts)), points, np.array([covered_by]))
    return parted_by_detail(problem, solution, texts)


BOTH = ["change my address"] * 12 + ["change my email address"] * 12 + ["i have a new inbox"]


def test_different_contact_details_get_a_cluster_each():
    solution = parted(BOTH)
    assert solution.clusters.tolist() == [0] * 12 + [1] * 13
    assert solution.covered_by.tolist() == [-1, -1]


def test_a_given_number_a_known_intent_and_a_few_mentions_part_nothing():
    for solution in parted(BOTH, new=1), parted(BOTH, covered_by=0), parted(BOTH[:15]):
        assert not solution.clusters.any()
