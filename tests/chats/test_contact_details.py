import numpy as np
from scipy.sparse import csr_array

from intentory.discovery.fitting.contact_details import parted_by_detail
from intentory.discovery.fitting.problem import Problem, Solution


def parted(texts, new=None, covered_by=-1):
    points = np.array([[1, "mail" in text or "inbox" in text] for text in texts], np.float32)
    none, empty = np.full(len(texts), -1), csr_array((len(texts), 0))
    problem = Problem(empty, empty, empty, points, none, none, none > 0, none, empty, new)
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
