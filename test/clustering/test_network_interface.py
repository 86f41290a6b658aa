"""Inputs, settings and read-only questions."""

import joblib
import numpy as np
import pytest
from point_streams import blobs, frozen

from msoinn_ros import MSoinn
from msoinn_ros.errors import MsoinnError

BAD_PATTERNS = [
    (np.array([0, np.nan, 0]), r"\b1\] is nan"),
    (np.array([np.inf, 0, 0]), "is inf"),
    (np.array([0, 0, -1e200]), "magnitude"),
    (np.zeros(2), "2 values|one length"),
    (np.zeros(0), "0 values|one length"),
    (np.zeros((3, 1)), "shape"),
    (np.zeros(3, complex), "real numbers"),
    (["a", "b", "c"], "real numbers"),
    (None, "real numbers"),
]


@pytest.fixture(params=[MSoinn, MSoinn.paper], ids=["lifelong", "paper"])
def fresh(request):
    return request.param(tau=0.03)


@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")  # NumPy before 1.24
@pytest.mark.parametrize(("bad", "cause"), BAD_PATTERNS)
def test_a_bad_pattern_is_refused_and_changes_nothing(fresh, bad, cause):
    rows = blobs(0, 150, 3)
    before = frozen(fresh.partial_fit(rows))
    for action in (fresh.learn_one, fresh.predict_one, lambda x: fresh.nearest_clusters(x, 1)):
        with pytest.raises(MsoinnError, match=cause):
            action(bad)
    for action in (fresh.partial_fit, fresh.predict):
        with pytest.raises(MsoinnError, match=cause):
            action([*rows, bad, *rows])
    assert frozen(fresh) == before


def test_a_refused_first_input_does_not_fix_the_dimension(fresh):
    with pytest.raises(MsoinnError):
        fresh.learn_one(np.array([np.nan, 0]))
    fresh.partial_fit(np.empty((0, 5))).learn_one([1, 2, 3])
    assert fresh.patterns.tolist() == [[1, 2, 3]]


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda rows: rows.astype(np.float32),
        lambda rows: rows.astype(np.uint8),
        lambda rows: rows.astype(">f8"),
        lambda rows: np.repeat(rows, 2, axis=1)[:, ::2],
        lambda rows: np.frombuffer(b"x" + rows.tobytes(), offset=1).reshape(rows.shape),
    ],
)
def test_every_layout_and_batch_size_learns_the_same(convert):
    rows = np.random.default_rng(0).integers(0, 20, (350, 3)).astype(float)
    single = MSoinn(tau=2)
    for row in convert(rows):
        single.learn_one(row)
    expected = frozen(MSoinn(tau=2).partial_fit(rows))
    assert frozen(single) == frozen(MSoinn(tau=2).partial_fit(convert(rows))) == expected


def test_an_empty_network_knows_nothing(fresh):
    assert fresh.predict_one([1, 2]) == -1
    assert fresh.nearest_clusters([1, 2], 3) == []
    arrays = (fresh.patterns, fresh.node_ids, fresh.node_clusters, fresh.signals, fresh.taught)
    assert {len(array) for array in (fresh, *arrays)} == {0}
    assert fresh.edges.shape == (0, 2)


def test_questions_change_neither_the_network_nor_its_future_nor_the_input(fresh):
    rows, undisturbed = blobs(0, 450, 3), fresh.copy()
    for row in rows:
        fresh.learn_one(row)
        fresh.predict_one(row + 0.01)
        fresh.nearest_clusters(row, 2)
    assert frozen(fresh) == frozen(undisturbed.partial_fit(rows))
    assert rows.tolist() == blobs(0, 450, 3).tolist()


def test_arrays_are_read_only_snapshots(fresh):
    patterns = fresh.partial_fit([[0.0], [0.01]]).patterns
    before = patterns.tolist()
    fresh.learn_one([0.02])
    assert patterns.tolist() == before != fresh.patterns.tolist()
    assert not patterns.flags.writeable


