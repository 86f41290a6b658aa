"""Tell of each showing once: that it came, what it is, and that it went."""

from collections.abc import Iterator
from dataclasses import dataclass

from msoinn_ros.association.episodes import SHORTEST
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.recognition import Verdict
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.stamps import SECOND

_ABSTENTIONS = {
    Reason.NOTHING_TAUGHT: Kind.UNKNOWN,
    Reason.TOO_FAR: Kind.UNKNOWN,
    Reason.IGNORED: Kind.UNKNOWN,
    Reason.AMBIGUOUS: Kind.CONTESTED,
}


@dataclass
class _Shown:
    showing: int
    last: int
    entry: int | None
    told: Kind | None = None  # what it has been found to be


class ShowingEvents:
    """For one cue. Its events bear the entry's id, and the caller adds the name and the pose."""

    def __init__(self) -> None:
        self._shown: dict[int, _Shown] = {}  # by thing
        self._streak: tuple[int | None, Kind | None] = (None, None)  # showing and abstention
        self._streak_start = 0

    def follow(
        self, match: Match, verdict: Verdict, recall: Reason | None, judges: bool
    ) -> Iterator[Event]:
        """`recall` is ARRIVED or ALREADY_THERE for the input that recalls.

        Unless it `judges`, it does not tell what is unknown or contested.
        """

        def event(kind: Kind, reason: Reason, entry: int | None, other: int | None = None) -> Event:
            return Event(kind, reason, match.stamp, entry, modality=match.modality, other_id=other)

        for thing in [thing for thing in self._shown if thing != match.thing]:
            if self._has_gone(thing, match):
                gone = self._shown.pop(thing)
                if match.thing and match.is_just_there and verdict.cue == gone.entry:
                    self._shown[match.thing] = gone  # the camera's node has been restarted
                else:
                    yield event(Kind.GONE, Reason.LEFT, gone.entry)
        if match.showing is None or match.thing is None:
            return

        abstention = self._settled_abstention(match, verdict) if judges else None
        shown = self._shown.get(match.thing)
        is_decided = recall is not None or abstention is not None
        is_another = shown and shown.showing != match.showing and shown.entry != verdict.cue
        if shown and is_decided and is_another and shown.told is Kind.RECOGNISED:
            yield event(Kind.GONE, Reason.REPLACED, self._shown.pop(match.thing).entry)
            shown = None
        has_lasted = match.stamp - match.showing >= SHORTEST
        if shown is None and (recall or (has_lasted and not match.is_just_there)):
            shown = self._shown[match.thing] = _Shown(match.showing, match.stamp, verdict.cue)
            if not match.is_just_there:
                yield event(Kind.SHOWN, Reason.ARRIVED, verdict.cue)
        if shown is None:
            return
        shown.last = match.stamp
        if recall:
            shown.showing, shown.entry, shown.told = match.showing, verdict.cue, Kind.RECOGNISED
            yield event(Kind.RECOGNISED, recall, verdict.cue)
        elif shown.told is not Kind.RECOGNISED:
            shown.entry = verdict.cue
            if abstention and shown.told is None:
                shown.told = abstention
                yield event(abstention, verdict.reason, verdict.cue, verdict.rival)

    def _settled_abstention(self, match: Match, verdict: Verdict) -> Kind | None:
        """Return what the showing is, once it has recalled nothing for a second."""
        abstention = _ABSTENTIONS.get(verdict.reason)
        if (match.showing, abstention) != self._streak:
            self._streak, self._streak_start = (match.showing, abstention), match.stamp
        return abstention if match.stamp - self._streak_start >= SECOND * 9 // 10 else None

    def _has_gone(self, thing: int, match: Match) -> bool:
        if match.things or match.presence:
            return thing not in match.things
        return not 0 <= match.stamp - self._shown[thing].last < UNSEEN_LIMIT
