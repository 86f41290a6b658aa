"""Teaching goes on while each change takes a while to be saved."""

import pytest
from classroom import WRENCH, Classroom, pose, sign
from hypothesis import given, settings
from hypothesis import strategies as st

from msoinn_ros.events import Mode
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.replication import Proposal
from msoinn_ros.stamps import SECOND

PARTS = [(sign(number), pose(number), [0, 10 * number]) for number in range(3)]


class SlowPipeline(Pipeline):
    """As among the nodes, inputs go on arriving during a save, and no other job begins."""

    def __init__(self, configuration, seconds):
        super().__init__(configuration)
        self._delay, self._now, self._saving = seconds * SECOND, 0, None

    def feed(self, modality, sample):
        self._now = sample.stamp
        if self._saving and self._now >= self._saving[0]:
            change, self._saving = self._saving[1], None
            super().apply(change)
            self._work()
        return super().feed(modality, sample)

    def apply(self, change):
        self._saving = (self._now + self._delay, change)


def start_teaching(seconds, *settings):
    room = Classroom(*settings)
    room.pipeline = SlowPipeline(room.configuration, seconds)
    room.pipeline.set_mode(Mode.TEACH)
    return room


def finish(room):
    room.pipeline.set_mode(Mode.RECALL)
    room.play(6, None, None)


def taught(room):
    return [entry for entry in room.memory.entries.values() if entry.state == "taught"]


@pytest.mark.parametrize(("seconds", "sign_comes_after"), [(0.5, 0.4), (0.65, 1.2), (1.0, 0)])
def test_further_views_of_two_pairs_never_crowd_out_the_third(seconds, sign_comes_after):
    room = start_teaching(seconds, *WRENCH)
    for view, held, load in PARTS:
        room.play(sign_comes_after, None, held, wrench=load)
        room.play(1.5 + 6 * seconds, view, held, wrench=load)
    room.pipeline.set_mode(Mode.RECALL)
    room.play(6 * seconds, None, held, wrench=load)

    links = [{*entry.links} for entry in taught(room)]
    assert sorted(links, key=len) == [{"arm"}] * 3 + [{"arm", "wrench"}] * 3
    assert all(room.recalls(view, held) for view, held, _ in PARTS)


@settings(max_examples=20)
@given(
    st.floats(0, 1.2),
    st.lists(st.tuples(st.floats(0.3, 2), st.sampled_from([0.8, 1.2, 2])), min_size=2, max_size=4),
)
def test_a_slow_disk_changes_nothing_of_what_showings_teach(seconds, showings):
    room = start_teaching(seconds)
    for number, (gap, shown_for) in enumerate(showings):
        room.play(gap, None, pose(number))
        room.play(shown_for, sign(number), pose(number))
    finish(room)
    expected = [number for number, (_, shown_for) in enumerate(showings) if shown_for > 1]
    assert len(taught(room)) == len(expected)
    assert all(room.recalls(sign(number), pose(number)) for number in expected)


def test_a_lesson_is_kept_though_teaching_ends_during_another_save():
    room = start_teaching(2)
    room.play(0.6, None, pose(0))  # the hold is being saved
    room.play(1.2, sign(0), pose(0))
    room.pipeline.set_mode(Mode.RECALL)
    assert not taught(room)
    (recall,) = room.play(5, sign(0), pose(1))
    assert recall.shown_at is None  # the sign that is still up moves nothing
    assert room.recalls(sign(0), pose(0))


def test_three_modalities_that_part_during_a_save_make_one_entry_each():
    room = start_teaching(1.5, *WRENCH)
    view, held, load = PARTS[1]
    room.play(0.6, None, held, wrench=load)
    room.play(1.2, view, held, wrench=load)
    room.play(0.3, None, pose(2), wrench=[0, 50])
    finish(room)
    assert sorted((entry.modality, *sorted(entry.links)) for entry in taught(room)) == [
        ("camera", "arm", "wrench"),
        ("wrench", "arm"),
    ]


@pytest.mark.parametrize(("failures", "expected"), [(8, [0, 1]), (float("inf"), [1])])
def test_a_learner_that_cannot_answer_is_asked_again_but_not_for_ever(failures, expected):
    room = start_teaching(0)
    learner, asked = room.pipeline._learners["camera"], []

    def study(request, study=learner.study):
        asked.append(request.lesson.parts["camera"].showing)
        fails = asked[-1] == asked[0] and len(asked) <= failures
        return Proposal(request.number, "camera", None) if fails else study(request)

    learner.study = study
    for number in range(2):
        room.play(0.6, None, pose(number))
        room.play(1.1, sign(number), pose(number))
    finish(room)
    assert [n for n in range(2) if room.recalls(sign(n), pose(n))] == expected
