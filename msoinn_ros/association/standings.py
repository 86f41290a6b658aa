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
        self._arrived = PerThing()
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
        if presence.standing is not Standing.WITH_VIEW and not (
            arrived and presence.standing is Standing.HELD
        ):
            return match
        if arrived is None:
            is_known = arm is not None and abs(arm.stamp - match.stamp - shift) < UNSEEN_LIMIT
            still_since = arm.showing if arm and is_known else None
            arrived = still_since is None or still_since <= presence.thing + shift - _SETTLING
        self._arrived.put(presence.thing, arrived)
        standing = Standing.ARRIVED if arrived else Standing.PRESENT
        return replace(match, presence=Presence(presence.thing, standing))
