"""Decide of each sign that is found whether it has just arrived, or was there all along."""

from collections import deque
from itertools import chain, count, takewhile

import numpy as np

from msoinn_ros.presence import Presence, Standing
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.homes import STILL_THERE
from msoinn_ros.vision.lighting import is_lit_like, is_only_relit_at
from msoinn_ros.vision.places import HEIGHT, WIDTH, Place
from msoinn_ros.vision.prominence import Age
from msoinn_ros.vision.things import GONE, LONGEST_STEP, TAKEN_AWAY, Thing, look_of
from msoinn_ros.vision.views import View, share

_HISTORY, _MOST_VIEWS = 3 * SECOND, 200
_MOST_THINGS, _MOST_KEY_VIEWS = 12, 8
_REPLACES = SECOND // 2  # in another's place, after which that one is gone
_NEWS = SECOND * 6 // 5  # a thing that came this recently counts even if another was the sign
_CHECK_PERIOD = SECOND // 5  # for key views, and things that have long been out of sight
_UNCHANGED = 0.9  # a correlation
_UNTOUCHED = 0.7  # the share of its surroundings that a thing in a hand leaves as they were


class ArrivalTracker:
    """Remembers the things in one camera's view, and what the view has looked like.

    For each frame call `observe`, then `identify` for each sighting in order of time, and last
    `check_unseen`.
    """

    def __init__(self) -> None:
        self._views: deque[View] = deque(maxlen=_MOST_VIEWS)
        self._key_views: deque[View] = deque(maxlen=_MOST_KEY_VIEWS)  # of the room, long ago too
        self._things: deque[Thing] = deque(maxlen=_MOST_THINGS)  # the last sighted comes last
        self._step = self._checked_at = 0

    @property
    def things(self) -> tuple[int, ...]:
        """Those that have been sighted, and not seen gone."""
        return tuple(thing.presence.thing for thing in self._things)

    def observe(self, view: View) -> None:
        if self._views and view.stamp <= self._views[-1].stamp:
            self._views.clear()  # the clock has stepped back, or a recording starts again
            for thing in self._things:
                thing.regard_as(Standing.PRESENT)
        self._step = min(view.stamp - self._views[-1].stamp, LONGEST_STEP) if self._views else 0
        self._views.append(view)
        while len(self._views) > 2 and view.stamp - self._views[1].stamp > _HISTORY:
            self._views.popleft()

    def age_of(self, place: Place) -> Age:
        """Tell how long what a place holds has been there."""
        view = self._views[-1]
        things = [t for t in self._things if t.place.offset(place) < 0.3 and t.is_in(view)]
        if any(thing.is_lying(view) for thing in things):
            return Age.LYING
        earlier = (v for v in reversed(self._views) if view.stamp - v.stamp >= _NEWS)
        before = next(chain(*(thing.behind for thing in things), earlier), self._views[0])
        if before is view:
            return Age.NEW
        if not things and (
            before.likeness(view.patch(place), place, 0) > _UNCHANGED
            or is_only_relit_at(view, before, place)
        ):
            return Age.SETTLED
        around = place.cells(1.6, border=8) & ~place.cells(1.1)
        return Age.ALONE if share(view.agrees(before), around) >= _UNTOUCHED else Age.NEW

    def identify(
        self, stamp: int, place: Place, picture: np.ndarray, evidence: float
    ) -> Presence | None:
        """Return what a sighting is of, or None for a part of something that is partly hidden.

        `picture` is its upright (96, 96, 3) BGR picture, and `evidence` the log-odds of a sign.
        """
        view = next((v for v in reversed(self._views) if v.stamp <= stamp), self._views[0])
        look = look_of(picture)
        if any(thing.is_partly_hidden(view, place, look, evidence) for thing in self._things):
            return None
        if thing := self._recognise(view, place, look):
            self._things.remove(thing)
            thing.sight(view, place, look)
        else:
            thing = Thing(view, place, look, *self._judge_newcomer(view, place))
        thing.evidence = max(thing.evidence, evidence)
        self._things.append(thing)
        return thing.presence

    def check_unseen(self) -> tuple[int, ...]:
        """Forget what has gone. Return the things that have just proved to be taken away."""
        view, taken = self._views[-1], []
        is_due = not 0 <= view.stamp - self._checked_at < _CHECK_PERIOD
        since_check = min(abs(view.stamp - self._checked_at), LONGEST_STEP)
        if is_due:
            self._checked_at = view.stamp
        for thing in [thing for thing in self._things if thing.view is not view]:
            thing.unseen += self._step
            is_recent = thing.unseen <= 2 * GONE
            if not (is_recent or is_due):
                continue
            before, step = thing.absent, self._step if is_recent else since_check
            is_absent = not self._is_behind_the_sign(thing, view) and thing.is_absent_from(view)
            thing.absent = before + step if is_absent else 0
            if (
                before < TAKEN_AWAY <= thing.absent
                and thing.has_background_stayed(view) is not False
            ):
                taken.append(thing.presence.thing)
            if thing.absent >= GONE or self._is_replaced(thing, view):
                self._forget(thing)
        if is_due or not self._key_views:
            self._keep_key_view(view)
        return tuple(taken)

    def _recognise(self, view: View, place: Place, look: np.ndarray) -> Thing | None:
        candidates = sorted(self._things, key=lambda t: (t.place.offset(place) >= 0.2, t.unseen))
        lying = {thing: thing.resemblance(look) for thing in candidates if thing.is_lying(view)}

        def is_it(thing: Thing) -> bool:
            rival = max((alike for other, alike in lying.items() if other is not thing), default=0)
            return thing.is_it(view, place, look, rival)

        # Of two that claim it, the newer was a glimpse of the one that has lain there.
        at_home = (thing for thing in lying if thing.is_found_at_home(view, place))
        return next(chain(at_home, filter(is_it, candidates)), None)

    def _judge_newcomer(self, view: View, place: Place) -> tuple[Presence, list[View]]:
        """Find the last view without it, and see what else changed when it came."""
        patch, present = view.patch(place), Presence(view.stamp, Standing.PRESENT)
        earlier = [v for v in reversed(self._views) if v.stamp < view.stamp]
        with_it = [
            view,
            *takewhile(lambda v: v.likeness(patch, place, 0.25) > STILL_THERE, earlier),
        ]
        first, without = with_it[-1], earlier[len(with_it) - 1 :]
        if not without or without[0].is_dark:
            return present, []
        behind = [without[0], without[-1], *self._key_views]
        behind = [v for v in behind if v.likeness(patch, place, 0.25) <= STILL_THERE]
        was_passed_over = view.stamp - first.stamp > _NEWS and any(
            thing.view.stamp > first.stamp + _NEWS for thing in self._things
        )
        if was_passed_over or any(
            key not in with_it and key.likeness(patch, place, 0.15) > _UNCHANGED
            for key in self._key_views
        ):
            return present, behind
        before = next((v for v in without if first.stamp - v.stamp >= SECOND // 5), without[-1])
        knows_this_light = any(is_lit_like(view, key) for key in self._key_views)
        witnesses = (without[0], before, *(() if knows_this_light else self._key_views))
        if any(is_only_relit_at(view, witness, place) for witness in witnesses):
            return present, []
        standing = _standing(before, without[0], first, place)
        # What the arm did when the view changed counts, however much later the thing is noticed.
        came = first.stamp if standing is Standing.WITH_VIEW else view.stamp
        unique = next(stamp for stamp in count(came) if stamp not in self.things)
        return Presence(unique, standing), behind

    def _is_behind_the_sign(self, thing: Thing, view: View) -> bool:
        """Tell whether the sign that is sighted has come in front of a thing, not after it."""
        latest = self._things[-1]
        is_there = latest.view is view and thing.place.way_to(latest.place) < 0.7
        return is_there and thing.is_lying(view) and thing.absent < TAKEN_AWAY

    def _is_replaced(self, thing: Thing, view: View) -> bool:
        latest = self._things[-1]
        return (
            thing.presence.standing in (Standing.ARRIVED, Standing.WITH_VIEW)
            and not thing.is_lying(view)
            and latest.view is view
            and view.stamp - max(latest.presence.thing, thing.view.stamp) >= _REPLACES
            and thing.place.offset(latest.place) < 0.5
        )

    def _forget(self, thing: Thing) -> None:
        """Drop a thing, and the views that would make it seem part of the room if it came again."""
        self._things.remove(thing)
        kept = [
            view
            for view in self._key_views
            if view in thing.behind or (view.stamp > thing.view.stamp and not thing.is_in(view))
        ]
        self._key_views = deque(kept, maxlen=_MOST_KEY_VIEWS)

    def _keep_key_view(self, view: View) -> None:
        """Keep a view that is new, and steady for a second, unless something is being shown."""
        if any(thing.has_arrived and thing.unseen < GONE for thing in self._things):
            return
        earlier = next(v for v in self._views if view.stamp - v.stamp <= SECOND)
        if view.agrees(earlier).mean() > 0.95 and not any(
            view.agrees(key).mean() > 0.95 for key in self._key_views
        ):
            self._key_views.append(view)


def _standing(before: View, last_without: View, after: View, place: Place) -> Standing:
    """Tell from the rest of the picture whether the thing came, or the camera turned to it."""
    rest, unchanged = ~place.cells(1.3), after.agrees(before)
    is_steady = after.is_steady_since(before, rest)
    if is_steady is None:  # before a bare wall, only what does not slide in has surely come
        x, y, width, height = place
        is_inside = min(x, WIDTH - x) > 0.55 * width and min(y, HEIGHT - y) > 0.55 * height
        is_sudden = last_without.agrees(before).all() and share(unchanged, rest) >= 0.9
        is_steady = bool(is_inside and is_sudden)
    if is_steady:
        return Standing.ARRIVED
    return Standing.PRESENT if after.is_shifted(before, rest) else Standing.WITH_VIEW
