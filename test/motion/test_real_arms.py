"""A short run of what `benchmarks.routes` does at length."""

import importlib.metadata
import os
from pathlib import Path

import numpy as np
import pytest
from toy_arms import map_of, require

from msoinn_ros.events import Refusal
from msoinn_ros.layout import Layout


@pytest.fixture
def benchmark_module(monkeypatch):
    require("pinocchio")
    is_installed = any(importlib.metadata.distributions(name="example-robot-data"))
    if not is_installed and not os.environ.get("MSOINN_REQUIRE_PINOCCHIO"):
        pytest.skip("needs example-robot-data")
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return importlib.import_module("benchmarks.routes")


@pytest.fixture(params=["UR5", "Panda"])
def arm(request, benchmark_module):
    return benchmark_module.ARMS[request.param]


def test_no_accepted_line_touches_and_no_clear_line_is_refused(benchmark_module):
    rows = benchmark_module.straight_lines(20, step=0.002)
    for _, pairs, accepted, touching, wrongly_refused, *_ in rows:
        assert 0 < accepted < pairs
        assert touching == wrongly_refused == 0


def test_no_detour_touches(arm, benchmark_module):
    rng = np.random.default_rng(3)
    nodes, boxes = (
        benchmark_module.wandering_map(arm, rng, 2000),
        benchmark_module.random_boxes(rng),
    )
    router = arm.router(boxes, map_of(nodes, Layout("joints", arm.joints)))
    recheck, detours = benchmark_module.Recheck(arm, boxes), 0
    for ends in rng.choice(len(nodes), (12, 2)):
        try:
            way = router.route(*(nodes[end].pattern for end in ends), benchmark_module.OTHERS)
        except Refusal:
            continue
        detours += len(way) > 2
        assert not recheck.touches(way, 0.005)
    assert detours


def test_no_point_moves_further_than_its_levers_allow(arm):
    model, rng = arm.router()._model, np.random.default_rng(4)
    kinematics = model.kinematics
    for solid in {solid for gauge in model.gauges for solid in (gauge.one, gauge.other)}:
        points, offsets = solid.points_on_body, kinematics.offsets({"panda_finger_joint1": 0.04})
        levers = kinematics.levers(solid.body, points)
        for pose in arm.random_poses(rng, 10):
            for step in np.eye(len(pose)) * 0.01:
                places = []
                for configuration in np.array([pose, pose + step]) @ kinematics.gains.T + offsets:
                    body = kinematics.place(configuration)[solid.body]
                    places.append(points @ body.rotation.T + body.translation)
                moved = np.linalg.norm(places[1] - places[0], axis=1).max()
                assert moved <= levers @ kinematics.gains @ step + 1e-12


def test_without_an_srdf_the_arm_can_move_on_a_table(arm):
    ready = {6: [0, -1.5, 1.2, -1.2, -1.57, 0], 7: [0, -0.785, 0, -2.356, 0, 1.571, 0.785]}
    start = np.array(ready[len(arm.joints)])
    router = arm.router(srdf="", obstacles=["table plane"])
    assert len(router.route(start, start + 0.2, {})) == 2
