import numpy as np
import pytest
from classroom import ARM, Classroom, pose, sign

from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.association.pairing import Lesson, Part
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.knowledge import Knowledge, Request
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.records import pack, unpack


def carried(record):
    return unpack(pack(record), type(record) if record else Knowledge | None)


def test_records_cross_a_topic_unchanged():
    stamp = 1_700_000_000_123_456_789
    match = Match("camera", stamp, None, ((3, 0.1), (4, 1 / 3)), Radii(1, 2, 3), 2**32 - 1)
    request = Request(Lesson(1, 2, {"camera": Part(1, (4,)), "arm": Part(0)}), {"arm": 1}, {})
    assert (carried(match), carried(request), carried(None)) == (match, request, None)
    assert list(carried(request).lesson.parts) == ["camera", "arm"]
    sample = carried(Sample(stamp, ARM, np.float32([0.1, 2]), b"\xff\x00"))
    assert (sample.stamp, sample.layout, sample.picture) == (stamp, ARM, b"\xff\x00")
    assert sample.vector.tobytes() == np.float32([0.1, 2]).tobytes()


def test_a_network_keeps_its_revision():
    room = Classroom()
    room.teach(sign(0), pose(0))
    for known in room.memory.knowledge.values():
        assert carried(known).revision == known.revision
        assert carried(known).clusters == known.clusters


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
