"""teach, place and remove."""

import numpy as np
import pytest
from point_streams import frozen, long_stream

from msoinn_ros import MSoinn
from msoinn_ros.errors import MsoinnError


def held(*values, count=10):
    """One-dimensional rows that stay at each value in turn."""
    return np.repeat(np.array(values, float), count)[:, np.newaxis]


def test_a_steady_showing_is_one_taught_node():
    network = MSoinn(tau=0.05)
    rows = np.random.default_rng(0).normal(1, 0.01, (300, 64))
    assert set(network.teach(rows)) == {0}
    assert network.taught.tolist() == [True]


def test_views_far_apart_are_one_cluster():
    network = MSoinn(tau=1)
    network.teach(held(0, 10))
    network.teach(held(20), [0])
    network.partial_fit(held(50, count=5000))
    assert network.predict(held(0, 10, 20, 5, count=1)).tolist() == [0, 0, 0, -1]


def test_a_stray_row_stays_untaught_and_is_pruned():
    network = MSoinn(tau=1)
    assert network.teach([[9], [0], [0], [0]]).tolist() == [-1, 1, 1, 1]
    assert network.taught.tolist() == [False, True]
    network.partial_fit(held(0, count=700))
    assert network.node_ids.tolist() == [1]


def test_the_same_stray_in_every_lesson_is_never_taught():
    network = MSoinn(tau=1)
    network.teach(held(0))
    for _ in range(100):
        assert network.teach([[0], [0], [9]], [0]).tolist() == [0, 0, -1]


def test_a_lesson_of_strays_teaches_its_central_row():
    network = MSoinn(tau=1)
    assert network.teach([[0], [10], [25]]).tolist() == [-1, 1, -1]


def test_clean_ups_in_a_lesson_spare_its_nodes():
    network = MSoinn(tau=1, cleanup_interval=1, patience=0, max_nodes=1)
    assert network.teach([[0], [5], [9], [0], [5], [9]]).tolist() == [0, 1, 2, 0, 1, 2]


def test_other_taught_nodes_neither_win_nor_move_nor_get_an_edge():
    network = MSoinn(tau=1)
    network.teach(held(0))
    assert set(network.teach(held(0.25))) == {1}
    assert network.patterns.ravel().tolist() == [0, 0.25]
    assert network.signals.tolist() == [10, 10]
    assert len(network.edges) == 0


def test_named_clusters_merge_under_the_oldest_id():
    network = MSoinn(tau=1)
    for value in (0, 10, 20):
        network.teach(held(value))
    network.teach(held(20), [2, 0])
    assert network.node_clusters.tolist() == [0, 1, 0]


def test_a_lesson_takes_its_winners_out_of_an_untaught_cluster():
    network = MSoinn(tau=1).partial_fit(np.random.default_rng(0).uniform(0, 10, (2000, 1)))
    assert set(network.node_clusters) == {0}
    (node,) = set(network.teach(held(5)))
    assert network.node_ids[network.node_clusters == node].tolist() == [node]
    assert node not in network.edges


def test_plain_learning_neither_drags_nor_merges_nor_widens_taught_clusters():
    network = MSoinn(tau=1)
    network.teach(held(0))
    network.teach(held(6))
    sweep = np.linspace(-20, 26, 5000)[:, np.newaxis]
    network.partial_fit(np.vstack([sweep, sweep[::-1]] * 3))
    assert len(network) > 20
    assert network.patterns[network.taught].ravel().tolist() == [0, 6]
    answers = network.predict(sweep)
    assert np.abs(sweep[answers == 0]).max() <= 1
    assert np.abs(sweep[answers == 1] - 6).max() <= 1


@long_stream
def test_fifty_things_outlast_distractors_and_lessons_without_growth():
    rng, network = np.random.default_rng(0), MSoinn(tau=0.03)
    things = rng.random((50, 32))
    clusters = [network.teach(rng.normal(thing, 0.01, (20, 32)))[0] for thing in things]
    sizes = []
    for _ in range(10):
        for thing, cluster in zip(things, clusters, strict=True):
            network.partial_fit(rng.random((200, 32)))
            network.teach(rng.normal(thing, 0.01, (20, 32)), [cluster])
        sizes.append(len(network))
    assert network.next_id > 100_000
    assert max(sizes[5:]) <= max(sizes[:5])
    assert network.taught.sum() == 50
    assert network.predict(things).tolist() == clusters


def test_place_moves_every_node_of_one_cluster():
    network = MSoinn(tau=1)
    network.teach(held(0, 5))
    network.teach(held(10))
    network.place(0, [20.000001])
    assert network.patterns.ravel().tolist() == [20.000001, 20.000001, 10]
    assert network.predict([[0], [20]]).tolist() == [-1, 0]


def test_remove_drops_one_cluster_and_its_ids_for_good():
    network = MSoinn(tau=1)
    network.teach(held(0, 1.2))
    network.teach(held(10, 11.2))
    network.remove(0)
    assert network.edges.tolist() == [[2, 3]]
    assert network.predict([[0], [10]]).tolist() == [-1, 2]
    assert network.teach(held(0))[0] == 4


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda network: network.teach(held(0), [7]), "no cluster 7"),
        (lambda network: network.teach(held(0), [0, 1]), "Cluster 1 was never taught"),
        (lambda network: network.teach([]), "at least one pattern"),
        (lambda network: network.teach([[0], [np.nan]], [0]), "finite"),
        (lambda network: network.place(7, [0]), "no cluster 7"),
        (lambda network: network.place(0, [0, 1]), "2 values"),
        (lambda network: network.remove(-1), "no cluster -1"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(action, cause):
    network = MSoinn(tau=1)
    network.teach(held(0))
    network.learn_one([10])
    before = frozen(network)
    with pytest.raises(MsoinnError, match=cause):
        action(network)
    assert frozen(network) == before


def test_the_papers_algorithm_takes_no_lessons():
    with pytest.raises(MsoinnError, match="no lessons"):
        MSoinn.paper().teach(held(0))


def test_a_trace_ties_its_winners_however_far_apart_and_drops_strays():
    network = MSoinn(tau=0.1, valley=0)
    winners = network.trace([[0], [0], [9], [5], [5], [0]], min_wins=2)
    assert winners.tolist() == [0, 0, -1, 2, 2, 0]
    assert network.edges.tolist() == [[0, 2]] and network.state()["edge_signals"].tolist() == [2]
    assert network.predict([[0], [5], [9]]).tolist() == [0, 0, -1]
    assert network.trace([[20], [30], [40]], min_wins=2).tolist() == [-1, 4, -1]
