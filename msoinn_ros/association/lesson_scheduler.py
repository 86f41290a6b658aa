"""Decide, over all modalities, which lesson comes next."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from msoinn_ros.association.lessons import LONGEST_LESSON, Lesson, Part
from msoinn_ros.association.links import Associations
from msoinn_ros.association.matches import Match
from msoinn_ros.association.pairing import Pairing, Rules
from msoinn_ros.association.timeline import Timeline
from msoinn_ros.events import Reason, Status
from msoinn_ros.stamps import SECOND, nanoseconds


class LessonScheduler:
    """Pairs every two modalities. The earlier in `modalities` is the cue; the last is the pose."""

    def __init__(self, modalities: Sequence[str], teach_time: float, reteach_time: float) -> None:
        self.timelines = {name: Timeline() for name in modalities}
        rules, pose = Rules(nanoseconds(teach_time), nanoseconds(reteach_time)), modalities[-1]
        self._pairings = {
            (cue, target): Pairing(cue, target, self.timelines, rules)
            for cue, target in sorted(combinations(modalities, 2), key=lambda p: p[1] != pose)
        }

    @property
    def now(self) -> int:
        return max((t.latest.stamp for t in self.timelines.values() if t.latest), default=0)

    @property
    def status(self) -> Status:
        """What teaching the first cue is waiting for."""
        return next(iter(self._pairings.values())).status

    def notice(self, match: Match) -> None:
        self.timelines[match.modality].add(match)
        for pairing in self._pairings.values():
            pairing.notice(match)

    def begin(self) -> None:
        """Start teaching: what was steady before now does not count."""
        for pairing in self._pairings.values():
            pairing.begin()

    def shift(self, cue: str, target: str) -> int:
        """Return the nanoseconds that bring the cue's stamps onto the target's clock."""
        return self._pairings[cue, target].offset.shift

    def keep_due(self, associations: Associations, revisions: Mapping[str, range]) -> None:
        """Note the lessons that are given while another job is under way."""
        for pairing in self._pairings.values():
            pairing.propose(associations, revisions)

    def next_lesson(
        self, teaching: bool, associations: Associations, revisions: Mapping[str, range]
    ) -> Lesson | None:
        """Further views wait for new lessons, also for those that await a match of the last change.

        Each change outdates the matches, so on a slow disk they would crowd those lessons out.
        """
        pairings = self._pairings.values()
        if overdue := next(filter(None, (p.overdue(teaching) for p in pairings)), None):
            return overdue
        if teaching:
            for pairing in pairings:
                if new := pairing.propose(associations, revisions):
                    return pairing.continuation(final=True) or new
            if any(pairing.status.reason is Reason.OUT_OF_DATE for pairing in pairings):
                return None
        return next(filter(None, (p.continuation(final=not teaching) for p in pairings)), None)

    def learnt(self, lesson: Lesson, clusters: Mapping[str, int]) -> None:
        for pairing in self._pairings.values():
            pairing.learnt(lesson, clusters)

    def dismiss(self, in_view: bool = True) -> None:
        """Close open lessons, and with `in_view` learn nothing more from present showings."""
        for pairing in self._pairings.values():
            seen = self.timelines[pairing.cue].in_view
            pairing.dismiss(seen if in_view else None)


class PaperLessonScheduler(LessonScheduler):
    """Learns every input of every modality, a second at a time, steady or not."""

    _since = 0

    @property
    def status(self) -> Status:
        return Status(Reason.EVERY_INPUT)

    def begin(self) -> None:
        self._since = self.now

    def next_lesson(
        self, teaching: bool, associations: Associations, revisions: Mapping[str, range]
    ) -> Lesson | None:
        now = self.now
        if now and not self._since:  # teaching began before any input
            self._since = now - 1
        heard = {name: t.latest.stamp for name, t in self.timelines.items() if t.latest}
        active = {name: stamp for name, stamp in heard.items() if stamp > self._since}
        end = min((stamp for stamp in active.values() if now - stamp < SECOND), default=0)
        if not teaching or end - self._since < SECOND:
            return None
        start, self._since = max(self._since + 1, end - LONGEST_LESSON), end
        return Lesson(start, end, dict.fromkeys(active, Part(None)), vouched=False)
