import numpy as np
import pytest
from classroom import ARM, CAMERA
from hypothesis import given
from hypothesis import strategies as st

from msoinn_ros.memory.contents import Node
from msoinn_ros.memory.nodes import NodeTable


@pytest.mark.parametrize("layout", [CAMERA, ARM])
@given(
    seed=st.integers(0, 999),
    offset=st.sampled_from([0, 10, 1e6]),
    spread=st.sampled_from([1e-4, 1, 9]),
)
def test_the_search_finds_exactly_the_nodes_in_reach_through_any_edits(
    layout, seed, offset, spread
):
    rng, table = np.random.default_rng(seed), NodeTable()
    for _ in range(40):
        number, (pattern, query) = int(rng.integers(12)), offset + spread * rng.normal(size=(2, 4))
        table.put(number, Node(number, number % 3, pattern) if rng.random() < 0.7 else None)
        distances = {n: layout.space.distances(table[n].pattern[None], query)[0] for n in table}
        radius = np.median([0, *distances.values()])
        found = [node.id for _, node in table.near(layout, query, radius)]
        assert found == sorted((n for n in table if distances[n] <= radius), key=distances.get)
    assert sorted(n for members in table.clusters.values() for n in members) == sorted(table)
