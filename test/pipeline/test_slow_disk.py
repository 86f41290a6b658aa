"""Teaching goes on while each change takes a while to be saved."""

import pytest
from classroom import WRENCH, Classroom, pose, sign

from msoinn_ros.events import Mode
from msoinn_ros.pipeline.offline import Pipeline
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


@pytest.mark.parametrize(("seconds", "sign_comes_after"), [(0.5, 0.4), (0.65, 1.2), (1.0, 0)])
def test_further_views_of_two_pairs_never_crowd_out_the_third(seconds, sign_comes_after):
    room = Classroom(*WRENCH)
    room.pipeline = SlowPipeline(room.configuration, seconds)
    room.pipeline.set_mode(Mode.TEACH)
    for view, held, load in PARTS:
        room.play(sign_comes_after, None, held, wrench=load)
        room.play(1.5 + 6 * seconds, view, held, wrench=load)
    room.pipeline.set_mode(Mode.RECALL)
    room.play(6 * seconds, None, held, wrench=load)

    links = [{*e.links} for e in room.memory.entries.values() if e.state == "taught"]
    assert sorted(links, key=len) == [{"arm"}] * 3 + [{"arm", "wrench"}] * 3
    assert all(room.recalls(view, held) for view, held, _ in PARTS)
