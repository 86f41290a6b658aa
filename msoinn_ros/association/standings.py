"""Settle whether a thing that came with a new view arrived, or was brought into view by the arm."""

from dataclasses import replace

from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.presence import Presence, Standing
from msoinn_ros.stamps import SECOND

_SETTLING = SECOND * 3 // 10  # the arm must have been still for this long before the view changed
_MOST_THINGS = 64  # that are remembered; more than a camera does


class PerThing(dict[int, int]):
    """A value for each of the latest things."""

    def put(self, thing: int, value: int) -> None:
        self.pop(thing, None)
        self[thing] = value
        if len(self) > _MOST_THINGS:
            del self[next(iter(self))]

    def keep(self, thing: int, value: int) -> int:
        """Return a thing's value, which is the first that it was given."""
        self.put(thing, self.get(thing, value))
        return self[thing]


class Standings:
    """For one camera. Its matches leave here as ARRIVED, PRESENT or HELD.

    What came before the first of them, as when the associator has restarted, did not arrive.
    """

    def __init__(self) -> None:
        self._arrived, self._held = PerThing(), PerThing()
        self._first: int | None = None  # the stamp of the first match

    def settle(self, match: Match, arm: Match | None, shift: int) -> Match:
        """`arm` is the arm's latest match, on a clock that is `shift` ns ahead of the camera's."""
        presence = match.presence
        self._first = match.stamp if self._first is None else min(self._first, match.stamp)
        if presence is None:
            return match
        standing = self._standing(presence, self._first, arm, match.stamp + shift, shift)
        return replace(match, presence=Presence(presence.thing, standing))

    def _standing(
        self, presence: Presence, first: int, arm: Match | None, now: int, shift: int
    ) -> Standing:
        thing, standing = presence.thing, presence.standing
        if thing < first and standing is not Standing.HELD:
            return Standing.PRESENT
        came_with_view = standing is Standing.WITH_VIEW or (
            standing is Standing.HELD and thing in self._arrived
        )
        if not came_with_view:
            return standing
        if self._arrived.keep(thing, _was_still(arm, now, thing + shift)):
            return Standing.ARRIVED
        # The camera is on the arm, so things also seem to move whenever the arm does.
        is_held = standing is Standing.HELD and self._held.keep(thing, _was_still(arm, now, now))
        return Standing.HELD if is_held else Standing.PRESENT


def _was_still(arm: Match | None, now: int, since: int) -> bool:
    """Tell whether the arm has rested from a little before `since`. One that is not heard has."""
    still_since = arm.showing if arm and now - arm.stamp < UNSEEN_LIMIT else None
    return still_since is None or still_since <= since - _SETTLING
