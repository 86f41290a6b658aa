"""Record mode: keep the arm's way from one sign to the next, as that sign's routine."""

from bisect import bisect_left
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from msoinn_ros.association.episodes import Episode, EpisodeLog
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.events import Event, Kind, Reason, Status
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import MOST_STEPS, Link, Step
from msoinn_ros.memory.entries import contests, event_of, neighbours, set_link
from msoinn_ros.memory.memory import Memory
from msoinn_ros.motion.routines import find_steps
from msoinn_ros.stamps import JITTER, SECOND

LONGEST_ROUTINE = 30 * 60 * SECOND  # a recording ends by itself after this
_LONGEST_UNSEEN_WAY = 0.15  # rad


@dataclass(eq=False)
class Take:
    """One sign's recording, with the arm's stamps and poses since it was shown."""

    episode: Episode
    stamps: list[int] = field(default_factory=list)
    poses: list[tuple[float, ...]] = field(default_factory=list)
    left_over: frozenset[int] = frozenset()  # things that were shown earlier, and have not gone


class Recorder:
    """A sign begins a routine, and ends the one before, once it has been up for `teach_time` ns."""

    def __init__(self, memory: Memory, teach_time: int) -> None:
        self._memory, self._teach_time = memory, teach_time - JITTER
        self._since: dict[str, int] | None = None  # each cue's first stamp in record mode
        self._before = _empty_take()  # the way of the arm while no sign has begun a routine
        self._open: Take | None = None
        self._closed: deque[Take] = deque()
        self._shown: set[int] = set()  # the things that have arrived or been held, and not gone
        self._unwound = 0  # ns by which the arm's clock has stepped back
        self.arm_stamp = 0

    @property
    def is_busy(self) -> bool:
        """Whether a recording has yet to be saved."""
        return bool(self._open or self._closed)

    @property
    def status(self) -> Status:
        if self._open is None:
            return Status(Reason.NO_ROUTINE)
        stamps = self._open.stamps or [0]
        seconds = (stamps[-1] - stamps[0]) // SECOND
        return Status(Reason.RECORDING, id=self._open.episode.cluster, seconds=seconds)

    def set_recording(self, recording: bool) -> None:
        self._close()
        self._since, self._before = {} if recording else None, _empty_take()

    def lose_unfiled(self) -> None:
        """Stop waiting for showings that the learners will no longer be asked about."""
        for take in filter(None, (*self._closed, self._open)):
            take.episode.is_filed = True
        self._since = None if self._since is None else {}

    def follow_arm(self, match: Match) -> None:
        self._unwound += max(self.arm_stamp + 1 - match.stamp, 0)
        self.arm_stamp, take = match.stamp, self._open or self._before
        if self._since is not None:
            take.stamps.append(match.stamp + self._unwound)
            take.poses.append(match.pose)
            if take.stamps[-1] - take.stamps[0] > LONGEST_ROUTINE:
                self._close()
                self._before = _empty_take()

    def follow_cue(self, match: Match, log: EpisodeLog, shift: int) -> None:
        """`shift` ns bring the cue's stamps onto the arm's clock."""
        self._shown.intersection_update(match.things)
        if match.presence and not match.is_just_there:
            self._shown.add(match.presence.thing)
        if self._since is None:
            return
        since = self._since.setdefault(match.modality, match.stamp)
        # What was there from the first frame was a sign if it is taken away.
        proven = [] if self._open else log.of_things(match.taken_away)
        for episode in filter(None, (log.of(match.showing), *proven)):
            is_long = episode.last - max(episode.start, since) >= self._teach_time
            is_shown = (episode.counts and not self._is_left_over(episode)) or episode in proven
            if is_long and is_shown and not episode.is_vouched:
                log.vouch(episode)
                earlier = self._open or self._before
                stamps, poses = _split(earlier, episode.start + shift + self._unwound)
                self._close()
                self._open = Take(episode, stamps, poses, frozenset(self._shown - {episode.thing}))

    def next_take(self) -> Take | None:
        """Return a recording that has ended, and whose sign has been learnt."""
        while self._closed and self._closed[0].episode.is_filed:
            take, following = self._closed[0], [*self._closed, self._open][1]
            thing = take.episode.thing
            if not (following and thing is not None and following.episode.thing == thing):
                return take
            if not following.episode.is_filed:
                break
            if not self._look_alike(take.episode, following.episode):
                return take
            following.episode = take.episode  # one sign, whose look has changed while it was up
            following.stamps[:0], following.poses[:0] = take.stamps, take.poses
            self._closed.popleft()
        return None

    def finish(self, take: Take) -> None:
        self._closed.remove(take)

    def learn(self, take: Take) -> list[Event]:
        """Make a recording its sign's routine. One in which nothing moves replaces no lesson."""
        memory, layout = self._memory, self._memory.networks[POSE].layout
        entry = memory.entries.get(-1 if take.episode.cluster is None else take.episode.cluster)
        if entry is None:
            return [_refusal("its sign could not be learnt, or has been deleted")]
        if not take.poses or {len(pose) for pose in take.poses} != {len(layout.names)}:
            return [_refusal("the joint states were missing, or changed their joints", entry.name)]
        stamps, poses = np.array(take.stamps), np.array(take.poses)
        for row in np.flatnonzero(np.diff(stamps) >= UNSEEN_LIMIT):
            if layout.joint_space.distance(poses[row], poses[row + 1]) > _LONGEST_UNSEEN_WAY:
                return [_refusal("the arm moved while its joint states were missing", entry.name)]
        rows = find_steps((stamps - stamps[0]) / SECOND, poses, layout).tolist()
        if len(rows) > MOST_STEPS:
            return [_refusal(f"it has over {MOST_STEPS:,} steps", entry.name)]
        if len(rows) == 1 and entry.steps and entry.links[POSE].taught:
            return []
        steps = tuple(Step(None, tuple(row), is_demonstrated=True) for row in rows)
        entry = set_link(memory, entry.id, POSE, Link(steps, support=len(poses)))
        return [event_of(memory, Kind.LEARNT, Reason.RECORDED, entry), *contests(memory, entry)]

    def _is_left_over(self, episode: Episode) -> bool:
        """Tell whether it is of a thing that was shown before the open take's, and never left."""
        return self._open is not None and episode.thing in self._open.left_over

    def _close(self) -> None:
        if self._open:
            self._closed.append(self._open)
        self._open = None

    def _look_alike(self, one: Episode, other: Episode) -> bool:
        nodes = self._memory.nodes[one.modality].members(-1 if one.cluster is None else one.cluster)
        return any(e.id == other.cluster for _, e in neighbours(self._memory, one.modality, nodes))


def _empty_take() -> Take:
    return Take(Episode("", 0, 0, 0, None))


def _split(take: Take, stamp: int) -> tuple[list[int], list[tuple[float, ...]]]:
    """End a take at `stamp`, and return the rest."""
    row = bisect_left(take.stamps, stamp)
    rest = take.stamps[row:], take.poses[row:]
    del take.stamps[row:], take.poses[row:]
    return rest


def _refusal(why: str, name: str = "") -> Event:
    return Event(Kind.REFUSED, Reason.NOT_RECORDED, name=name, detail=why)
