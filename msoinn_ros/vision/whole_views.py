"""Arrivals for a camera that takes the whole frame as the sign."""

from dataclasses import dataclass

import numpy as np

from msoinn_ros.presence import Presence, Standing
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.things import GONE, LONGEST_STEP, TAKEN_AWAY
from msoinn_ros.vision.views import View

_SAME_VIEW, _UNCHANGED = 0.85, 0.98  # of the cells
_SETTLED = 20 * SECOND  # after which a view that stays is the room as it now is
_MOST_ROOMS = 8
_AT_REST = SECOND * 3 // 10  # for which a view must stay, for a turn of the camera to have ended


@dataclass
class _Room:
    """A view that is there between showings."""

    view: View
    thing: int


class WholeViewTracker:
    """Tells signs from the view between them: the first one, one that stays, or a blank one.

    If such a view gives way to a blank one, it was a sign after all, and has been taken away. If it
    shifts as a whole, the camera is turning, and wherever that ends is the view between signs.
    """

    def __init__(self) -> None:
        self._rooms: list[_Room] = []  # each came after the one before
        self._shown: Presence | None = None
        self._candidate: View | None = None  # what is shown has looked like this since its stamp
        self._previous: View | None = None
        self._turning: View | None = None  # during a turn, the view that it last changed to
        self._absent = self._blank = 0

    @property
    def things(self) -> tuple[int, ...]:
        """Those that have been sighted, and not seen gone."""
        shown = [self._shown.thing] if self._shown else []
        return (*(room.thing for room in self._rooms), *shown)

    def follow(self, view: View) -> tuple[Presence | None, tuple[int, ...]]:
        """Return what the view is, if it is anything, and the things just proved taken away."""
        if view.is_dark:
            return None, ()
        previous, self._previous = self._previous or view, view
        if previous is view and not view.is_blank:
            self._rooms.append(_Room(view, view.stamp))
        step = view.stamp - previous.stamp
        if step < 0 and self._shown:
            self._shown = Presence(self._shown.thing, Standing.PRESENT)
        step = min(max(step, 0), LONGEST_STEP)

        if self._is_turning(view):
            self._rooms = [_Room(view, self._rooms[-1].thing if self._rooms else view.stamp)]
            return None if view.is_blank else Presence(self._rooms[0].thing, Standing.PRESENT), ()
        room = None if view.is_blank else self._recognise(view)
        self._blank = self._blank + step if view.is_blank else 0
        if room is None and not view.is_blank:
            self._absent = 0
            return self._show(previous, view), ()
        self._absent, self._candidate = self._absent + step, None
        if self._absent >= GONE:
            self._shown = None
        if self._blank >= TAKEN_AWAY:
            taken, self._rooms = tuple(room.thing for room in self._rooms), []
            return None, taken
        return Presence(room.thing, Standing.PRESENT) if room else None, ()

    def _is_turning(self, view: View) -> bool:
        if self._turning is None:
            room = self._rooms[-1].view if self._rooms else view
            if view.agrees(room).mean() < _UNCHANGED and view.is_shifted(room):
                self._turning, self._shown, self._candidate = view, None, None
        elif view.agrees(self._turning).mean() < _UNCHANGED:
            self._turning = view
        elif abs(view.stamp - self._turning.stamp) >= _AT_REST:
            self._turning, self._rooms = None, [] if view.is_blank else self._rooms
        return self._turning is not None

    def _recognise(self, view: View) -> _Room | None:
        for index, room in enumerate(self._rooms):
            agreement = view.agrees(room.view).mean()
            if agreement >= _UNCHANGED and abs(view.stamp - room.view.stamp) >= _SETTLED:
                room.view = view  # daylight changes slowly
            if agreement >= _SAME_VIEW:
                del self._rooms[index + 1 :]
                return room
        return None

    def _show(self, previous: View, view: View) -> Presence:
        if self._shown is None:  # a gradual change may be a turn that shows too little to follow
            room = self._rooms[-1].view if self._rooms else previous
            is_sudden = view.agrees(previous).mean() < 0.5
            has_come = is_sudden or view.is_steady_since(room, np.ones_like(view.textured))
            standing = Standing.ARRIVED if has_come else Standing.WITH_VIEW
            self._shown = Presence(view.stamp, standing)
        shown = self._shown
        if self._candidate is None or view.agrees(self._candidate).mean() < _SAME_VIEW:
            self._candidate = view
        elif view.stamp - self._candidate.stamp >= _SETTLED:
            self._rooms = [*self._rooms[1 - _MOST_ROOMS :], _Room(view, shown.thing)]
        return shown
