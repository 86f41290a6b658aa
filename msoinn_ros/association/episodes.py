"""Follow each showing or hold from its first input to its end, so that it is learnt once."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field

from msoinn_ros.association.lessons import LONGEST_LESSON
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.standings import PerThing
from msoinn_ros.stamps import JITTER, SECOND

SHORTEST = SECOND // 2 - JITTER  # anything briefer is a glimpse, or a pause in a move
_MOST_WAITING = 32


@dataclass(eq=False)
class Episode:
    """One showing or hold, as heard from the stamp `start` to the stamp `last`."""

    modality: str
    showing: int
    start: int
    last: int
    thing: int | None  # for a camera
    views: list[Match] = field(default_factory=list)  # of its last ten seconds
    counts: bool = False  # it has lasted long enough, and was not just there
    is_over: bool = False
    is_vouched: bool = False  # a person has shown it as the sign of a routine
    recalled: int | None = None  # the entry that it was recognised as
    is_filed: bool = False  # the memory has taken it in, or never will
    cluster: int | None = None  # that it was filed under
    is_repeat: bool = False  # the same thing has been filed there before


class EpisodeLog:
    """For one modality. With `holds`, an episode is due at once, and ends when another begins."""

    def __init__(self, holds: bool) -> None:
        self._holds = holds
        self._open: dict[int, Episode] = {}  # by showing
        self._waiting: deque[Episode] = deque(maxlen=_MOST_WAITING)
        self._filed = PerThing()
        self._now = self._flushed_at = 0

    @property
    def current(self) -> list[Episode]:
        """The episodes that count, and have not ended."""
        return [episode for episode in self._open.values() if episode.counts]

    def of(self, showing: int | None) -> Episode | None:
        known = self._open.get(showing) if showing is not None else None
        return known or next((e for e in self._waiting if e.showing == showing), None)

    def follow(self, match: Match) -> Episode | None:
        """Return the input's episode if it has just begun to count."""
        self._now = match.stamp
        episode = None if match.showing is None else self._extend(match, match.showing)
        for showing, other in list(self._open.items()):
            if other is not episode and self._has_ended(other, episode, match):
                other.is_over = True
                del self._open[showing]
        if episode is None or episode.counts or episode.last - episode.start < SHORTEST:
            return None
        if match.is_just_there:
            return None
        episode.counts = True
        if not episode.is_filed:
            self._waiting.append(episode)
        return episode

    def of_things(self, things: Collection[int]) -> list[Episode]:
        return [episode for episode in self._open.values() if episode.thing in things]

    def vouch(self, episode: Episode) -> None:
        """Have it filed as a lesson's views are, even if it has been filed before."""
        episode.is_vouched = episode.counts = True
        episode.is_filed = False
        if episode not in self._waiting:
            self._waiting.append(episode)

    def flush(self) -> None:
        """Make the episodes that are under way due with the views that they have."""
        self._flushed_at = self._now

    def next_due(self) -> Episode | None:
        """Return an episode that has all the views that it will get, and has not been filed."""
        for episode in self._waiting:
            is_whole = episode.is_over or episode.last - episode.start >= LONGEST_LESSON
            is_hidden = self._now - episode.last >= UNSEEN_LIMIT
            if self._holds or is_whole or is_hidden or episode.start <= self._flushed_at:
                return episode
        return None

    def is_repeat(self, episode: Episode, cluster: int) -> bool:
        """Tell whether filing it under `cluster` would count one showing twice."""
        return episode.cluster == cluster or (
            episode.thing is not None and self._filed.get(episode.thing) == cluster
        )

    def file(self, episode: Episode, cluster: int | None) -> None:
        if cluster is not None and not episode.is_filed:
            episode.is_repeat = self.is_repeat(episode, cluster)
            if episode.thing is not None:
                self._filed.put(episode.thing, cluster)
        episode.is_filed, episode.cluster = True, cluster
        if episode in self._waiting:
            self._waiting.remove(episode)

    def _extend(self, match: Match, showing: int) -> Episode:
        thing = match.presence.thing if match.presence else None
        if showing not in self._open:
            self._open[showing] = self._resumed(thing, showing) or Episode(
                match.modality, showing, match.stamp, match.stamp, thing
            )
        episode = self._open[showing]
        episode.last = max(episode.last, match.stamp)
        if showing == episode.showing:
            episode.views.append(match)
            if match.stamp - episode.views[0].stamp > LONGEST_LESSON:
                del episode.views[0]
        return episode

    def _resumed(self, thing: int | None, stamp: int) -> Episode | None:
        """Return the episode of a thing that has been hidden, and now shows again."""
        for showing, episode in self._open.items():
            is_it = thing is not None and episode.thing == thing and episode.counts
            if is_it and stamp - episode.last >= UNSEEN_LIMIT:
                return self._open.pop(showing)
        return None

    def _has_ended(self, episode: Episode, current: Episode | None, match: Match) -> bool:
        unseen = match.stamp - episode.last
        if self._holds or (current and current.counts and unseen >= SHORTEST):
            return True
        is_hidden = episode.counts and episode.thing in match.things
        return unseen >= (LONGEST_LESSON if is_hidden else UNSEEN_LIMIT)
