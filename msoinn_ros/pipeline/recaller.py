"""Turn matches into recalls, from every modality to every other."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from msoinn_ros.association.matches import Match
from msoinn_ros.association.recognition import Reason, Recogniser, Verdict, judge
from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.presence import Standing
from msoinn_ros.stamps import SECOND

_NEWS = 10 * SECOND  # a sign that is first recognised later than this after it came moves nothing


@dataclass(frozen=True)
class Recall:
    stamp: int  # of the input that settled it
    cue: str
    target: str
    confidence: float
    names: tuple[str, ...]  # of the joints or fields
    values: np.ndarray
    picture: bytes  # JPEG, if the target is a camera
    shown_at: (
        int | None
    )  # the stamp at which the cue arrived; None if it did not, and moves nothing


class Recaller:
    """Keeps each (cue, target) pair's verdict on what it last saw. It only reads the memory."""

    def __init__(self, settings: AssociatorSettings) -> None:
        self._agreement = settings.agreement
        self._recognisers = {
            (cue, target): Recogniser(settings.settle_time)
            for cue, target in permutations(settings.modalities, 2)
            if target != POSE or cue in settings.pose_cues
        }
        self.verdicts = dict.fromkeys(self._recognisers, Verdict(Reason.NOTHING_SEEN))
        self._showings: dict[str, int] = {}
        self._heard: dict[str, int] = {}
        self._since: dict[str, int] = {}  # each cue's stamp after which a showing may move the arm

    def follow(self, match: Match, memory: Memory) -> list[Recall]:
        recalls, same_showing = [], match.showing == self._showings.get(match.modality)
        self._heard[match.modality] = match.stamp
        self._since.setdefault(match.modality, match.stamp)
        if match.showing is not None:
            self._showings[match.modality] = match.showing
        for (cue, target), recogniser in self._recognisers.items():
            if cue != match.modality:
                continue
            verdict = self._judge(match, memory, target)
            catching_up = verdict.reason is Reason.OUT_OF_DATE and same_showing
            if match.showing is not None and not catching_up:
                self.verdicts[cue, target] = verdict
            if recogniser.settles(match, verdict) and verdict.answer is not None:
                knowledge = memory.knowledge[target]
                names, (_, values) = knowledge.layout.names, knowledge.exemplar(verdict.answer)
                picture = memory.picture(target, verdict.answer)
                shown_at = (
                    recogniser.shown_at if self._is_news(match, recogniser.shown_at) else None
                )
                recalls.append(
                    Recall(
                        match.stamp,
                        cue,
                        target,
                        verdict.confidence,
                        names,
                        values,
                        picture,
                        shown_at,
                    )
                )
        return recalls

    def disregard_what_is_in_view(self) -> None:
        """From now on, only what arrives may move the arm."""
        self._since = dict(self._heard)

    def is_disregarded(self, match: Match) -> bool:
        """Tell whether what is in view cannot move the arm, for how or when it came there."""
        is_there = match.presence is not None and match.presence.standing is not Standing.ARRIVED
        return is_there or (match.showing or 0) <= self._since.get(match.modality, match.stamp)

    def _is_news(self, match: Match, shown_at: int) -> bool:
        is_recent = self._since[match.modality] < shown_at >= match.stamp - _NEWS
        return is_recent and not self.is_disregarded(match)

    def _judge(self, match: Match, memory: Memory, target: str) -> Verdict:
        if match.revision != memory.revisions.get(match.modality, 0):
            return Verdict(Reason.OUT_OF_DATE)
        # Only a pose must be unambiguous. A pose that two signs share shows the stronger one.
        agreement = self._agreement if target == POSE else 0.0
        return judge(match, memory.associations, target, agreement)
