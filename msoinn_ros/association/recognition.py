"""Recall: judge each input, and answer once per showing when the judgements agree."""

from dataclasses import dataclass
from enum import Enum

from msoinn_ros.association.links import Associations
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.standings import PerThing
from msoinn_ros.presence import Standing
from msoinn_ros.stamps import JITTER, nanoseconds


class Reason(str, Enum):
    """Why an input has an answer, or has none."""

    RECOGNISED = "recognised"
    NOTHING_SEEN = "nothing in view"
    NOTHING_TAUGHT = "nothing has been taught"
    UNKNOWN = "unknown sign: too far from everything taught"
    CONTESTED = "contested: more than one answer fits"
    OUT_OF_DATE = "its learner has not got the current memory yet"


@dataclass(frozen=True)
class Verdict:
    reason: Reason
    cue: int | None = None  # the cluster that the input belongs to
    answer: int | None = None  # the cluster that it recalls in the target modality
    confidence: float = 0.0  # from 0 to 1; a ranking, not a probability


def judge(match: Match, associations: Associations, target: str, agreement: float) -> Verdict:
    """Say what one input recalls in `target`.

    `agreement` is the least share of the cue's co-occurrences that its answer must hold.
    """
    if match.showing is None:
        return Verdict(Reason.NOTHING_SEEN)
    candidates = [
        (distance, cluster, *strongest)
        for cluster, distance in match.nearest
        if (strongest := associations.strongest(match.modality, cluster, target))
    ]
    if not candidates:
        return Verdict(Reason.UNKNOWN if match.nearest else Reason.NOTHING_TAUGHT)
    distance, cue, answer, share = candidates[0]
    if distance > match.radii.recall:
        return Verdict(Reason.UNKNOWN)
    rivals = [far for far, _, other, _ in candidates if other != answer]
    if share < agreement or (rivals and rivals[0] - distance < match.radii.margin):
        return Verdict(Reason.CONTESTED, cue)
    closeness = 1 - (distance / match.radii.recall) ** 2
    return Verdict(Reason.RECOGNISED, cue, answer, share * closeness)


class Recogniser:
    """Follows one cue's verdicts, and picks the single input of each showing that recalls."""

    _LEAST_INPUTS = 3

    def __init__(self, settle_time: float) -> None:
        self._settle_time = nanoseconds(settle_time) - JITTER
        self._streak: tuple[int | None, int | None] = (None, None)  # showing and answer
        self._streak_start = self._streak_length = 0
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
            if verdict.cue == earlier:
                self._streak = (None, None)
                return False
        if verdict.answer is not None and self._resumes(match, verdict):
            self._answered = match.showing
        if match.showing == self._answered:
            self._answered_seen = match.stamp
            return False
        if (match.showing, verdict.answer) != self._streak:
            self._streak = (match.showing, verdict.answer)
            self._streak_start, self._streak_length = match.stamp, 0
        self._streak_length += 1
        if (
            verdict.answer is None
            or self._streak_length < self._LEAST_INPUTS
            or match.stamp - self._streak_start < self._settle_time
        ):
            return False
        self._answered, self._answered_cue = match.showing, verdict.cue
        self._answered_seen, self.shown_at = match.stamp, match.showing
        if match.presence and verdict.cue is not None:
            self._cues.put(match.presence.thing, verdict.cue)
            if earlier is None:  # otherwise it was swapped for another sign in its place
                self.shown_at = match.presence.thing
        return True

    def _resumes(self, match: Match, verdict: Verdict) -> bool:
        """Tell whether this is the sign that last recalled, back after a short interruption."""
        return (
            match.showing is not None
            and match.presence is None
            and verdict.cue == self._answered_cue
            and match.showing - self._answered_seen < UNSEEN_LIMIT
        )
