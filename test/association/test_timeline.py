import pytest

from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.association.timeline import Timeline
from msoinn_ros.stamps import SECOND

TENTH = SECOND // 10


def match(tenths, showing=None):
    return Match("camera", tenths * TENTH, showing, (), Radii(0, 0, 0), 0)


@pytest.fixture
def timeline():
    """A sign up to 0.3 s, and then nothing up to 1.2 s."""
    timeline = Timeline()
    for tenths in range(1, 13):
        timeline.add(match(tenths, TENTH if tenths <= 3 else None))
    return timeline


def test_frames_that_had_seemed_empty_can_be_corrected(timeline):
    corrections = [match(tenths, 11 * TENTH) for tenths in (11, 12, 13)]
    for correction in corrections:
        assert not timeline.is_rewound_by(correction)
        timeline.add(correction)
    assert timeline.of(11 * TENTH, 0, 2 * SECOND) == corrections
    assert timeline.time_seen(11 * TENTH, 0, 2 * SECOND) == 2 * TENTH
    assert timeline.time_seen(TENTH, 0, 2 * SECOND) == 2 * TENTH


def test_a_long_step_back_is_a_new_timeline(timeline):
    assert timeline.is_rewound_by(match(6, 6 * TENTH))


def test_so_is_a_short_one_over_something_seen(timeline):
    timeline.add(match(13, 13 * TENTH))
    assert timeline.is_rewound_by(match(12))
