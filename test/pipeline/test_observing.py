"""Observe mode: nobody teaches, and links form from what occurs together."""

import numpy as np
import pytest
from classroom import REST, WRENCH, Classroom, knowledge, near, pose, sign

from msoinn_ros.association.counts import Counts
from msoinn_ros.events import Kind, Mode, Reason

A, B, C = sign(0), sign(1), sign(2)
P, Q, R = pose(0), pose(1), pose(2)


def observing(*settings):
    room = Classroom(*settings)
    room.pipeline.set_mode(Mode.OBSERVE)
    return room


@pytest.fixture
def room():
    return observing()


def watch(room, *pairs):
    for view, held in pairs:
        room.show(view, held)


def answers(room, *views):
    """Return the pose that each view recalls, without adding to the counts."""
    asked = Classroom(memory=room.memory)
    return [
        None if (found := asked.recall(view)) is None else found.round(3).tolist() for view in views
    ]


def expect(*poses):
    return [None if held is None else np.round(held, 3).tolist() for held in poses]


def test_three_showings_link_and_the_next_recalls_while_observing_goes_on(room):
    watch(room, *[(A, P), (B, Q)] * 2)
    assert answers(room, A, B) == [None, None]
    watch(room, (A, P))
    assert room.states() == {0: "observed", 1: "seen"}
    assert room.announcements[-1].startswith("observed sign 0 with pose a=")
    (recall,) = [found for found in room.show(A, P) if found.target == "arm"]
    assert recall.values.tolist() == P.tolist()
    assert room.pipeline.associator.objection is Reason.MODE


def assert_that_accidents_are_outvoted():
    room = observing()
    watch(room, (A, R), (B, R), *[(A, P), (B, Q), (C, R)] * 4, (A, Q), (B, P))
    assert answers(room, A, B, C) == expect(P, Q, R)


def test_accidents_are_outvoted():
    assert_that_accidents_are_outvoted()


def test_with_every_count_set_to_one_they_are_not(monkeypatch):
    put = Counts.put
    monkeypatch.setattr(Counts, "put", lambda self, a, b, count: put(self, a, b, min(count, 1)))
    with pytest.raises(AssertionError):
        assert_that_accidents_are_outvoted()


def test_a_link_needs_two_thirds_and_later_evidence_withdraws_or_changes_it(room):
    rest = [(B, R)] * 2
    watch(room, *[(A, P), *rest] * 3, (A, Q), *rest)
    assert answers(room, A) == expect(P)
    watch(room, (A, Q), *rest)
    assert answers(room, A) == [None] and room.states()[0] == "seen"
    assert [events[0].reason for events in room.pipeline.changes if events[0].id == 0][
        -1
    ] is Reason.WITHDRAWN
    watch(room, *[(A, Q), *rest] * 3)
    assert answers(room, A) == [None]
    watch(room, (A, Q))
    assert answers(room, A) == expect(Q)


@pytest.mark.parametrize("signs", [[A], [A, B, C]])
def test_signs_that_pass_a_resting_arm_link_to_nothing(room, signs):
    watch(room, *[(view, REST) for view in signs] * 6)
    assert set(room.states().values()) == {"seen"}


def test_nor_do_they_where_the_arm_spends_most_of_its_time(room):
    for _ in range(5):
        room.play(12, None, REST)
        room.show(A, REST)
        room.play(1, None, P)
    assert room.states() == {0: "seen"}


def test_a_single_sign_links_if_the_arm_goes_to_its_pose_for_it(room):
    for _ in range(3):
        room.play(2, None, REST)
        room.show(A, P)
    assert answers(room, A) == expect(P)


def test_a_pose_links_once_other_signs_show_that_it_is_not_where_the_arm_always_is(room):
    watch(room, *[(A, P)] * 4)
    assert answers(room, A) == [None]
    watch(room, *[(B, Q)] * 4)
    assert answers(room, A, B) == expect(P, Q)


def test_a_night_at_rest_in_a_pose_does_not_withdraw_its_link(room):
    watch(room, *[(B, Q), (C, R), (A, P)] * 4)
    room.play(300, None, P)
    watch(room, (B, Q), (B, Q))
    assert answers(room, A) == expect(P)


