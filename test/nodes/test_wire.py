import numpy as np
import pytest
from classroom import ARM, Classroom, pose, sign
from diagnostic_msgs.msg import DiagnosticStatus

from msoinn_ros.association.lessons import Lesson, Part
from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.nodes import packing
from msoinn_ros.pipeline.replication import Request
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.records import pack, unpack


def carried(record):
    return unpack(pack(record), type(record))


def test_records_cross_a_topic_unchanged():
    stamp = 1_700_000_000_123_456_789
    match = Match("camera", stamp, None, ((3, 0.1), (4, 1 / 3)), Radii(1, 2, 3), 2**32 - 1)
    request = Request(5, Lesson(1, 2, {"camera": Part(1, (4,)), "arm": Part(0)}), {"arm": 1})
    assert (carried(match), carried(request)) == (match, request)
    assert list(carried(request).lesson.parts) == ["camera", "arm"]
    sample = carried(Sample(stamp, ARM, np.float32([0.1, 2]), b"\xff\x00"))
    assert (sample.stamp, sample.layout, sample.picture) == (stamp, ARM, b"\xff\x00")
    assert sample.vector.tobytes() == np.float32([0.1, 2]).tobytes()


def test_a_lesson_travels_as_its_own_nodes_however_large_the_network_is():
    room, sizes = Classroom(), []
    for learner in room.pipeline._learners.values():
        learner.adopt = lambda update, adopt=learner.adopt: (
            sizes.append(len(update.nodes)),
            adopt(carried(update)),
        )
    for number in range(20):
        room.teach(sign(number), pose(number))
    assert max(sizes) <= 3 and room.recalls(sign(3), pose(3))


def test_an_event_is_a_status_named_by_its_kind_and_comes_back_unchanged():
    pose = {"elbow": 1 / 3, "a.b": -0.0}
    events = [
        Event(
            Kind.LEARNT, Reason.LESSON, 1_700_000_000_123_456_789, 0, "{x}", "camera", pose, 4, "y"
        ),
        Event(Kind.STOPPED, Reason.ASKED, detail="it was turned off"),
    ]
    first, second = packing.event_array(events, 1).status
    assert (first.name, second.name, second.message) == (
        "learnt",
        "stopped",
        "stopped: it was turned off",
    )
    values = {pair.key: pair.value for pair in first.values}
    assert (values["id"], values["reason"], values["stamp"]) == (
        "0",
        "lesson",
        "1700000000.123456789",
    )
    assert [packing.read_event(first), packing.read_event(second)] == events
    assert packing.read_event(DiagnosticStatus(name="learnt")) is None


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ("5", '"5"'),
        ("5", "null"),
        ("<f8", "O"),
        ("[1]", "[7]"),
        ('"layout"', '"lay"'),
        ("{", "[" * 9999),
    ],
)
def test_a_record_with_any_part_wrong_is_refused(sound, broken):
    text = pack(Sample(5, ARM, np.ones(1)))
    with pytest.raises(MsoinnError, match="not what belongs there"):
        unpack(text.replace(sound, broken, 1), Sample)
