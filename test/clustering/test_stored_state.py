"""state, from_state and copy."""

import io

import numpy as np
import pytest
from point_streams import blobs, frozen

from msoinn_ros import MSoinn
from msoinn_ros.errors import MsoinnError


def through_a_file(network):
    file = io.BytesIO()
    np.savez(file, **network.state())
    file.seek(0)
    return MSoinn.from_state(np.load(file, allow_pickle=False))


@pytest.mark.parametrize("restart", [through_a_file, MSoinn.copy])
@pytest.mark.parametrize(
    "make",
    [lambda: MSoinn(0.02, max_edge_age=3), MSoinn.paper, lambda: MSoinn.paper(0.02, 0.02)],
    ids=["lifelong", "dynamic", "fixed"],
)
def test_stopping_and_continuing_equals_never_stopping(make, restart):
    rows, network = blobs(0, 1500, 3), make()
    for part in np.array_split(rows, 23):
        network = restart(network).partial_fit(part)
    unbroken = make().partial_fit(rows)
    assert frozen(network) == frozen(unbroken)
    assert restart(network).node_clusters.tolist() == unbroken.node_clusters.tolist()


def test_copies_and_states_share_nothing_with_the_network():
    network = MSoinn(0.03).partial_fit(blobs(0, 200, 3))
    before = frozen(network)
    network.copy().teach(blobs(1, 200, 3))
    for array in network.state().values():
        array[...] = 0
    assert frozen(network) == before


def first_format():
    """A state as version 1 stores it. Every later release must open it."""
    state = {
        "version": 1,
        "lifelong": True,
        "tau": 1.0,
        "cleanup_interval": 100,
        "max_edge_age": 50,
        "valley": 0.3,
        "min_signals": 5,
        "patience": 500,
        "max_nodes": 20_000,
        "next_id": 9,
        "inputs": 30,
        "since_cleanup": 30,
        "patterns": [[0.0], [5.0], [10.0], [11.5]],
        "node_ids": [2, 3, 5, 8],
        "node_signals": [10, 10, 5, 5],
        "node_errors": [0.0, 0.0, 1.0, 1.0],
        "node_last_wins": [10, 20, 29, 30],
        "node_taught_clusters": [2, 2, -1, -1],
        "edges": [[5, 8]],
        "edge_ages": [0],
        "edge_signals": [4],
    }
    return {key: np.array(value) for key, value in state.items()}


def test_the_first_format_opens():
    network = MSoinn.from_state(first_format())
    assert network.predict([[0], [5], [11], [20]]).tolist() == [2, 2, 5, -1]
    assert network.state().keys() == first_format().keys()


@pytest.mark.parametrize("key", first_format())
def test_a_missing_or_misshapen_entry_is_named(key):
    state = first_format()
    for damaged in (state[key][np.newaxis], state[key].astype(str)):
        with pytest.raises(MsoinnError, match=key):
            MSoinn.from_state(state | {key: damaged})
    del state[key]
    with pytest.raises(MsoinnError, match=key):
        MSoinn.from_state(state)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"version": 2}, "version is 2"),
        ({"tau": 0.0}, "tau"),
        ({"next_id": 8}, "next_id"),
        ({"inputs": 29}, "after the last input"),
        ({"patterns": [[0], [np.nan], [1], [2]]}, "patterns"),
        ({"patterns": np.empty((4, 0))}, "patterns"),
        ({"node_ids": [2, 2, 5, 8]}, "node_ids"),
        ({"node_signals": [0, 1, 1, 1]}, "node_signals"),
        ({"node_taught_clusters": [3, 3, -1, -1]}, "oldest node"),
        ({"edges": [[5, 7]]}, "missing node"),
        ({"edges": [[5, 5]]}, "order"),
        ({"edges": [[5, 8], [5, 8]]}, "order"),
        ({"edges": [[3, 5]]}, "leaves a taught cluster"),
    ],
)
def test_an_inconsistent_state_is_refused(damage, cause):
    with pytest.raises(MsoinnError, match=cause):
        MSoinn.from_state(first_format() | damage)


def test_a_taught_node_in_the_papers_network_is_refused():
    state = MSoinn.paper().partial_fit([[0]]).state()
    with pytest.raises(MsoinnError, match="only lifelong"):
        MSoinn.from_state(state | {"node_taught_clusters": [0]})
