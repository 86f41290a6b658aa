"""`msoinn experiment`, on one short round."""

import cv2
import numpy as np
import pytest
from bag_writing import JOINTS, LESSONS, showings, write_bag
from commands import msoinn, read_table, recalled

from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.experiments.scenes import Classroom, View, film
from msoinn_ros.experiments.summary import settling_point


def test_one_round_gives_every_table_and_plot(tmp_path):
    printed = msoinn("experiment", "--seeds=1", "--rounds=1", "--jobs=1", "--out", tmp_path)
    assert (tmp_path / "summary.md").read_text() in printed
    for name in ("topology", "teaching", "tolerance", "shapes"):
        assert {row["settings"] for row in read_table(tmp_path / f"{name}.csv")} == {
            "paper",
            "default",
        }
        assert cv2.imread(str(tmp_path / f"{name}.png")).std() > 10
    networks = read_table(tmp_path / "settling.csv")
    paper = [int(row["dimensions"]) for row in networks if row["settings"] == "paper"]
    assert paper == [2, 8, 32, 36, 576, 14400]
    teaching = read_table(tmp_path / "teaching.csv")
    right = {(row["settings"], row["seconds"]): float(row["right"]) for row in teaching}
    assert (right["default", "0.6"], right["default", "2.0"]) == (0, 1)
    assert right["paper", "4.0"] > 2 / 8  # twice chance


def test_the_papers_configuration_learns_and_recalls_from_bags(tmp_path):
    """Its pixels tell whole frames apart, so each sign has a room of its own."""
    entries = []
    for turn, lesson in enumerate([*LESSONS.items()] * 3):
        start = (1 + 4 * turn) * 10**9
        entries += showings([lesson], seconds=4, gap=0, start=start, view=turn % 2)
    bag, memory = write_bag(tmp_path / "bag", entries), tmp_path / "memory"
    msoinn("teach", bag, "--memory", memory, "--config", "paper")
    rows = recalled(bag, memory, "--config", "paper")
    poses = [[float(row[joint]) for joint in JOINTS] for row in rows]
    assert np.array(poses) == pytest.approx(np.array([*LESSONS.values()] * 3), abs=0.06)


def test_a_seed_fixes_all_that_is_shown():
    def shown(seed):
        stream = Classroom(load_configuration(["paper"]), seed).lessons(["stop"], 1)
        return np.concatenate([sample.vector for _, sample in stream]).tobytes()

    assert shown(1) == shown(1) != shown(2)


def test_a_view_moves_and_scales_the_sign():
    def extent(view):
        frame = film("stop", view, np.random.default_rng(0)).astype(int)
        red = np.flatnonzero((frame[..., 2] - frame[..., 0] > 80).any(axis=0))
        return red.mean(), len(red)

    middle, width = extent(View())
    assert extent(View(shift=0.25, scale=0.5)) == pytest.approx((middle + 24, width / 2), abs=2)


def test_a_count_has_settled_once_it_stays_near_its_last_level():
    inputs = range(0, 120, 10)
    assert settling_point(inputs, [1, 20, 14, 9, 8, 8, 9, 8, 8, 8, 8, 8]) == 30
    assert settling_point(inputs, [2**n for n in range(12)]) is None
