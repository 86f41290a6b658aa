"""Each showing is told once: that it came, what it is, and that it went."""

import pytest
from classroom import RADII, Classroom, near, pose, sign

from msoinn_ros.events import Mode
from msoinn_ros.wording import event_words

A, B, UNTAUGHT = sign(0), sign(1), sign(2)
TWIN = near(A, (RADII.same_radius + RADII.recall_radius) / 2)


@pytest.fixture
def room():
    room = Classroom()
    room.teach(A, pose(0))
    room.teach(B, pose(1))
    room.edit("rename", 0, "home")
    room.play(1.5)
    room.events.clear()
    return room


def told(room):
    return [(event.kind, event.reason, event.name) for event in room.events]


def test_a_taught_sign(room):
    room.show(lambda t: None if 2 < t < 2.6 else A, seconds=5)
    assert told(room) == [
        ("shown", "arrived", "home"),
        ("recognised", "arrived", "home"),
        ("gone", "left", "home"),
    ]
    recognised = room.events[1]
    assert (recognised.id, list(recognised.pose.values())) == (0, pose(0).tolist())
    assert event_words(recognised).startswith("home recognised: pose a=")


def test_an_unknown_sign_has_a_name_from_its_second_showing_on(room):
    room.show(UNTAUGHT)
    assert told(room) == [
        ("shown", "arrived", ""),
        ("unknown", "too_far", ""),
        ("gone", "left", ""),
    ]
    room.show(UNTAUGHT)
    room.edit("ignore", 2)
    room.show(UNTAUGHT)
    assert told(room)[4::3] == [("unknown", "too_far", "sign 2"), ("unknown", "ignored", "sign 2")]


def test_a_view_between_two_signs_names_both(room):
    room.teach(TWIN, pose(2))
    room.show(0.52 * A + 0.48 * TWIN)
    (event,) = [event for event in room.events if event.kind == "contested"]
    assert (event.reason, event.name, event.other_name) == ("ambiguous", "home", "sign 2")


def test_teach_mode_tells_only_of_coming_and_going(room):
    room.pipeline.set_mode(Mode.TEACH)
    room.show(A, pose(0))
    assert [event.kind for event in room.events] == ["shown", "gone"]
