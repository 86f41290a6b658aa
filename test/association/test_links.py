import numpy as np

from msoinn_ros.association.links import Associations, co_occurrences

LINKS = {(("arm", 0), ("camera", 0)): 5, (("arm", 1), ("camera", 1)): 3}


def test_wins_are_paired_by_time_and_strays_are_left_out():
    wins = {
        "camera": (np.array([10, 20, 30]), np.array([7, -1, 8])),
        "arm": (np.array([9, 18, 24, 31]), np.array([1, 1, 1, 2])),
    }
    assert co_occurrences(wins) == {(("arm", 1), ("camera", 7)): 1, (("arm", 2), ("camera", 8)): 1}


def test_links_follow_their_nodes_through_a_join_and_a_split():
    arm = {0: 0, 1: 1}
    joined = Associations(LINKS, {"arm": arm, "camera": {0: 0, 1: 0}})
    assert joined.strongest("camera", 0, "arm") == (0, 5 / 8)
    assert joined.partners("arm", 1, "camera") == {0: 3}
    split = Associations(LINKS, {"arm": arm, "camera": {0: 0, 1: 1}})
    assert list(split.pairs("camera", "arm")) == [(0, 0, 5), (1, 1, 3)]
    assert split.strongest("camera", 2, "arm") is None
