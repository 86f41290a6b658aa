"""What holds after any sequence of operations, on seeded random ones."""

import numpy as np
import pytest
from point_streams import blobs, frozen

from msoinn_ros import MSoinn


def check_invariants(network, retired):
    ids, edges = network.node_ids.tolist(), [tuple(edge) for edge in network.edges.tolist()]
    assert ids == sorted(set(ids))
    assert all(node < network.next_id and node not in retired for node in ids)
    assert edges == sorted(set(edges))
    assert all(a < b and a in ids and b in ids for a, b in edges)
    assert np.isfinite(network.patterns).all()
    assert (network.signals >= 1).all()
    state = network.state()
    assert (state["edge_ages"] <= state["max_edge_age"]).all()

    cluster_of = dict(zip(ids, network.node_clusters.tolist(), strict=True))
    taught = set(network.node_ids[network.taught].tolist())
    for node, cluster in cluster_of.items():
        assert cluster_of[cluster] == cluster <= node
        assert (cluster in taught) == (node in taught)
    reached = set(cluster_of.values()) | taught
    inner = [{a, b} for a, b in edges if cluster_of[a] == cluster_of[b]]
    while crossing := [edge for edge in inner if len(edge & reached) == 1]:
        reached.update(*crossing)
    assert reached == set(ids)
    assert len(inner) == len(edges) or state["lifelong"]


@pytest.mark.parametrize("seed", range(12))
def test_the_papers_graph_stays_sound(seed):
    rng, retired = np.random.default_rng(seed), set()
    network = MSoinn.paper(
        tau=rng.choice([None, 0.03]),
        phi=rng.choice([None, 0.03]),
        cleanup_interval=rng.integers(1, 60),
        max_edge_age=rng.integers(20),
    )
    for rows in np.array_split(blobs(seed, 500, rng.integers(1, 9)), 25):
        before = set(network.node_ids)
        check_invariants(network.partial_fit(rows), retired)
        retired |= before - set(network.node_ids)


@pytest.mark.parametrize("seed", range(12))
def test_a_taught_graph_stays_sound_and_equal_to_a_restarted_twin(seed):
    rng, retired, lessons = np.random.default_rng(seed), set(), {}
    dim, interval = rng.integers(1, 5), rng.integers(1, 40)
    network = MSoinn(0.03, cleanup_interval=interval, max_edge_age=2, patience=20, max_nodes=30)
    for rows in np.array_split(blobs(seed, 1500, dim), 60):
        before, twin = set(network.node_ids), MSoinn.from_state(network.state())
        named = rng.permutation(sorted(lessons))[: rng.integers(3)].astype(int).tolist()
        action = rng.random()
        for each in (twin, network):
            if action < 0.3:
                nodes = set(each.teach(rows, named).tolist()) - {-1}
            elif action < 0.35 and named:
                each.remove(named[0])
            elif action < 0.45 and named:
                each.place(named[0], rows[0])
            else:
                each.partial_fit(rows)
        if action < 0.3:
            nodes = nodes.union(*(lessons.pop(cluster) for cluster in named))
            lessons[min(nodes)] = nodes
        elif action < 0.35 and named:
            del lessons[named[0]]

        assert frozen(network) == frozen(twin)
        assert network.node_clusters.tolist() == twin.node_clusters.tolist()
        check_invariants(network, retired)
        retired |= before - set(network.node_ids)
        assert network.taught.sum() == sum(map(len, lessons.values()))
        for cluster, members in lessons.items():
            assert set(network.node_ids[network.node_clusters == cluster]) == members
