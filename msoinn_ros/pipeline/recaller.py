"""Turn matches into recalls, from every modality to every other, and into events."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from msoinn_ros.association.links import Partner
from msoinn_ros.association.matches import Match
from msoinn_ros.association.recognition import Recogniser, Verdict, judge
from msoinn_ros.association.showing_events import ShowingEvents
from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.events import Event, Reason
from msoinn_ros.layout import POSE
from msoinn_ros.memory.memory import Memory
from msoinn_ros.presence import Standing
from msoinn_ros.stamps import SECOND

_NEWS = 10 * SECOND  # a sign that is first recognised later than this after it came moves nothing


@dataclass(frozen=True)
class Recall:
    stamp: int  # of the input that settled it
    cue: str
    target: str
    entry: int | None  # that the cue was recognised as; None for the arm
    confidence: float
    names: tuple[str, ...]  # of the joints or fields
    steps: np.ndarray  # (n, len(names)); only a routine has several, and a camera its descriptor
    picture: bytes  # JPEG, if the target is a camera
    shown_at: int | None  # when the cue arrived; None if it did not, and so moves nothing

    @property
    def values(self) -> np.ndarray:
        """Those of the first step."""
        return self.steps[0]


class Recaller:
    """Keeps each (cue, target) pair's verdict on what it last saw. It only reads the memory."""

    def __init__(self, settings: AssociatorSettings, memory: Memory) -> None:
        self._agreement, self._memory = settings.agreement, memory
        self._recognisers: dict[str, dict[str, Recogniser]] = {m: {} for m in settings.modalities}
        for cue, target in permutations(settings.modalities, 2):
            if target != POSE or cue in settings.pose_cues:
                self._recognisers[cue][target] = Recogniser(settings.settle_time, memory, target)
        self.verdicts = dict.fromkeys(settings.pose_cues, Verdict(Reason.NOTHING_SEEN))  # on a pose
        self._events = {cue: ShowingEvents() for cue in settings.pose_cues}
        self._showings: dict[str, int] = {}
        self._heard: dict[str, int] = {}
        self._since: dict[str, int] = {}  # each cue's stamp after which a showing may move the arm

    def follow(
        self, match: Match, is_current: bool, recalls: bool
    ) -> tuple[list[Recall], list[Event]]:
        """A match that is not `is_current` was made before a change that it could depend on.

        Unless it `recalls`, a showing is used up anyway, and only its coming and going is told.
        """
        cue, found, events = match.modality, [], []
        is_catching_up = not is_current and match.showing == self._showings.get(cue)
        self._heard[cue] = match.stamp
        self._since.setdefault(cue, match.stamp)
        if match.showing is not None:
            self._showings[cue] = match.showing
        for target, recogniser in self._recognisers[cue].items():
            verdict, how = Verdict(Reason.OUT_OF_DATE), None
            if is_current:
                verdict = self.judge(match, target)
            if recogniser.settles(match, verdict) and verdict.answer and recalls:
                found.append(self._recall(match, verdict, verdict.answer, target, recogniser))
                how = Reason.ALREADY_THERE if found[-1].shown_at is None else Reason.ARRIVED
            if target == POSE:
                if match.showing is not None and not is_catching_up:
                    self.verdicts[cue] = verdict
                events = [*map(self._named, self._events[cue].follow(match, verdict, how, recalls))]
        return found, events

    def judge(self, match: Match, target: str) -> Verdict:
        # Only a pose must be unambiguous. A pose that two signs share shows the stronger one.
        return judge(match, self._memory, target, self._agreement if target == POSE else 0.0)

    def disregard_what_is_in_view(self) -> None:
        """From now on, only what arrives may move the arm."""
        self._since = dict(self._heard)

    def is_disregarded(self, match: Match) -> bool:
        """Tell whether what is in view cannot move the arm, for how or when it came there."""
        is_there = match.presence is not None and match.presence.standing is not Standing.ARRIVED
        return is_there or (match.showing or 0) <= self._since.get(match.modality, match.stamp)

    def _recall(
        self, match: Match, verdict: Verdict, answer: Partner, target: str, recogniser: Recogniser
    ) -> Recall:
        memory, shown_at = self._memory, recogniser.shown_at
        if answer.poses or answer.cluster is None:
            steps, picture = np.array(answer.poses), b""
        else:
            steps = memory.nodes[target].exemplar(answer.cluster).pattern[np.newaxis]
            picture = memory.picture(target, answer.cluster)
        is_recent = self._since[match.modality] < shown_at >= match.stamp - _NEWS
        return Recall(
            match.stamp,
            match.modality,
            target,
            None if match.modality == POSE else verdict.cue,
            verdict.confidence,
            memory.networks[target].layout.names,
            steps,
            picture,
            shown_at if is_recent and not self.is_disregarded(match) else None,
        )

    def _named(self, event: Event) -> Event:
        entries = self._memory.entries
        if event.id in entries:
            entry = entries[event.id]
            event = replace(
                event, name=entry.name, pose=self._memory.pose(entry), steps=len(entry.steps)
            )
        if event.other_id in entries:
            event = replace(event, other_name=entries[event.other_id].name)
        return event
