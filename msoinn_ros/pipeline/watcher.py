"""Learn without a teacher: file each showing and hold, and in observe mode count what coincides."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from msoinn_ros.association.episodes import Episode, EpisodeLog
from msoinn_ros.association.lessons import Lesson, Part
from msoinn_ros.association.links import State
from msoinn_ros.association.matches import Match
from msoinn_ros.association.observation import Observer, Occasion
from msoinn_ros.association.placing import place_views
from msoinn_ros.association.recognition import judge
from msoinn_ros.association.timeline import typical_distances
from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.events import Reason
from msoinn_ros.layout import POSE
from msoinn_ros.memory.entries import tally
from msoinn_ros.memory.linking import Count
from msoinn_ros.memory.memory import Memory


class Filing(NamedTuple):
    """What to do with an episode: learn `lesson`, or else add it to the showings of `entry`."""

    episode: Episode
    lesson: Lesson | None = None
    entry: int | None = None


class Watcher:
    """Says what should be added to the memory. Use never widens what recalls."""

    def __init__(self, settings: AssociatorSettings, memory: Memory) -> None:
        self._settings, self._memory = settings, memory
        self._is_paper = settings.algorithm == "paper"  # which learns from every input by itself
        self.logs = {name: EpisodeLog(holds=name == POSE) for name in settings.modalities}
        self._observers: list[Observer] = []
        self._leaving: list[Observer] = []  # that still have showings to count

    def follow(self, match: Match) -> None:
        episode = self.logs[match.modality].follow(match)
        for observer in self._observers:
            if match.modality == observer.target:
                observer.hear_target(match.stamp)
            if episode:
                observer.add(episode)

    def set_observing(self, observing: bool) -> None:
        """Call it at each change of mode. What is up when observing starts is not counted."""
        self._leaving += self._observers
        self._observers = []
        pairs = combinations(self._settings.modalities, 2) if observing else ()
        for cue, target in () if self._is_paper else pairs:
            self._observers.append(Observer(cue, target, target not in self._settings.cameras))
            for hold in self.logs[target].current:
                self._observers[-1].add(hold)

    def flush(self) -> None:
        for log in self.logs.values():
            log.flush()

    def next_filing(self) -> Filing | None:
        for log in self.logs.values():
            if episode := log.next_due():
                return self._place(episode)
        return None

    def next_counts(self, shift: Callable[[str, str], int]) -> list[Count]:
        """`shift` gives the nanoseconds that bring a cue's stamps onto a target's clock."""
        counts = [
            _count(observer, occasion)
            for observer in (*self._leaving, *self._observers)
            for occasion in observer.take(
                shift(observer.cue, observer.target), observer in self._leaving
            )
        ]
        self._leaving = [observer for observer in self._leaving if not observer.is_empty]
        return counts

    def tally(self, episode: Episode, cluster: int) -> None:
        """Add an episode to the showings of the entry that it went into."""
        if episode.modality != POSE:
            is_new = not self.logs[episode.modality].is_repeat(episode, cluster)
            tally(self._memory, cluster, int(is_new), episode.start, episode.last)

    def _place(self, episode: Episode) -> Filing:
        modality, memory = episode.modality, self._memory
        if modality == POSE:
            return Filing(episode, None if self._is_paper else _window(episode, ()))
        if episode.is_vouched:
            part = place_views(episode.views, memory)
            if part.clusters:
                return Filing(episode, entry=part.clusters[0])
            return Filing(
                episode, replace(_window(episode, ()), parts={modality: part}, vouched=True)
            )
        ranked = [row for row in typical_distances(episode.views) if row[2] in memory.entries]
        if self._is_paper:
            return Filing(episode, entry=ranked[0][2] if ranked else None)
        known = episode.recalled if episode.recalled in memory.entries else None
        if known is None:
            typical = tuple((cluster, distance) for distance, _, cluster in ranked)
            known = self._recognise(replace(episode.views[-1], nearest=typical))
        is_observing = self._observers or self._leaving
        may_grow = {State.SEEN, State.OBSERVED} if is_observing else {State.SEEN}
        if known is not None and memory.entries[known].state not in may_grow:
            return Filing(episode, entry=known)
        same = episode.views[-1].radii.same
        near = [memory.entries[cluster] for _, least, cluster in ranked if least <= same]
        seen = [entry.id for entry in near if entry.state is State.SEEN]
        # No edge may join two things that lead to different places.
        observed = [entry.id for entry in near if entry.state in may_grow - {State.SEEN}][:1]
        return Filing(episode, _window(episode, (*observed, *seen)))

    def _recognise(self, typical: Match) -> int | None:
        """Return the entry that a showing typically recalls anything by, or is ignored by."""
        others = (name for name in self._settings.modalities if name != typical.modality)
        verdicts = [judge(typical, self._memory, target, 0) for target in others]
        if any(verdict.reason is Reason.AMBIGUOUS for verdict in verdicts):
            return None
        return next(
            (v.cue for v in verdicts if v.reason in (Reason.RECOGNISED, Reason.IGNORED)), None
        )


def _window(episode: Episode, clusters: tuple[int, ...]) -> Lesson:
    parts = {episode.modality: Part(episode.showing, clusters)}
    return Lesson(episode.views[0].stamp, episode.views[-1].stamp, parts, vouched=False)


def _count(observer: Observer, occasion: Occasion) -> Count:
    showing, hold, times = occasion
    pose = (
        np.median([view.pose for view in hold.views], axis=0).tolist() if showing and hold else ()
    )
    shown, held = (episode.cluster if episode else None for episode in (showing, hold))
    return Count(observer.cue, shown, observer.target, held, times, tuple(pose))
