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
        if presence.thing < self._first and presence.standing is not Standing.HELD:
            return replace(match, presence=Presence(presence.thing, Standing.PRESENT))
        arrived = self._arrived.get(presence.thing)
        standing = presence.standing
        if standing is Standing.WITH_VIEW and arrived is None:
            arrived = _was_still(arm, match.stamp + shift, presence.thing + shift)
        if arrived is None or standing not in (Standing.WITH_VIEW, Standing.HELD):
            return match
        self._arrived.put(presence.thing, arrived)
        if standing is Standing.HELD and not arrived:
            # The camera is on the arm, so things also seem to move whenever the arm does.
            now = match.stamp + shift
            self._held.put(
                presence.thing, self._held.get(presence.thing, _was_still(arm, now, now))
            )
            if self._held[presence.thing]:
                return match
        standing = Standing.ARRIVED if arrived else Standing.PRESENT
        return replace(match, presence=Presence(presence.thing, standing))


def _was_still(arm: Match | None, now: int, since: int) -> bool:
    """Tell whether the arm has rested from a little before `since`. One that is not heard has."""
    still_since = arm.showing if arm and abs(arm.stamp - now) < UNSEEN_LIMIT else None
    return still_since is None or still_since <= since - _SETTLING
