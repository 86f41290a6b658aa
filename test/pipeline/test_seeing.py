"""What the learners make of all that nobody teaches."""

import numpy as np
import pytest
from classroom import ARM, RADII, REST, Classroom, knowledge, near, pose, sign

from msoinn_ros.clustering import learning, traces
from msoinn_ros.events import Mode
from msoinn_ros.layout import Layout
from msoinn_ros.memory.contents import MAP
from msoinn_ros.pipeline.arm_learner import MAP_RADIUS
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import SECOND

A, B, C = sign(0), sign(1), sign(2)
P, Q = pose(0), pose(1)
POOR_VIEW = near(A, 1.2 * RADII.recall_radius)


@pytest.fixture
def room():
    room = Classroom()
    room.teach(A, P)
    return room


@pytest.mark.parametrize("mode", list(Mode))
def test_each_thing_that_is_shown_becomes_one_seen_entry_in_every_mode(mode):
    room = Classroom()
    room.pipeline.set_mode(mode)
    for view in (B, C, near(B, 0.2)):
        room.show(view, seconds=0.8)
    first, second = (room.memory.entries[number] for number in (0, 1))
    assert room.states() == {0: "seen", 1: "seen"} and room.announcements == []
    assert (first.showings, second.showings) == (2, 1)
    assert first.first_seen < second.first_seen < second.last_seen < first.last_seen
    assert second.last_seen - second.first_seen == 0.8 * SECOND
    assert room.memory.picture("camera", 1) == b"jpeg"


def test_a_hold_that_began_long_before_the_associator_did_is_learnt():
    room = Classroom()
    room.play(20, None, P)
    room.pipeline.associator._start_afresh()
    room.play(1, None, P)
    assert room.memory.nodes["arm"][0].signals > 20


def test_a_glimpse_is_not_kept(room):
    room.show(B, seconds=0.3)
    assert room.states() == {0: "taught"}


def test_a_recognised_showing_is_counted_and_widens_nothing(room):
    before = knowledge(room.memory)
    room.pause()
    for step in range(1, 6):
        room.show(near(A, 0.1 * step))
    assert knowledge(room.memory) == before and room.memory.entries[0].showings == 6
    assert room.recall(POOR_VIEW) is None


def assert_that_a_sign_that_turns_is_one_entry():
    room = Classroom()
    room.show(lambda t: near(A, 0.3 * t), seconds=4)
    assert len(room.memory.nodes["camera"]) >= 3
    assert len(room.memory.entries) == 1


def test_a_sign_that_turns_is_one_entry():
    assert_that_a_sign_that_turns_is_one_entry()


def test_without_camera_edges_it_is_not(monkeypatch):
    """No edge is ever found or made, so the spare last row takes what was meant for one."""
    monkeypatch.setattr("msoinn_ros.clustering.kernels._loaded", None)
    for module in (learning, traces):
        monkeypatch.setattr(module, "connect", lambda graph, *_: len(graph.edges) - 1)
    with pytest.raises(AssertionError, match="entries"):
        assert_that_a_sign_that_turns_is_one_entry()


def test_a_showing_that_turns_from_one_seen_view_to_another_joins_them():
    room = Classroom()
    room.show(A)
    room.show(near(A, 1.2))
    room.edit("rename", 0, "front")
    room.show(lambda t: near(A, 0.3 * t), seconds=4)
    (entry,) = room.memory.entries.values()
    assert (entry.id, entry.name, entry.showings) == (0, "front", 3)


def test_a_lesson_takes_over_a_seen_entry_but_none_of_its_other_views():
    room = Classroom()
    room.show(lambda t: near(A, 0.3 * t), seconds=4)
    room.edit("rename", 0, "home")
    room.teach(A, P)
    assert room.announcements[-1].startswith("learnt home with")
    assert room.states() == {0: "taught"} and room.memory.entries[0].showings == 2
    assert room.recalls(A, P) and room.recall(near(A, 1.1)) is None


def test_a_poor_view_recalls_once_it_has_been_adopted(room):
    room.show(POOR_VIEW)
    room.edit("adopt", 1, 0)
    assert room.states() == {0: "taught"} and room.recalls(POOR_VIEW, P)
    room.teach(A, Q, seconds=3)
    assert room.recalls(POOR_VIEW, Q)


def test_what_is_nearer_to_an_ignored_entry_than_to_a_taught_one_recalls_nothing(room):
    room.show(POOR_VIEW)
    nearer_to_it, nearer_to_the_sign = near(A, 0.4), near(A, 0.25)
    assert room.recalls(nearer_to_it, P)
    room.edit("ignore", 1)
    assert room.recall(nearer_to_it) is None and room.recalls(nearer_to_the_sign, P)
    room.show(POOR_VIEW)
    assert room.states() == {0: "taught", 1: "ignored"}
    room.teach(POOR_VIEW, Q)
    assert room.states() == {0: "taught", 1: "taught"} and room.recalls(POOR_VIEW, Q)


def ways(room):
    """Return the map's nodes, and its edges as pairs of them."""
    nodes = {node.id: node for node in room.memory.nodes["arm"].members(MAP)}
    return nodes, [(nodes[older], node) for node in nodes.values() for older, *_ in node.edges]


def test_the_arm_maps_the_way_it_goes_and_holds_are_its_clusters():
    room, corner, end = Classroom(), np.array([2, 0, 0, 0]), np.array([2, 2, 0, 0])
    for lap in range(3):
        for start, goal in ((REST, corner), (corner, end), (end, corner), (corner, REST)):
            room.play(1, None, start)
            room.play(2, None, lambda t, a=start, b=goal: a + (b - a) * t / 2)
        room.play(1, None, REST)
        nodes, edges = ways(room)
        assert 8 <= len(nodes) <= 20, lap
    assert len(room.memory.nodes["arm"].clusters.keys() - {MAP}) == 3
    assert all(
        min(abs(n.pattern[1]), abs(n.pattern[0] - 2)) < MAP_RADIUS / 2 for n in nodes.values()
    )
    reached = {min(nodes)}
    for _ in nodes:
        reached |= {n.id for edge in edges if reached & {e.id for e in edge} for n in edge}
    assert reached == nodes.keys()


def test_the_map_has_no_edge_where_the_arm_was_not_seen_to_go():
    room = Classroom()
    room.play(1, None, REST)
    room.play(1, None, [1, 0, 0, 0])
    nodes, edges = ways(room)
    assert (len(nodes), edges) == (2, [])


def test_the_map_goes_round_with_a_joint_that_turns_without_end():
    room = Classroom()
    for _ in range(3):
        room.play(4, None, lambda t: [0, 0, 0, np.angle(np.exp(0.5j * np.pi * t))])
        room.play(1, None, REST)
    nodes, edges = ways(room)
    assert len(edges) >= len(nodes) and len(nodes) <= 2 * np.pi / MAP_RADIUS + 1


def test_joints_that_were_only_watched_do_not_bind_a_memory():
    room = Classroom()
    room.show(B, P)
    resumed, wider = Classroom(memory=room.memory), Layout("joints", (*ARM.names, "fifth"))
    for tenth in range(10):
        resumed.pipeline.feed("arm", Sample(room.now + tenth * SECOND // 10, wider, np.zeros(5)))
    assert resumed.memory.networks["arm"].layout == wider
    assert {len(node.pattern) for node in resumed.memory.nodes["arm"].values()} == {5}
