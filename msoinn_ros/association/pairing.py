"""Notice that two modalities were steady together, and say what should be learnt from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from msoinn_ros.association.links import Associations
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.offsets import LARGEST_OFFSET, StampOffset
from msoinn_ros.association.standings import PerThing
from msoinn_ros.association.timeline import Timeline, typical_distances
from msoinn_ros.presence import Standing
from msoinn_ros.stamps import JITTER, SECOND, USE_ARRIVAL

LONGEST_LESSON = 10 * SECOND
MOST_SKEW = SECOND // 2
_LEFT_TOGETHER = SECOND * 3 // 20  # a thing that outlasts a hold by more was left behind by the arm
_ANY_CLUSTER = -1
_DONE = "this showing is done; show the next sign"
_UNPROVEN = "what is in view was already there; move it about or take it away, and it is learnt"
TAUGHT_OTHERWISE = "is taught with another"  # part of the hint while re-teaching waits


@dataclass(frozen=True)
class Part:
    """One learner's share of a lesson."""

    showing: int | None  # whose inputs to learn; None for every input in the window
    clusters: tuple[int, ...] = ()  # the clusters that they extend; none for something new
    shift: int = 0  # ns that bring its stamps onto the clock of the lesson's window


@dataclass(frozen=True)
class Lesson:
    """A window of time to learn from. `parts` holds the cue first, then the target."""

    start: int
    end: int
    parts: Mapping[str, Part]
    continues: bool = False  # it adds further views to a lesson that has been announced
    replaces: bool = False  # the cue loses the partner that it had
    rival: int | None = None  # a cue with another partner that is too close to tell apart


@dataclass(frozen=True)
class Rules:
    teach_time: int
    reteach_time: int
    gathers_views: bool  # near cues with the same partner are views of one thing


@dataclass
class _Unproven:
    """A lesson of a thing that did not arrive. It waits for the thing to be taken away."""

    lesson: Lesson
    thing: int
    revisions: Mapping[str, int]
    last_seen: int
    is_proven: bool = False


