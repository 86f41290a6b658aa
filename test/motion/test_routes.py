import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from toy_arms import (
    BARE_BOOM,
    CRATE,
    ENDLESS_BOOM,
    LAYOUT,
    LEFT,
    RIGHT,
    chain,
    make_router,
    map_of,
    refusal,
    require,
)

from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.events import Reason
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import SECOND

OVER = (LEFT, np.array([-0.6, 0.7]), np.array([0.6, 0.7]), RIGHT)


def guided_along(*corners):
    """Return the nodes that the pipeline learns from a hold, a move at 0.5 rad/s, and a hold."""
    poses = [corners[0]] * 100
    for one, other in pairwise(corners):
        poses += list(np.linspace(one, other, int(np.linalg.norm(other - one) * 100)))
    pipeline = Pipeline(load_configuration((), ()))
    for step, pose in enumerate(poses + [corners[-1]] * 100):
        pipeline.feed("arm", Sample(1_700_000_000 * SECOND + step * SECOND // 50, LAYOUT, pose))
    return pipeline.associator.revisions.whole("arm").nodes


def least_height_over_the_crate(way):
    """Of the rod's axis above the crate's near edge, in m."""
    turn, lift = np.vstack([np.linspace(a, b, 1000) for a, b in pairwise(way)]).T
    return (0.5 + 0.7 * np.tan(lift[np.abs(turn) < 0.14]) - 0.7).min()


def test_an_arm_once_guided_round_a_box_goes_round_it_but_not_without_the_edges():
    require("pinocchio")
    nodes = guided_along(*OVER)
    router = make_router(arm_map=map_of(nodes), obstacles=[CRATE])
    for start, goal in ((LEFT, RIGHT), (RIGHT, LEFT)):
        way = router.route(start, goal, {})
        assert np.array_equal(way[[0, -1]], [start, goal]) and 3 <= len(way) <= 4
        assert least_height_over_the_crate(way) > 0.015
        assert np.array_equal(way, router.route(start, goal, {}))
    without = make_router(arm_map=map_of(replace(n, edges=()) for n in nodes), obstacles=[CRATE])
    reason, words = refusal(without.route, LEFT, RIGHT, {})
    assert reason == Reason.COLLISION and "crate" in words


@pytest.mark.parametrize("stay_on_map", [False, True])
@pytest.mark.parametrize("obstacle", [CRATE, "sheet box size 0.2 0.001 0.7 at 0.8 0.07 0.35"])
def test_a_way_that_has_since_been_blocked_gives_way_to_a_longer_one(obstacle, stay_on_map):
    require("pinocchio")
    arm_map = map_of(chain(LEFT, RIGHT))
    router = make_router(arm_map=arm_map, obstacles=[obstacle], stay_on_map=stay_on_map)
    reason, words = refusal(router.route, LEFT, RIGHT, {})
    assert reason == Reason.COLLISION and obstacle.split()[0] in words
    arm_map.update(LAYOUT, chain(*OVER, first=100), (), whole=False)
    assert router.route(LEFT, RIGHT, {})[:, 1].max() > 0.3


def test_a_detour_keeps_within_the_limits():
    require("pinocchio")
    limits = {"lower_limits": [-3, -1], "upper_limits": [3, 0.6]}
    router = make_router(arm_map=map_of(chain(*OVER)), obstacles=[CRATE], **limits)
    assert refusal(router.route, LEFT, RIGHT, {})[0] == Reason.COLLISION


def test_a_corner_is_not_used_if_rounding_it_would_touch():
    require("pinocchio")
    corners = np.array([[-1.0, 0], [0, 0], [0, -0.9]])
    values = {"arm_map": map_of(chain(*corners)), "stay_on_map": True, "collision_margin": 0.001}
    roomy = make_router(obstacles=["post box size 0.1 0.1 0.46 at 0.9 -0.09 0.23"], **values)
    assert len(roomy.route(corners[0], corners[-1], {})) > 2
    tight = make_router(obstacles=["post box size 0.1 0.1 0.487 at 0.9 -0.063 0.2435"], **values)
    for leg in (corners[:2], corners[1:]):
        assert len(tight.route(*leg, {})) > 2
    assert "post" in refusal(tight.route, corners[0], corners[-1], {})[1]


def test_stay_on_map_takes_no_shortcut_and_needs_no_model():
    nodes = guided_along(*OVER)
    router = make_router(BARE_BOOM, map_of(nodes), stay_on_map=True)
    way = router.route(LEFT, RIGHT, {})
    assert all(any(np.array_equal(pose, node.pattern) for node in nodes) for pose in way[1:-1])
    assert np.linalg.norm(np.diff(way, axis=0), axis=1).max() < 0.6
    assert least_height_over_the_crate(way) > 0.3
    assert len(router.route(LEFT, LEFT + 0.05, {})) == 2
    away = np.array([0, -0.5])
    for line, words in (((LEFT, away), "the goal is off"), ((away, LEFT), "the arm stands off")):
        reason, said = refusal(router.route, *line, {})
        assert reason == Reason.OFF_MAP and words in said


def test_the_map_follows_its_updates():
    nodes = chain(*OVER)
    arm_map, middle = map_of(nodes), nodes[len(nodes) // 2]
    router = make_router(BARE_BOOM, arm_map, stay_on_map=True)
    way = router.route(LEFT, RIGHT, {})
    breaks = [
        (LAYOUT, (), [middle.id], False),
        (LAYOUT, [replace(middle, edges=())], (), False),
        (LAYOUT, [replace(middle, cluster=middle.id)], (), False),
    ]
    for update in breaks:
        arm_map.update(*update)
        assert refusal(router.route, LEFT, RIGHT, {})[0] == Reason.OFF_MAP
        arm_map.update(LAYOUT, [middle], (), False)
        assert np.array_equal(router.route(LEFT, RIGHT, {}), way)
    arm_map.update(replace(LAYOUT, continuous=("turn",)), (), (), False)
    assert np.array_equal(router.route(LEFT, RIGHT, {}), way)
    for layout, kept in ((LAYOUT, nodes[:3]), (None, ())):
        arm_map.update(layout, kept, (), True)
        assert refusal(router.route, LEFT, RIGHT, {})[0] == Reason.OFF_MAP


def test_the_maps_joints_may_be_more_and_in_another_order_but_not_fewer():
    nodes = chain(*OVER)
    way = make_router(BARE_BOOM, map_of(nodes), stay_on_map=True).route(LEFT, RIGHT, {})
    wider = [replace(n, pattern=np.array([n.pattern[1], 0.7, n.pattern[0]])) for n in nodes]
    arm_map = map_of(wider, Layout("joints", ("lift", "grip", "turn")))
    router = make_router(BARE_BOOM, arm_map, stay_on_map=True)
    assert np.allclose(router.route(LEFT, RIGHT, {}), way)
    arm_map.update(Layout("joints", ("lift", "other")), nodes, (), True)
    assert refusal(router.route, LEFT, RIGHT, {})[0] == Reason.OFF_MAP


def test_a_way_across_the_seam_of_a_continuous_joint_is_unwrapped_unless_that_is_fenced_in():
    start, goal = np.array([2.0, 0]), np.array([-2.0, 0])
    nodes = [
        replace(node, pattern=(node.pattern + math.pi) % math.tau - math.pi)
        for node in chain(start, np.array([math.tau - 2, 0]))
    ]
    values = {"arm_map": map_of(nodes, replace(LAYOUT, continuous=("turn",))), "stay_on_map": True}
    urdf = ENDLESS_BOOM.replace("collision>", "visual>")
    turns = make_router(urdf, **values).route(start, goal, {})[:, 0]
    assert (np.diff(turns) > 0).all() and turns[-1] == pytest.approx(math.tau - 2)
    fenced = make_router(urdf, lower_limits=[-3.2, -1], upper_limits=[3.2, 1], **values)
    assert refusal(fenced.route, start, goal, {})[0] == Reason.OFF_MAP
