"""Recall: judge each input, and answer once per showing when the judgements agree."""

from dataclasses import dataclass

from msoinn_ros.association.links import Associations, Partner, State
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.standings import PerThing
from msoinn_ros.events import Reason
from msoinn_ros.presence import Standing
from msoinn_ros.stamps import JITTER, nanoseconds

_CLEAR = 0.75  # of the recall radius; further out, a look-alike may match for a moment
_LONGER_LOOK = 4  # times the settle time, for which such a match must hold


@dataclass(frozen=True)
class Verdict:
    reason: Reason
    cue: int | None = None  # the cluster that the input belongs to, whatever its state
    answer: Partner | None = None  # what it recalls in the target modality
    confidence: float = 0.0  # from 0 to 1; a ranking, not a probability
    rival: int | None = None  # a cluster with another answer that fits as well
    is_marginal: bool = False  # recognised, but only just


def judge(match: Match, associations: Associations, target: str, agreement: float) -> Verdict:
    """Say what one input recalls in `target`.

    `agreement` is the least share of the cue's co-occurrences that its answer must hold.
    """
    if match.showing is None:
        return Verdict(Reason.NOTHING_SEEN)
    modality, radii = match.modality, match.radii
    candidates = [
        (distance, cluster, partner)
        for cluster, distance in match.nearest
        for partner in [associations.partner(modality, cluster, target)]
        if partner or associations.state(modality, cluster) is State.IGNORED
    ]
    if not candidates or candidates[0][0] > radii.recall:
        same = (c for c, far in match.nearest if far <= radii.same)
        seen = next((c for c in same if associations.state(modality, c)), None)
        is_taught = associations.has_links(modality, target)
        return Verdict(Reason.TOO_FAR if is_taught else Reason.NOTHING_TAUGHT, seen)
    (distance, cue, answer), *others = candidates
    if answer is None:
        return Verdict(Reason.IGNORED, cue)
    for far, rival, other in others:
        if other and far - distance < radii.margin and not associations.agree(answer, other):
            return Verdict(Reason.AMBIGUOUS, cue, rival=rival)
    if answer.share < agreement:
        return Verdict(Reason.AMBIGUOUS, cue)
    closeness, is_marginal = 1 - (distance / radii.recall) ** 2, distance > _CLEAR * radii.recall
    return Verdict(Reason.RECOGNISED, cue, answer, answer.share * closeness, None, is_marginal)


class Recogniser:
    """Follows one cue's verdicts, and picks the single input of each showing that recalls."""

    _LEAST_INPUTS = 3

    def __init__(self, settle_time: float, associations: Associations, target: str) -> None:
        self._settle_time = nanoseconds(settle_time)
        self._associations, self._target = associations, target
        self._streak: tuple[int, Partner] | None = None  # a showing, and the answer that it has had
        self._streak_start = self._streak_length = 0
        self._clear_since: int | None = None  # within the streak
        self._answered: int | None = None  # the last showing that recalled
        self._answered_cue: int | None = None
        self._answered_seen = 0
        self._cues = PerThing()  # what each of a camera's things last recalled as
        self.shown_at = 0  # the stamp at which what last recalled was put in view

    def settles(self, match: Match, verdict: Verdict) -> bool:
        if match.showing is None:
            return False
        if self._cues and match.presence and match.presence.standing is not Standing.ARRIVED:
            return False  # what did not arrive is reported only as the very first sign
        earlier = self._cues.get(match.presence.thing) if match.presence else None
        if match.presence and earlier is not None:
            self._cues.put(match.presence.thing, earlier)
            if self._is_still(earlier, match, verdict):
                self._streak = None
                return False
        if verdict.answer and self._resumes(match, verdict):
            self._answered = match.showing
        if match.showing == self._answered:
            self._answered_seen = match.stamp
            return False
        if not self._has_agreed_long_enough(match.showing, match.stamp, verdict):
            return False
        self._answered, self._answered_cue = match.showing, verdict.cue
        self._answered_seen, self.shown_at = match.stamp, match.showing
        if match.presence and verdict.cue is not None:
            self._cues.put(match.presence.thing, verdict.cue)
            if earlier is None:  # otherwise it was swapped for another sign in its place
                self.shown_at = match.presence.thing
        return True

    def _has_agreed_long_enough(self, showing: int, stamp: int, verdict: Verdict) -> bool:
        streak, answer = self._streak, verdict.answer
        if answer is None:
            self._streak = None
            return False
        if not (streak and streak[0] == showing and self._associations.agree(streak[1], answer)):
            self._streak, self._streak_start, self._streak_length = (showing, answer), stamp, 0
            self._clear_since = None
        self._streak_length += 1
        due = self._streak_start + _LONGER_LOOK * self._settle_time
        if verdict.is_marginal:
            self._clear_since = None
        else:
            self._clear_since = stamp if self._clear_since is None else self._clear_since
            due = min(due, self._clear_since + self._settle_time)
        return stamp >= due - JITTER and self._streak_length >= self._LEAST_INPUTS

    def _is_still(self, cue: int | None, match: Match, verdict: Verdict) -> bool:
        """Tell whether an input is of `cue`, or of a look-alike of it that has the same answer."""
        if cue is None or verdict.cue == cue or not verdict.answer:
            return verdict.cue == cue
        answer = self._associations.partner(match.modality, cue, self._target)
        is_near = cue in dict(match.nearest)
        return bool(is_near and answer and self._associations.agree(answer, verdict.answer))

    def _resumes(self, match: Match, verdict: Verdict) -> bool:
        """Tell whether this is the sign that last recalled, back after a short interruption."""
        return (
            match.showing is not None
            and match.presence is None
            and self._is_still(self._answered_cue, match, verdict)
            and match.showing - self._answered_seen < UNSEEN_LIMIT
        )
