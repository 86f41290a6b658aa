"""Notice that two modalities were steady together, and say what should be learnt from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from msoinn_ros.association.lessons import LONGEST_LESSON, Lesson, Part
from msoinn_ros.association.links import Associations, Partner
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.offsets import LARGEST_OFFSET, StampOffset
from msoinn_ros.association.placing import place_views
from msoinn_ros.association.standings import PerThing
from msoinn_ros.association.timeline import Timeline
from msoinn_ros.events import Reason, Status
from msoinn_ros.stamps import JITTER, SECOND

MOST_SKEW = SECOND // 2
LEFT_TOGETHER = SECOND * 3 // 20  # a thing that outlasts a hold by more was left behind by the arm
_ANY_CLUSTER = -1
_MOST_TRIES = 10  # a learner may hear a request before the change that preceded it


@dataclass(frozen=True)
class Rules:
    teach_time: int
    reteach_time: int


@dataclass
class _Due:
    """A lesson that has been given, and is not in the memory yet."""

    lesson: Lesson
    thing: int | None
    tries: int = 0  # since its showing or hold ended


@dataclass
class _Unproven:
    """A lesson of a thing that did not arrive. It waits for the thing to be taken away."""

    lesson: Lesson
    thing: int
    last_seen: int
    is_proven: bool = False


class Pairing:
    """Watches one cue and one target modality. Each showing of the cue teaches at most once.

    A lesson is proposed as soon as the two have been steady together for long enough. While they
    stay so, each further second is proposed as its continuation. One that could not be learnt
    while they lasted is overdue.
    """

    def __init__(
        self, cue: str, target: str, timelines: Mapping[str, Timeline], rules: Rules
    ) -> None:
        self.cue, self.target = cue, target
        self._cue, self._target = timelines[cue], timelines[target]
        self._rules = rules
        self.offset = StampOffset()
        self._lead = {cue: 0, target: 0}  # how far each was ahead of the other when it last spoke
        self._since = {cue: 0, target: 0}
        self._spent: int | None = None
        self._taught = PerThing()  # the cluster that each of a camera's things has taught
        self._unproven: _Unproven | None = None
        self._due: _Due | None = None
        self._open: Lesson | None = None
        self._closes = 0
        self.status = Status(Reason.NO_INPUT, cue)  # why nothing is being learnt

    def notice(self, match: Match) -> None:
        if (waiting := self._unproven) and match.modality == self.cue:
            if match.thing == waiting.thing:
                waiting.last_seen = match.stamp + self.offset.shift
            is_held = waiting.last_seen - waiting.lesson.end <= LEFT_TOGETHER
            waiting.is_proven |= is_held and waiting.thing in match.taken_away
        cue, target = self._cue.latest, self._target.latest
        if cue and target and match.modality in self._lead:
            if match.modality == self.cue:
                self.offset.add(cue.stamp, target.stamp)
            lead = cue.stamp + self.offset.shift - target.stamp
            self._lead[match.modality] = lead if match.modality == self.cue else -lead

    def begin(self) -> None:
        """Let nothing count that was steady before now."""
        self._open = self._unproven = None
        for name, timeline in ((self.cue, self._cue), (self.target, self._target)):
            self._since[name] = timeline.latest.stamp if timeline.latest else 0

    def propose(self, associations: Associations, revisions: Mapping[str, range]) -> Lesson | None:
        """Return a new lesson if one is due. Its window is on the target's clock.

        `revisions` are those of each network in which all that is taught stands as it does now.
        """
        if (waiting := self._unproven) and waiting.is_proven:
            self._unproven = None
            return self._keep(waiting.lesson, waiting.thing)
        cue, target = self._cue.latest, self._target.latest
        if cue is None or target is None:
            return self._wait(Reason.NO_INPUT, self.target if cue else self.cue)
        if cue.showing is None or target.showing is None:
            return self._wait(Reason.NOTHING_SEEN, self.target if cue.showing else self.cue)
        if cue.showing == self._spent:
            return self._wait(Reason.DONE, self.cue)
        if target.is_just_there:
            return self._wait(Reason.UNPROVEN, self.target)
        if max(self._lead.values()) > MOST_SKEW:
            return self._wait_for_stamps()
        for match in (cue, target):
            if match.revision not in revisions[match.modality]:
                return self._wait(Reason.OUT_OF_DATE, match.modality)

        shift = self.offset.shift
        end = min(cue.stamp + shift, target.stamp)
        since = max(self._since[self.cue] + shift, self._since[self.target])
        start = max(cue.showing + shift, target.showing, since, end - LONGEST_LESSON)
        together = self._time_together(cue.showing, target.showing, start, end) + JITTER
        if together < self._rules.teach_time:
            unsteady = self.cue if cue.showing + shift > target.showing else self.target
            return self._wait(Reason.UNSTEADY, unsteady, together / self._rules.teach_time)

        views = self._cue.of(cue.showing, start - shift, end - shift)
        views = [match for match in views if match.revision in revisions[self.cue]]
        held = place_views([target], associations)
        answer = Partner(next(iter(held.clusters), None), (target.pose,) if target.pose else ())
        shown = replace(
            place_views(views or [cue], associations, (self.target, answer)), shift=shift
        )
        entry = next(iter(shown.clusters), None)
        thing = cue.presence.thing if cue.presence else None
        if thing is not None and self._taught.get(thing) in (*shown.clusters, _ANY_CLUSTER):
            return self._wait(Reason.DONE, self.cue)
        partner = None if entry is None else associations.partner(self.cue, entry, self.target)
        replaces = bool(partner and partner.taught and not associations.agree(partner, answer))
        needed = self._rules.reteach_time
        if replaces and together < needed:
            self.status = Status(
                Reason.TAUGHT_OTHERWISE,
                self.cue,
                self.target,
                entry,
                seconds=needed / SECOND,
                progress=together / needed,
            )
            return None
        lesson = Lesson(start, end, {self.cue: shown, self.target: held}, replaces=replaces)
        if cue.presence and cue.is_just_there:
            self._unproven = _Unproven(lesson, cue.presence.thing, cue.stamp + shift)
            return self._wait(Reason.UNPROVEN, self.cue)
        return self._keep(lesson, thing)

    def overdue(self, teaching: bool) -> Lesson | None:
        """Return the lesson that is still to be learnt, once `propose` can no longer give it."""
        due = self._due
        if due is None or (teaching and self._is_up(due.lesson)):
            return None
        due.tries += 1
        if due.tries > _MOST_TRIES:
            self._due = None
            return None
        return due.lesson

    def continuation(self, final: bool) -> Lesson | None:
        """Return the views that have gathered since the open lesson, each second or if `final`."""
        lesson = self._open
        if lesson is None or self._cue.latest is None or self._target.latest is None:
            return None
        shift = lesson.parts[self.cue].shift
        now = max(self._cue.latest.stamp + shift, self._target.latest.stamp)
        if not (final or now - lesson.end >= SECOND):
            return None
        cue, target = (part.showing or 0 for part in lesson.parts.values())
        end = min(self._cue.last_seen(cue) + shift, self._target.last_seen(target), self._closes)
        start = lesson.end + 1
        if self._cue.of(cue, start - shift, end - shift) and self._target.of(target, start, end):
            self._open = None
            return Lesson(start, end, lesson.parts, continues=True)
        if final or now - end >= UNSEEN_LIMIT:
            self._open = None
        return None

    def learnt(self, lesson: Lesson, clusters: Mapping[str, int]) -> None:
        """Record that any pairing's `lesson` is in the memory, and which clusters it ended in."""
        placed = {(name, part.showing): clusters[name] for name, part in lesson.parts.items()}
        if tuple(lesson.parts) != (self.cue, self.target):
            for waiting in (self._unproven, self._due):
                if waiting:  # or it would make a second entry of the same showing
                    waiting.lesson = _joining(waiting.lesson, placed)
            return
        self._spent, self._open = lesson.parts[self.cue].showing, _joining(lesson, placed)
        if not lesson.continues:
            self._unproven = None  # it was placed among the entries as they were
            self._closes = lesson.start + LONGEST_LESSON
            due, self._due = self._due, None
            if due and due.thing is not None:
                self._taught.put(due.thing, clusters[self.cue])

    def dismiss(self, seen: Match | None) -> None:
        """Learn no more from the lessons so far, nor from what `seen` is a match of."""
        self._open = self._unproven = self._due = None
        if seen:
            self._spent = seen.showing
            if seen.presence:
                self._taught.put(seen.presence.thing, _ANY_CLUSTER)

    def _keep(self, lesson: Lesson, thing: int | None) -> Lesson | None:
        """Make it the lesson that is due, unless that of an earlier showing still is."""
        if self._due and not self._is_up(self._due.lesson):
            return None
        self._due = _Due(lesson, thing)
        return lesson

    def _is_up(self, lesson: Lesson) -> bool:
        latest = (timeline.latest for timeline in (self._cue, self._target))
        showings = [match and match.showing for match in latest]
        return showings == [part.showing for part in lesson.parts.values()]

    def _time_together(self, cue: int, target: int, start: int, end: int) -> int:
        """Return for how many nanoseconds of a window both of two showings were seen."""
        if end - start + JITTER < self._rules.teach_time:  # too short to be worth a closer look
            return max(end - start, 0)
        shift = self.offset.shift
        cue_seen = self._cue.time_seen(cue, start - shift, end - shift)
        return min(cue_seen, self._target.time_seen(target, start, end))

    def _wait_for_stamps(self) -> Lesson | None:
        behind, ahead = sorted(self._lead, key=self._lead.__getitem__)
        is_offset = abs(self.offset.measured) > LARGEST_OFFSET
        reason = Reason.CLOCKS_OFFSET if is_offset else Reason.STAMPS_BEHIND
        self.status = Status(reason, behind, ahead, seconds=self._lead[ahead] / SECOND)
        return None

    def _wait(self, reason: Reason, modality: str, progress: float = 0.0) -> Lesson | None:
        self.status = Status(reason, modality, progress=progress)
        return None


def _joining(lesson: Lesson, placed: Mapping[tuple[str, int | None], int]) -> Lesson:
    """Return it with each part in the cluster that `placed` has for its modality and showing."""
    parts = {
        name: Part(part.showing, (placed[name, part.showing],), part.shift)
        for name, part in lesson.parts.items()
        if (name, part.showing) in placed
    }
    return replace(lesson, parts={**lesson.parts, **parts})
