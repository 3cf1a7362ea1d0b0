"""The numerical parts of `joint`, against slow and obvious versions where there is one."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from intentory.arrays import unit_rows
from intentory.discovery.describe.layout import layout
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import one_hot
from intentory.discovery.joint.mixture import Mixture, TokenView
from intentory.discovery.joint.neighbours import neighbour_graph, random_walk
from intentory.discovery.joint.solve import solve_joint
from intentory.discovery.joint.split import split
from intentory.discovery.joint.tree import Tree


@pytest.fixture
def random():
    return np.random.default_rng(0)


def blobs(random, count, size, noise):
    labels = np.repeat(np.arange(count), size)
    centres = random.normal(size=(count, 24))
    return unit_rows(centres[labels] + random.normal(0, noise, (len(labels), 24))), labels


def same_partition(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def test_the_tree_with_a_power_of_one_is_wards(random):
    points = random.normal(size=(60, 5))
    tree = Tree(points, np.arange(60))
    for count in (2, 7, 30):
        assert same_partition(tree.cut(count), fcluster(linkage(points, "ward"), count, "maxclust"))


def test_groups_kept_apart_never_merge():
    tree = Tree(np.array([[0.0], [0.1], [5.0], [5.1]]), np.arange(4), apart=2)
    assert tree.cut(2).tolist() == [0, 1, 1, 1]


def test_the_search_of_a_large_log_finds_the_nearest(random):
    points, _ = blobs(random, 50, 100, 0.8)
    graph = neighbour_graph(points, csr_array((len(points), 0)), 0)
    nearest = np.argsort(-points[:500] @ points.T, axis=1)[:, 1]
    assert (graph[np.arange(500), nearest] > 0).mean() > 0.98


def test_a_rows_evidence_is_what_the_other_rows_say(random):
    tokens, labels = random.random((30, 6)) < 0.4, random.integers(3, size=30)
    view = TokenView(csr_array(tokens), labels)
    view.strength = 10.0
    shares = tokens.sum(axis=0) / tokens.sum()
    for row, cluster in np.ndindex(30, 3):
        counts = tokens[(labels == cluster) & (np.arange(30) != row)].sum(axis=0)
        ratios = (counts + 10 * shares) / (counts.sum() + 10) / shares
        wanted = np.log(ratios[tokens[row]]).sum()
        assert view.evidence(labels)[row, cluster] == pytest.approx(wanted, abs=1e-4)


def test_clicks_count_as_far_as_they_are_informative(random):
    points, labels = blobs(random, 6, 200, 2.0)
    walk = random_walk(neighbour_graph(points, csr_array((len(points), 0)), 0))

    def accuracy(*views):
        found, _ = Mixture(points, list(views), walk).fit(labels, np.full(len(labels), -1), 5)
        return (found == labels).mean()

    assert accuracy(one_hot(labels)) > accuracy() + 0.03
    assert accuracy(one_hot(random.permutation(labels))) == pytest.approx(accuracy(), abs=0.005)


def test_a_cluster_splits_by_its_vectors_or_its_words(random):
    points, labels = blobs(random, 3, 50, 0.4)
    assert same_partition(split(points, csr_array((150, 0)), 3, 0), labels)
    assert same_partition(split(None, one_hot(labels), 3, 0), labels)


def test_equal_rows_still_split():
    assert set(split(np.ones((9, 4), np.float32), csr_array((9, 0)), 3, 0)) == {0, 1, 2}


def test_the_map_keeps_like_clusters_together(random):
    centres, family = blobs(random, 4, 6, 0.4)
    table = layout(np.arange(24) + 100, centres)
    assert (family[np.array(table["nearest"].to_list()) - 100] == family[:, None]).all()
    places = table.select("x", "y").to_numpy()
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    assert (family[np.argsort(distances, axis=1)[:, 1]] == family).all()


def test_labelled_rows_teach_the_metric(random):
    """Phrasing, in four directions, outweighs the intents. Two intents of six have labels."""
    points, labels = blobs(random, 6, 100, 0.3)
    points = unit_rows(np.hstack([points, random.normal(0, 1, (600, 4))])).astype(np.float32)
    empty, free = csr_array((600, 0), dtype=np.float32), np.full(600, -1)
    sides = np.zeros((600, 1))

    def solved(labelled):
        return solve_joint(
            Problem(empty, empty, empty, points, free, free, free > 0, labelled, sides, 6)
        )

    taught = solved(np.where(labels < 2, labels, -1))
    assert same_partition(taught.clusters, labels)
    assert not same_partition(solved(free).clusters, labels)
