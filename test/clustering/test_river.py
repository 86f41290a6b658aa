"""The clusterer for river's streams of dicts."""

import numpy as np
import pytest
from point_streams import blobs, frozen

pytest.importorskip("river")

from river import checks, compose
from river.checks import common

from msoinn_ros.errors import MsoinnError
from msoinn_ros.river import MSoinnClusterer

STREAM = [dict(zip("xyz", row, strict=True)) for row in blobs(1, 600, 3, noise=0).tolist()]


@pytest.fixture(params=["lifelong", "paper"])
def model(request):
    return MSoinnClusterer(algorithm=request.param)


def learnt(model, stream):
    for x in stream:
        model.learn_one(x)
    return model


def test_rivers_own_checks_pass(model):
    checks.check_estimator(model)


@pytest.mark.parametrize(
    "check",
    [
        common.check_pickling,
        common.check_shuffle_features_no_impact,
        common.check_emerging_features,
        common.check_disappearing_features,
        common.check_radically_disappearing_features,
        common.check_predict_one_before_any_learn,
    ],
)
def test_so_do_those_with_data_which_river_skips_for_clusterers(model, check):
    check(model, [(x, None) for x in STREAM[:100]])


def test_without_a_tau_it_finds_the_blobs_in_a_pipeline(model):
    pipeline = learnt(compose.Select("x", "y", "z") | model, STREAM)
    found = [pipeline.predict_one(x) for x in STREAM]
    assert len(set(found) - {-1}) == 4
    assert found.count(-1) < 0.02 * len(STREAM)


def test_a_new_feature_changes_nothing_that_was_learnt():
    model = learnt(MSoinnClusterer(0.1), [{"x": 0.0}] * 5 + [{"x": 5.0, "y": 5.0}] * 5)
    asked = [{"x": 0.099}, {"x": 0.101}, {"y": 5, "x": 5}, {"x": 5}, {"x": 0, "unheard of": 9}]
    assert [model.predict_one(x) for x in asked] == [0, -1, 1, -1, 0]


@pytest.mark.parametrize("bad", [{"x": np.nan}, {"x": 1, "new": "text"}, {"x": None}, {"x": [1]}])
def test_a_bad_value_is_refused_and_changes_nothing(model, bad):
    before = frozen(learnt(model, STREAM[:20]).network)
    with pytest.raises(MsoinnError):
        model.learn_one(bad)
    assert frozen(model.network) == before


def test_a_clone_keeps_the_settings():
    assert MSoinnClusterer(0.1, valley=0.5).clone().network.state()["valley"] == 0.5
