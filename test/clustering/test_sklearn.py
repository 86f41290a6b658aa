"""The estimator, used as a researcher would use it."""

import joblib
import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from msoinn_ros import MSoinn
from msoinn_ros.errors import MsoinnError
from msoinn_ros.sklearn import MSoinnClustering

ROWS, LABELS = make_blobs(900, centers=[(0, 0), (9, 0), (0, 9), (9, 9)], random_state=0)


@parametrize_with_checks([MSoinnClustering(), MSoinnClustering(algorithm="paper")])
def test_scikit_learns_own_checks_pass(estimator, check):
    check(estimator)


@pytest.mark.parametrize("algorithm", ["lifelong", "paper"])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_without_a_tau_it_finds_blobs_in_any_unit(algorithm, unit):
    found = MSoinnClustering(algorithm=algorithm).fit_predict(unit * (ROWS + 1000))
    assert adjusted_rand_score(LABELS, found) > 0.95


def test_without_a_tau_it_follows_shapes_and_takes_equal_rows_for_one_cluster():
    rows, labels = make_moons(3000, noise=0.06, random_state=0)
    assert adjusted_rand_score(labels, MSoinnClustering().fit_predict(rows)) > 0.98
    assert set(MSoinnClustering().fit_predict(np.ones((20, 3)))) == {0}


def test_a_given_tau_gives_the_very_network_of_msoinn():
    fitted = MSoinnClustering(0.7, valley=0.1).fit(ROWS)
    assert np.array_equal(fitted.network_.edges, MSoinn(0.7, valley=0.1).partial_fit(ROWS).edges)


def test_rows_may_come_one_at_a_time():
    estimator = MSoinnClustering()
    for row in ROWS:
        estimator.partial_fit([row])
    assert adjusted_rand_score(LABELS, estimator.predict(ROWS)) > 0.95


def test_a_cluster_keeps_its_number_when_others_come():
    estimator = MSoinnClustering(1.0).fit(ROWS[LABELS == 3])
    estimator.partial_fit(ROWS[LABELS == 0])
    old, new, far = estimator.predict([(9, 9), (0, 0), (50, 50)])
    assert (old, far) == (0, -1)
    assert new > 0


def test_a_grid_search_over_a_pipeline_finds_the_fitting_tau():
    pipeline = make_pipeline(StandardScaler(), MSoinnClustering())
    grid = {"msoinnclustering__tau": [0.001, 0.25, 5]}
    search = GridSearchCV(pipeline, grid, scoring="adjusted_rand_score").fit(ROWS, LABELS)
    assert search.best_params_ == {"msoinnclustering__tau": 0.25}


def test_one_that_is_mapped_read_only_goes_on_learning(tmp_path):
    fitted = MSoinnClustering().fit(ROWS[:500])
    joblib.dump(fitted, tmp_path / "model")
    loaded = joblib.load(tmp_path / "model", mmap_mode="r")
    assert np.array_equal(loaded.partial_fit(ROWS).labels_, fitted.partial_fit(ROWS).labels_)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"tau": -1}, "tau must be"),
        ({"algorithm": "printed"}, "lifelong or paper"),
        ({"phi": 0.1}, "lifelong algorithm has no setting phi"),
        ({"algorithm": "paper", "valley": 0.1}, "paper algorithm has no setting valley"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(MsoinnError, match=cause):
        MSoinnClustering(**settings).fit(ROWS)
