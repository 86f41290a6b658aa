"""MSoinn(tau=...) as an unsupervised clusterer."""

import numpy as np
import pytest
from point_streams import blobs, long_stream, ring

from msoinn_ros import MSoinn


def test_a_perfectly_still_input_keeps_its_one_node():
    pose = np.linspace(-3, 3, 7)
    network = MSoinn(tau=0.02).partial_fit(np.tile(pose, (20_000, 1)))
    assert network.patterns.tolist() == [pose.tolist()]
    assert network.predict_one(pose) == 0


def test_encoder_noise_is_one_node_at_its_mean():
    rows = 3.0 + 1e-4 * np.random.default_rng(0).integers(-1, 2, (5000, 7))
    network = MSoinn(tau=0.02).partial_fit(rows)
    np.testing.assert_allclose(network.patterns, [rows.mean(axis=0)], rtol=0, atol=1e-9)


@long_stream
def test_poses_shown_one_after_another_survive_idling_and_noise():
    rng = np.random.default_rng(0)
    poses, network = rng.uniform(-3, 3, (50, 7)), MSoinn(tau=0.02)
    network.partial_fit(np.repeat(poses, 10, axis=0) + rng.normal(0, 0.003, (500, 7)))
    network.partial_fit(np.tile(poses[0], (100_000, 1)))
    network.partial_fit(rng.uniform(-3, 3, (20_000, 7)))
    assert network.predict(poses).tolist() == list(range(50))


@pytest.mark.parametrize("shuffled", [False, True])
def test_two_rings_are_two_clusters_even_after_idling_on_one(shuffled):
    rng = np.random.default_rng(0)
    inner, outer = ring(rng, 600, 1), ring(rng, 1200, 2)
    rows = np.vstack([inner, outer])
    network = MSoinn(tau=0.15).partial_fit(rng.permutation(rows) if shuffled else rows)
    network.partial_fit(np.tile(inner[0], (50_000, 1)))
    found = [set(network.predict(points).tolist()) for points in (inner, outer)]
    assert [len(clusters - {-1}) for clusters in found] == [1, 1]
    assert len((found[0] | found[1]) - {-1}) == 2
    assert np.mean(network.predict(rows) == -1) < 0.01


@pytest.mark.parametrize(("dim", "tau"), [(2, 0.7), (7, 1.0), (32, 1.25)])
@long_stream
def test_a_long_stream_does_not_shatter_a_blob(dim, tau):
    rows = np.random.default_rng(0).normal(size=(30_000, dim))
    network = MSoinn(tau=tau).partial_fit(rows)
    assert len(network) > 10
    assert np.unique(network.predict(rows), return_counts=True)[1].max() > 0.98 * len(rows)


def test_slow_moves_do_not_chain_two_poses():
    there = np.concatenate([np.zeros(500), np.linspace(0, 1, 60), np.ones(500)])
    rows = np.tile(np.concatenate([there, there[::-1]]), 5)[:, np.newaxis]
    assert len(set(MSoinn(tau=0.1).partial_fit(rows).predict([[0], [1]]))) == 2
    assert len(set(MSoinn(tau=0.1, valley=0).partial_fit(rows).predict([[0], [1]]))) == 1


def test_noise_is_pruned_once_it_stops():
    network = MSoinn(tau=0.03).partial_fit(blobs(0, 3000, 7, spread=0.01, noise=0.2))
    assert len(network) > 50
    network.partial_fit(blobs(0, 1000, 7, spread=0.01, noise=0))
    assert len(network) == 4


@long_stream
def test_endless_noise_does_not_grow_the_network():
    rng, network = np.random.default_rng(0), MSoinn(tau=0.02)
    sizes = [len(network.partial_fit(rng.random((10_000, 16)))) for _ in range(5)]
    assert sizes == [500] * 5


@long_stream
def test_many_things_in_shuffled_order_are_not_taken_for_noise():
    rng = np.random.default_rng(0)
    things = rng.random((3000, 16))
    network = MSoinn(tau=0.01).partial_fit(things[rng.integers(3000, size=40_000)])
    assert np.mean(network.predict(things) != -1) > 0.99


def test_max_nodes_drops_the_least_used_and_spares_the_taught():
    network = MSoinn(tau=0.1, max_nodes=20)
    network.teach([[-5.0]])
    network.partial_fit(np.full((999, 1), -9.0))
    network.partial_fit(np.repeat(np.arange(100.0), 10)[:, np.newaxis])
    assert network.patterns.ravel().tolist() == [-5, -9, *range(81, 100)]


def test_ageing_limits_the_edges_of_a_crowded_network():
    rows = np.random.default_rng(0).normal(size=(5000, 32))
    young, old = (MSoinn(tau=1.1, max_edge_age=age).partial_fit(rows) for age in (3, 10**6))
    assert len(young.edges) < len(old.edges) / 2
