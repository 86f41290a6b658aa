"""MSoinn.paper against the plain transcription."""

import numpy as np
import pytest
from point_streams import blobs
from transcription import Transcription

from msoinn_ros import MSoinn

COMBINATIONS = [{"tau": tau, "phi": phi} for tau in (0.04, None) for phi in (0.04, None)]
JOINING = [{"tau": tau, **join} for tau in (0.04, None) for join in ({"phi": 0.35}, {"psi": 15.0})]
SWITCHES = [
    "connect_new_nodes",
    "remove_longest_edge",
    "remove_sparsest_node",
    "insert_nodes",
    "prune",
    "join_clusters",
]


def learn_both(rows, **settings):
    network, plain = MSoinn.paper(**settings), Transcription(**settings)
    assert network.winners(rows).tolist() == [plain.learn(row) for row in rows]
    assert plain.matches(network)
    state = network.state()
    assert state["edge_ages"].tolist() == [age for _, age in sorted(plain.age.items())]
    np.testing.assert_allclose(state["node_errors"], list(plain.err.values()), rtol=1e-12)
    oldest = {node: cluster[0] for cluster in plain.clusters() for node in cluster}
    assert network.node_clusters.tolist() == [oldest[node] for node in plain.p]
    return network


@pytest.mark.parametrize("settings", COMBINATIONS, ids=str)
@pytest.mark.parametrize("dim", [2, 7, 70, 300])
def test_ends_with_the_same_nodes_and_edges(settings, dim):
    network = learn_both(blobs(dim, 750, dim), **settings)
    assert len(network.edges) > 5


@pytest.mark.parametrize("settings", COMBINATIONS, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_agrees_under_harsh_ageing_and_pruning(settings, seed):
    harsh = {"cleanup_interval": 25, "max_edge_age": 3, "c1": 0.8, "c2": 0.5, "psi": 2.0}
    learn_both(blobs(seed, 600, 3), **settings, **harsh)


@pytest.mark.parametrize("settings", JOINING, ids=str)
@pytest.mark.parametrize("dim", [2, 7, 70])
def test_agrees_where_many_clusters_join(settings, dim):
    rows = blobs(dim, 450, dim, classes=12)
    apart = MSoinn.paper(**settings, join_clusters=False).partial_fit(rows)
    assert len(set(learn_both(rows, **settings).node_clusters)) < len(set(apart.node_clusters))


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_turns_off_its_own_step(switch):
    rows, settings = blobs(1, 450, 2, classes=12), {"tau": 0.02, "phi": 0.2, "c1": 0.5}
    without = learn_both(rows, **settings, **{switch: False})
    assert without.edges.tolist() != MSoinn.paper(**settings).partial_fit(rows).edges.tolist()


@pytest.mark.parametrize("settings", COMBINATIONS, ids=str)
def test_the_oldest_node_wins_ties(settings):
    grid = np.random.default_rng(0).integers(5, size=(500, 2)) / 32
    learn_both(grid, **settings, cleanup_interval=40)


@pytest.mark.parametrize("settings", COMBINATIONS, ids=str)
@pytest.mark.parametrize("cleanup_interval", [1, 100])
def test_a_still_input_empties_the_network_as_printed(settings, cleanup_interval):
    count = 3 if cleanup_interval == 1 else 100
    assert not learn_both(np.ones((count, 7)), **settings, cleanup_interval=cleanup_interval)


def test_encoder_noise_far_from_the_origin_picks_the_right_winners():
    learn_both(3000 + 1e-5 * blobs(0, 450, 7))


def test_a_tiny_stream_gives_the_state_worked_out_by_hand():
    network = MSoinn.paper(tau=1.0).partial_fit([[0.0], [1.0], [0.25], [5.0]])
    assert network.patterns.ravel().tolist() == [0.125, 1 - 0.005 * 0.75, 5.0]
    assert network.signals.tolist() == [2, 1, 1]
    assert network.edges.tolist() == [[0, 1]]
    assert network.predict([[1.9], [3.0], [5.5]]).tolist() == [0, -1, -1]  # 5.0 was seen once


def test_the_dynamic_threshold_decides_what_is_unknown():
    def seen_twice(rows):
        state = MSoinn.paper().partial_fit(rows).state()
        return MSoinn.from_state(state | {"node_signals": 2 * state["node_signals"]})

    assert seen_twice([[0.0]]).predict([[0.0], [0.1]]).tolist() == [0, -1]
    network = seen_twice([[0.0], [1.0]])
    assert network.predict([[-0.9], [-1.1], [2.0], [2.1]]).tolist() == [0, -1, 1, -1]