class Pairing:
    """Watches one cue and one target modality. Each showing of the cue teaches at most once.

    A lesson is proposed as soon as the two have been steady together for long enough. While they
    stay so, each further second is proposed as its continuation.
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
        self._thing: int | None = None  # that the last proposal was of
        self._open: Lesson | None = None
        self._closes = 0
        self.hint = ""  # why nothing is being learnt, in words for the teacher

    def notice(self, match: Match) -> None:
        if (waiting := self._unproven) and match.modality == self.cue:
            if match.thing == waiting.thing:
                waiting.last_seen = match.stamp + self.offset.shift
            is_held = waiting.last_seen - waiting.lesson.end <= _LEFT_TOGETHER
            waiting.is_proven |= is_held and waiting.thing in match.taken_away
        cue, target = self._cue.latest, self._target.latest
        if cue and target and match.modality in self._lead:
            if match.modality == self.cue:
                self.offset.add(cue.stamp, target.stamp)
            lead = cue.stamp + self.offset.shift - target.stamp
            self._lead[match.modality] = lead if match.modality == self.cue else -lead

    def begin(self) -> None:
        """Let nothing count that was steady before now."""
        self._unproven = None
        for name, timeline in ((self.cue, self._cue), (self.target, self._target)):
            self._since[name] = timeline.latest.stamp if timeline.latest else 0

    def propose(self, associations: Associations, revisions: Mapping[str, int]) -> Lesson | None:
        """Return a new lesson if one is due. Its window is on the target's clock."""
        if (waiting := self._unproven) and waiting.is_proven:
            self._unproven = None
            if all(waiting.revisions.get(m) == revisions.get(m) for m in waiting.lesson.parts):
                self._thing = waiting.thing
                return waiting.lesson
        cue, target = self._cue.latest, self._target.latest
        if cue is None or target is None:
            return self._wait(f"no input from {self.target if cue else self.cue}")
        if cue.showing is None or target.showing is None:
            return self._wait(f"nothing in view of {self.target if cue.showing else self.cue}")
        if cue.showing == self._spent:
            return self._wait(_DONE)
        if target.presence and target.presence.standing is Standing.PRESENT:
            return self._wait(f"nothing has arrived in view of {self.target}")
        if max(self._lead.values()) > MOST_SKEW:
            return self._wait(self._describe_skew())
        if any(match.revision != revisions.get(match.modality, 0) for match in (cue, target)):
            return self._wait("a learner has not got the current memory yet")

        shift = self.offset.shift
        end = min(cue.stamp + shift, target.stamp)
        since = max(self._since[self.cue] + shift, self._since[self.target])
        start = max(cue.showing + shift, target.showing, since, end - LONGEST_LESSON)
        if not self._together(cue.showing, target.showing, start, end, self._rules.teach_time):
            unsteady = self.cue if cue.showing + shift > target.showing else self.target
            return self._wait(f"waiting for {unsteady} to stay steady")

        views = self._cue.of(cue.showing, start - shift, end - shift)
        views = [match for match in views if match.revision == cue.revision]
        known = tuple(c for c, far in target.nearest[:1] if far <= target.radii.same)
        clusters, replaces, rival = self._place(views or [cue], known, associations)
        thing = cue.presence.thing if cue.presence else None
        if thing is not None and self._taught.get(thing) in (*clusters, _ANY_CLUSTER):
            return self._wait(_DONE)
        needed = self._rules.reteach_time
        if replaces and not self._together(cue.showing, target.showing, start, end, needed):
            return self._wait(
                f"{self.cue} {clusters[0]} {TAUGHT_OTHERWISE} {self.target}; "
                f"hold both for {needed / SECOND:g} s to replace it"
            )
        parts = {
            self.cue: Part(cue.showing, clusters, shift),
            self.target: Part(target.showing, known),
        }
        lesson = Lesson(start, end, parts, replaces=replaces, rival=rival)
        if cue.presence and cue.presence.standing is Standing.PRESENT:
            self._unproven = _Unproven(lesson, cue.presence.thing, revisions, cue.stamp + shift)
            return self._wait(_UNPROVEN)
        self._thing = thing
        return lesson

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
        """Record that `lesson` is in the memory, and which clusters it ended in."""
        parts = {name: replace(p, clusters=(clusters[name],)) for name, p in lesson.parts.items()}
        self._spent, self._open = parts[self.cue].showing, replace(lesson, parts=parts)
        if not lesson.continues:
            self._closes = lesson.start + LONGEST_LESSON
            if self._thing is not None:
                self._taught.put(self._thing, clusters[self.cue])

    def dismiss(self, seen: Match | None) -> None:
        """Learn no more from the open lesson, nor from what `seen` is a match of."""
        self._open = self._unproven = None
        if seen:
            self._spent = seen.showing
            if seen.presence:
                self._taught.put(seen.presence.thing, _ANY_CLUSTER)

    def _place(
        self, views: list[Match], partner: tuple[int, ...], associations: Associations
    ) -> tuple[tuple[int, ...], bool, int | None]:
        """Return the clusters that the cue belongs to, whether it is re-taught, and its rival."""
        radii = views[-1].radii
        clusters, replaces, rival = [], False, None
        for rank, (typical, least, cluster) in enumerate(typical_distances(views)):
            partners = associations.partners(self.cue, cluster, self.target)
            agrees = any(known in partners for known in partner)
            if rank == 0 and typical <= radii.same:
                clusters.append(cluster)
                replaces = bool(partners) and not agrees
            elif agrees and self._rules.gathers_views and least <= radii.recall:
                clusters.append(cluster)
            elif partners and not agrees and rival is None and typical <= radii.recall:
                rival = cluster
        return tuple(clusters), replaces, rival

    def _together(self, cue: int, target: int, start: int, end: int, needed: int) -> bool:
        needed, shift = needed - JITTER, self.offset.shift
        return (
            end - start >= needed
            and self._cue.time_seen(cue, start - shift, end - shift) >= needed
            and self._target.time_seen(target, start, end) >= needed
        )

    def _describe_skew(self) -> str:
        behind, ahead = sorted(self._lead, key=self._lead.__getitem__)
        skew = (
            f"the stamps of {behind} are {self._lead[ahead] / SECOND:.1f} s behind those of {ahead}"
        )
        if abs(self.offset.measured) > LARGEST_OFFSET:
            return f"{skew}: their clocks are offset. Synchronise them; {USE_ARRIVAL}"
        return f"{skew}: it has gone silent, or its stamps are unsteady; {USE_ARRIVAL}"

    def _wait(self, hint: str) -> Lesson | None:
        self.hint = hint
        return None
