"""The finder also takes clutter for signs. That must neither arrive, nor hide a real sign."""

from dataclasses import replace

import cv2
import pytest
from film_set import Scene

from msoinn_ros.presence import Standing
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.arrivals import ArrivalTracker
from msoinn_ros.vision.places import Place
from msoinn_ros.vision.views import View

ROOM = Scene().showing("parking", 220, 120, 50)
FAINT, SURE = 1.0, 8.0  # the log-odds of a sign


class Onlooker:
    """An `ArrivalTracker` that is told what is sighted."""

    def __init__(self):
        self.tracker, self.now = ArrivalTracker(), 0

    def watch(self, seconds, scene, name=None, evidence=SURE):
        """Return the last standing of the sign with that name, or None if it was passed over."""
        frame, presence = scene.render(), None
        for _ in range(round(10 * seconds)):
            self.now += SECOND // 10
            self.tracker.observe(View(self.now, frame))
            if name:
                x, y, side = scene.signs[name]
                picture = cv2.resize(cv2.getRectSubPix(frame, (side, side), (x, y)), (96, 96))
                place = Place(x / 2, y / 2, side / 2, side / 2)
                presence = self.tracker.identify(self.now, place, picture, evidence)
            self.tracker.check_unseen()
        return presence and presence.standing


@pytest.mark.parametrize(("lying", "standing"), [(FAINT, Standing.ARRIVED), (SURE, None)])
def test_a_sign_counts_in_front_of_clutter_but_a_part_of_a_lying_sign_does_not(lying, standing):
    onlooker = Onlooker()
    assert onlooker.watch(1, ROOM, "parking", lying) is Standing.PRESENT
    assert onlooker.watch(0.5, ROOM.showing("give_way", 195, 130, 80), "give_way") is standing


def test_what_a_card_uncovers_was_there_although_something_else_has_gone_meanwhile():
    onlooker, first = Onlooker(), ROOM.showing("danger", 60, 120, 70)
    onlooker.watch(0.5, replace(first, figure=(180, 90)), "danger")
    onlooker.watch(2.5, replace(first, figure=(0, 130)))
    assert onlooker.watch(2, ROOM.showing("stop", 220, 120, 100), "stop") is not Standing.PRESENT
    assert len(onlooker.tracker.things) == 1
    assert onlooker.watch(0.5, ROOM, "parking", FAINT) is Standing.PRESENT


def test_clutter_has_not_gone_while_a_card_is_in_its_place():
    onlooker = Onlooker()
    onlooker.watch(2, ROOM, "parking", FAINT)
    assert onlooker.watch(2, ROOM.showing("priority_road", 220, 120, 60), "priority_road")
    assert onlooker.watch(0.5, ROOM, "parking", FAINT) is Standing.PRESENT


def test_a_lying_sign_has_gone_if_its_place_was_seen_empty_before_a_card_took_it():
    onlooker, empty = Onlooker(), Scene()
    onlooker.watch(2, ROOM, "parking")
    onlooker.watch(0.5, empty)
    onlooker.watch(2, empty.showing("priority_road", 220, 120, 60), "priority_road")
    onlooker.watch(0.5, empty)
    assert onlooker.watch(0.5, ROOM, "parking") is Standing.ARRIVED
