import numpy as np
from scipy.sparse import csr_array

from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import one_hot
from intentory.discovery.joint.wordings import merged_wordings


def test_a_shared_site_joins_a_cluster_only_to_its_nearest():
    # The first two clusters share a site and are each other's nearest. The next two share one too
    # and are alike, but each is nearer to a neighbour. The rest keep those sites from being common.
    degrees = [0, 10, 100, 140, 90, 150, *range(200, 320, 20)]
    sites = [0, 0, 1, 1, *range(2, 10)]
    clusters = np.repeat(np.arange(len(sites)), 4)
    angles = np.radians(degrees)[clusters]
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    empty, free = csr_array((len(points), 0)), np.full(len(points), -1)
    clicks, sides = one_hot(np.array(sites)[clusters]), np.zeros((len(points), 0))
    problem = Problem(empty, clicks, empty, points, free, free, free >= 0, free, sides)
    assert merged_wordings(problem, clusters, points)[::4].tolist() == [0, *range(11)]