@pytest.mark.parametrize("dim", [1, 7, 128, 600])
@pytest.mark.parametrize("taught_only", [False, True])
def test_nearest_clusters_agree_with_brute_force(dim, taught_only):
    rng, network = np.random.default_rng(dim), MSoinn(tau=0.01)
    for _ in range(15):
        network.teach(np.repeat(rng.random((3, dim)), 2, axis=0))
    network.partial_fit(rng.random((60, dim)))
    counted = network.taught | (not taught_only)
    for count, x in zip([1, 2, 3, 10, 1000] * 4, rng.random((20, dim)), strict=True):
        gaps = np.linalg.norm(network.patterns[counted] - x, axis=1)
        expected = {}
        for row in np.argsort(gaps):
            expected.setdefault(network.node_clusters[counted][row], gaps[row])
        clusters, distances = zip(*network.nearest_clusters(x, count, taught_only), strict=True)
        assert list(clusters) == list(expected)[:count]
        np.testing.assert_allclose(distances, list(expected.values())[:count], rtol=1e-12)


@pytest.mark.parametrize("dim", [20, 64, 300])
@pytest.mark.parametrize(
    ("offset", "spread"), [(0, 1), (1e3, 1), (1e6, 1e-3), (0, 1e14), (0, 1e-25)]
)
def test_rounding_to_float32_never_hides_the_nearest_node(dim, offset, spread):
    rng = np.random.default_rng(dim)
    centres = offset + spread * rng.random((40, dim))
    network = MSoinn(tau=0.1 * spread, min_signals=1).partial_fit(centres)
    directions = rng.normal(size=centres.shape)
    directions *= 0.1 * spread * dim**0.5 / np.linalg.norm(directions, axis=1, keepdims=True)
    assert network.predict(centres + 0.99999 * directions).tolist() == list(range(40))
    assert set(network.predict(centres + 1.00001 * directions).tolist()) == {-1}


def test_skip_ids_only_raises_the_counter(fresh):
    fresh.skip_ids(40)
    fresh.skip_ids(7)
    assert fresh.winners([[0], [1]]).tolist() == [40, 41]
    assert fresh.next_id == 42


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        *((MSoinn, {"tau": tau}) for tau in (0, -1, np.nan, np.inf, None, "0.1")),
        (lambda **settings: MSoinn(1, **settings), {"max_nodes": 0}),
        (lambda **settings: MSoinn(1, **settings), {"patience": 2.5}),
        (MSoinn.paper, {"tau": 0}),
        (MSoinn.paper, {"phi": -1}),
        (MSoinn.paper, {"cleanup_interval": 0}),
        (MSoinn.paper, {"prune": "no"}),
    ],
)
def test_a_bad_setting_is_named(make, settings):
    with pytest.raises(MsoinnError, match=next(iter(settings))):
        make(**settings)


def test_a_point_seen_once_is_noise_at_once(fresh):
    fresh.partial_fit([[0, 0]] * 5 + [[1, 1]])
    assert fresh.predict([[0, 0], [1, 1]]).tolist() == [0, -1]
    assert fresh.partial_fit([[1, 1]] * 4).predict_one([1, 1]) > 0


def test_arrays_that_are_read_only_or_unaligned_are_safe(fresh, tmp_path):
    rows = blobs(0, 300, 40)
    joblib.dump(fresh.partial_fit(rows), tmp_path / "network")
    loaded = joblib.load(tmp_path / "network", mmap_mode="r")
    awkward = np.frombuffer(b"\0" + rows.tobytes(), offset=1).reshape(rows.shape)
    loaded.partial_fit(awkward).learn_one(awkward[0])
    fresh.partial_fit(rows).learn_one(rows[0])
    assert frozen(loaded) == frozen(fresh)


def test_workers_of_joblib_go_on_learning(fresh):
    rows = blobs(0, 300, 40)
    job = joblib.delayed(fresh.partial_fit(rows).partial_fit)(rows)
    (learnt,) = joblib.Parallel(2, max_nbytes=0)([job])  # every array is mapped read-only
    assert frozen(learnt) == frozen(fresh.partial_fit(rows))
