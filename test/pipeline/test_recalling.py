import numpy as np
import pytest
from classroom import RADII, WRENCH, Classroom, knowledge, near, pose, sign

from msoinn_ros.events import Mode, Reason
from msoinn_ros.stamps import SECOND

A, B, UNTAUGHT = sign(0), sign(1), sign(2)
P, Q = pose(0), pose(1)


@pytest.fixture
def room():
    room = Classroom()
    room.teach(A, P)
    room.teach(B, Q)
    room.pause()
    return room


def poses(recalls):
    return [recall.values.round(6).tolist() for recall in recalls if recall.target == "arm"]


def rounded(*expected):
    return np.round(expected, 6).tolist()


def test_a_showing_recalls_once_and_within_half_a_second(room):
    start = room.now + SECOND // 20
    (recall,) = room.play(20, A)
    assert poses([recall]) == rounded(P)
    assert recall.stamp - start <= SECOND // 2
    assert 0.9 < recall.confidence <= 1


def test_a_weak_match_recalls_only_after_a_longer_look(room):
    weak = near(A, 0.9 * RADII.recall_radius)
    assert room.recall(weak, seconds=1.1) is None
    assert np.allclose(room.recall(weak, seconds=1.3), P)


def test_a_weak_match_that_becomes_clear_need_not_wait(room):
    def approaching(time):
        return near(A, RADII.recall_radius * max(0.9 - time, 0))

    assert np.allclose(room.recall(approaching, seconds=0.9), P)


def test_confidence_falls_with_distance(room):
    (clear,) = room.play(1, A)
    room.pause()
    (dim,) = room.play(2, near(A, 0.3))
    assert 0 < dim.confidence < clear.confidence


def test_each_abstention_has_its_reason(room):
    for view, reason in [(UNTAUGHT, Reason.TOO_FAR), (None, Reason.NOTHING_SEEN)]:
        assert room.recall(view, seconds=3) is None
        assert room.pipeline.associator.verdict("camera").reason is reason
    empty = Classroom()
    assert empty.recall(A) is None
    assert empty.pipeline.associator.verdict("camera").reason is Reason.NOTHING_TAUGHT


def test_use_changes_nothing_that_is_taught(room):
    before = knowledge(room.memory)
    for view in (A, near(A, 0.2), near(A, 0.5), near(A, 0.6), lambda t: near(A, t), UNTAUGHT, B):
        room.recall(view)
    assert knowledge(room.memory) == before


def test_teach_mode_recalls_nothing(room):
    room.pipeline.set_mode(Mode.TEACH)
    assert room.play(2, A, P) == []


@pytest.mark.parametrize("cover", [None, UNTAUGHT])
def test_a_short_interruption_does_not_recall_again(room, cover):
    assert poses(room.play(4, lambda t: cover if 1 < t < 1.7 else A)) == rounded(P)


def test_a_second_unseen_ends_the_showing_with_or_without_frames(room):
    recalls = room.play(1, A) + room.play(1, None) + room.play(1, A)
    room.pause(1)
    assert poses(recalls + room.play(1, A)) == rounded(P, P, P)


def test_signs_swapped_without_a_gap_each_recall(room):
    assert poses(room.play(1, A) + room.play(0.8, B) + room.play(1, A)) == rounded(P, Q, P)


def test_a_leap_between_two_views_that_were_taught_alike_does_not_recall_again(room):
    room.teach(other_view := near(A, 0.45), P)
    room.pause()
    assert poses(room.play(1, A) + room.play(1, other_view)) == rounded(P)


def test_a_glimpse_recalls_nothing(room):
    assert room.play(0.1, A) + room.play(2, None) == []


def test_holding_a_taught_pose_recalls_the_picture_of_its_sign(room):
    (recall,) = room.play(2, None, Q)
    assert (recall.cue, recall.target, recall.picture) == ("arm", "camera", b"jpeg")
    assert np.linalg.norm(recall.values - B) < 0.1


def test_a_third_modality_works_from_configuration_alone():
    room = Classroom(*WRENCH, "associator.cues=camera,wrench")
    room.teach(A, P, wrench=[10, 0])
    room.teach(B, Q, wrench=[0, 10])
    room.pause()
    felt = {r.target: r.values for r in room.play(1, wrench=[0.5, 10])}
    assert np.allclose(felt["arm"], Q) and np.linalg.norm(felt["camera"] - B) < 0.1
    room.pause()
    seen = {r.target: r.values for r in room.play(1, A)}
    assert np.allclose(seen["arm"], P) and np.allclose(seen["wrench"], [10, 0])


def test_only_cameras_move_the_arm_unless_told_otherwise():
    room = Classroom(*WRENCH)
    room.teach(A, P, wrench=[0, 0])
    room.teach(B, Q, wrench=[0, 0])
    assert room.recalls(A, P) and room.recalls(B, Q)
    room.pause()
    assert poses(room.play(2, wrench=[0, 0])) == []


def test_a_sign_shown_before_the_arm_is_still_is_taught_beside_a_third_modality():
    room = Classroom(*WRENCH)
    room.teach(A, lambda t: P * min(t / 2, 1), seconds=4, wrench=[0, 0])
    assert np.allclose(room.recall(A), P)


def test_a_sign_may_be_taught_with_a_third_modality_and_then_with_a_pose_in_one_showing():
    room = Classroom(*WRENCH)
    room.teach(A, P)
    view = near(A, 0.8 * RADII.same_radius)
    room.teach(view, lambda t: P * min(t / 1.5, 1), seconds=5, wrench=[3, 0])
    assert [*room.memory.nodes["camera"].clusters] == [0]
    assert {*room.memory.entries[0].links} == {"wrench", "arm"} and room.recalls(view, P)


def test_a_camera_on_another_clock_still_recalls_and_says_so(room):
    room.camera_offset = -40 * SECOND
    assert room.recalls(A, P)
    assert room.pipeline.associator.status("camera").reason is Reason.RECOGNISED


def test_undo_takes_back_all_that_one_showing_taught():
    room = Classroom(*WRENCH)
    room.teach(A, P, wrench=[10, 0])
    before = knowledge(room.memory)
    room.teach(B, Q, wrench=[0, 10])
    room.undo()
    assert knowledge(room.memory) == before


def test_the_papers_algorithm_learns_from_a_moving_arm_and_forbids_motion():
    room = Classroom("associator.algorithm=paper", "arm_learner.prune=false")
    room.pipeline.set_mode(Mode.TEACH)
    room.play(3, A, lambda t: P * t)
    assert len(room.memory.nodes["arm"]) > 10 and room.memory.has_links("camera", "arm")
    assert room.pipeline.associator.objection is Reason.PAPER
