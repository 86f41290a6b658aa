"""Record mode: all that the arm does from one sign to the next is the first one's routine."""

from itertools import pairwise

import numpy as np
import pytest
from classroom import REST, Classroom, knowledge, near, sign

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Mode
from msoinn_ros.memory import growth

A, B = sign(0), sign(1)
CORNER, FAR, SIDE = np.array([[1.0, 0, 0, 0], [1, 1, 0, 0], [0, -1, 0, 0]])


@pytest.fixture
def room():
    room = Classroom()
    room.pipeline.set_mode(Mode.RECORD)
    room.play(0.5)
    return room


def guide(room, *poses, view=None):
    for start, goal in pairwise(poses):
        room.play(1, view, lambda t, a=start, b=goal: a + (b - a) * t)
    room.play(0.6, view, poses[-1])


def demonstrate(room, view, *poses):
    room.play(1.2, view, poses[0])
    guide(room, *poses)


def replayed(room, view):
    room.pipeline.set_mode(Mode.RECALL)
    room.pause()
    found = [recall.steps for recall in room.play(1, view) if recall.target == "arm"]
    return found[0] if found else None


def through(*poses):
    return pytest.approx(np.array(poses), abs=0.011)


def test_a_routine_runs_until_the_next_sign_or_the_end_of_the_mode(room):
    demonstrate(room, A, REST, CORNER, FAR)
    assert room.announcements == [] and "recording sign 0" in room.pipeline.associator.words(
        room.pipeline.associator.status("camera")
    )
    demonstrate(room, B, FAR, SIDE)
    assert room.announcements[0].startswith("recorded sign 0 with 3 steps from pose a=0.000")
    assert replayed(room, A) == through(REST, CORNER, FAR) and replayed(room, B) == through(
        FAR, SIDE
    )
    assert room.states() == {0: "taught", 1: "taught"}


def test_the_sign_may_stay_up_or_be_interrupted_while_the_arm_is_guided(room):
    room.play(0.3, A)
    guide(room, REST, CORNER, view=A)
    room.play(0.3, None, CORNER)
    for _ in range(8):
        guide(room, CORNER, FAR, CORNER, view=A)
    assert len(replayed(room, A)) == 18


def test_a_glimpse_of_another_sign_does_not_end_it(room):
    demonstrate(room, A, REST, CORNER)
    room.play(0.7, B, CORNER)
    guide(room, CORNER, FAR)
    assert len(replayed(room, A)) == 3 and replayed(room, B) is None


def test_what_the_arm_does_before_the_first_sign_is_no_part_of_it(room):
    guide(room, REST, SIDE)
    demonstrate(room, A, SIDE, FAR)
    assert replayed(room, A) == through(SIDE, FAR)


def test_recording_again_replaces_a_routine_but_only_if_the_arm_moves_and_undo_restores_it(room):
    demonstrate(room, A, REST, CORNER)
    demonstrate(room, B, CORNER, FAR)
    demonstrate(room, A, FAR)
    assert replayed(room, A) == through(REST, CORNER)
    room.pipeline.set_mode(Mode.RECORD)
    room.pause()
    demonstrate(room, A, REST, SIDE)
    assert replayed(room, A) == through(REST, SIDE)
    room.undo()
    assert replayed(room, A) == through(REST, CORNER) and replayed(room, B) == through(CORNER, FAR)


def test_a_look_alike_gets_its_own_routine_and_is_said_to_be_contested(room):
    demonstrate(room, A, REST, CORNER)
    demonstrate(room, near(A, 0.45), CORNER, FAR)
    assert replayed(room, A) == through(REST, CORNER) and "contested" in room.announcements[-1]


def test_a_way_that_was_not_seen_is_not_guessed(room):
    demonstrate(room, A, REST, CORNER)
    room.play(2, None, None)
    guide(room, FAR, SIDE)
    assert replayed(room, A) is None
    assert "moved while its joint states were missing" in room.announcements[-1]


def test_a_step_of_the_clock_does_not_lose_it(room):
    demonstrate(room, A, REST, CORNER)
    room.pause(-30)
    guide(room, CORNER, FAR)
    assert replayed(room, A) == through(REST, CORNER, FAR)


def test_its_steps_lie_in_clusters_that_survive_the_clean_up(room, monkeypatch):
    monkeypatch.setattr(growth, "MOST_POSES", 10)
    demonstrate(room, A, REST, CORNER, FAR)
    room.pipeline.set_mode(Mode.RECALL)
    before = knowledge(room.memory)
    for number in range(30):
        room.play(0.6, None, SIDE * (2 + number / 10))
    nodes = room.memory.nodes["arm"]
    assert knowledge(room.memory) == before
    assert np.array([nodes[step.node].pattern for step in room.memory.entries[0].steps]) == through(
        REST, CORNER, FAR
    )


def test_an_edit_keeps_the_ways_that_it_does_not_touch_as_demonstrated(room):
    demonstrate(room, A, REST, CORNER, FAR, SIDE)
    room.pipeline.set_mode(Mode.RECALL)
    poses = [dict(step.joints) for step in room.memory.steps(room.memory.entries[0])]
    poses[3]["a"] += 0.2
    room.edit("edit", 0, poses=poses)
    assert [step.is_demonstrated for step in room.memory.entries[0].steps[1:]] == [
        True,
        True,
        False,
    ]


def test_the_papers_algorithm_has_no_routines():
    with pytest.raises(MsoinnError, match="no routines"):
        Classroom("associator.algorithm=paper").pipeline.set_mode(Mode.RECORD)