@pytest.mark.parametrize(
    "shown_for", [1.2, 3, 6], ids=["gone in mid-move", "up till rest", "stays up"]
)
def test_an_arm_that_sets_off_at_a_sign_is_paired_with_where_it_comes_to_rest(room, shown_for):
    here = REST
    for view, goal in [(A, P), (B, Q), (C, R)] * 3:
        room.play(1.5, None, here)
        room.play(
            6,
            lambda t, view=view: view if t <= shown_for else None,
            lambda t, a=here, b=goal: a + (b - a) * np.clip((t - 0.7) / 2, 0, 1),
        )
        here = goal
    room.pipeline.set_mode(Mode.RECALL)
    assert answers(room, A, B, C) == expect(P, Q, R)


def test_a_hand_that_trembles_out_of_one_hold_into_the_next_has_not_set_off(room):
    for view, held in [(A, P), (B, Q)] * 3:
        room.show(view, lambda t, held=held: held + [0.012 * (t > 0.7), 0, 0, 0], seconds=2)
    found = answers(room, A, B)
    assert np.array(found) == pytest.approx(np.array([P, Q]), abs=0.013)


def test_signs_shown_to_an_arm_that_never_rests_link_to_nothing(room):
    room.play(30, lambda t: A if t % 3 < 1.5 else None, lambda t: P * np.sin(t))
    room.pipeline.set_mode(Mode.RECALL)
    assert room.states() == {0: "seen"} and room.memory.entries[0].showings == 10


def test_one_long_showing_is_one_vote(room):
    watch(room, (B, Q))
    room.show(lambda t: None if t % 4 > 3.5 else A, P, seconds=40)
    assert answers(room, A) == [None]


def test_the_last_showing_counts_when_the_mode_ends(room):
    watch(room, *[(A, P), (B, Q)] * 2)
    room.play(1, None, P)
    room.play(1, A, P)
    room.pipeline.set_mode(Mode.RECALL)
    assert answers(room, A) == expect(P)


def test_a_lesson_overrules_what_was_observed_and_observing_never_changes_a_lesson(room):
    watch(room, *[(A, P), (B, Q)] * 3)
    room.teach(A, R, seconds=1)
    assert room.states() == {0: "taught", 1: "observed"}
    before = knowledge(room.memory)[0]
    room.pipeline.set_mode(Mode.OBSERVE)
    watch(room, *[(near(A, 0.4), P), (B, Q)] * 6)
    assert knowledge(room.memory)[0] == before and answers(room, A) == expect(R)


def test_an_ignored_sign_is_never_linked(room):
    watch(room, (A, P))
    room.edit("ignore", 0)
    watch(room, *[(B, Q), (A, P)] * 4)
    assert room.states() == {0: "ignored", 1: "observed"}


def test_recall_mode_counts_nothing():
    room = Classroom()
    watch(room, *[(A, P), (B, Q)] * 4)
    assert set(room.states().values()) == {"seen"}


def test_an_observed_link_can_be_undone(room):
    watch(room, *[(B, Q), (A, P)] * 3)
    room.undo()
    assert answers(room, A, B) == expect(None, Q)


def test_any_two_modalities_are_linked_in_both_directions():
    room = observing(*WRENCH, "associator.cues=camera,wrench")
    for view, held, load in [(A, P, [10, 0]), (B, Q, [0, 10]), (C, R, [-10, 0])] * 3:
        room.show(view, held, wrench=load)
    room.pipeline.set_mode(Mode.RECALL)
    room.pause()
    felt = {r.target: r.values for r in room.play(1, None, None, wrench=[0, 10])}
    assert np.allclose(felt["arm"], Q) and np.linalg.norm(felt["camera"] - B) < 0.1
    room.pause()
    seen = {r.target: r.values for r in room.play(1, A, None)}
    assert np.allclose(seen["arm"], P) and np.allclose(seen["wrench"], [10, 0])


def test_the_papers_robot_learns_from_every_input_and_recalls_at_the_same_time():
    paper = ("associator.algorithm=paper", "associator.agreement=0", "*.tau=0.05", "*.phi=0.05")
    room = observing(*paper, "*.cleanup_interval=9999")
    for view, held in [(A, P), (B, Q)]:
        room.play(3, view, held)
    inputs = room.memory.networks["camera"].inputs
    (recall,) = [found for found in room.play(3, A, P) if found.target == "arm"]
    assert recall.values == pytest.approx(P)
    assert room.memory.networks["camera"].inputs >= inputs + 40
    assert [event.kind for event in room.events].count(Kind.RECOGNISED) >= 2
