"""Own the mode and the memory: recall from each match, and decide what is learnt next."""

from msoinn_ros.association.lesson_scheduler import LessonScheduler, PaperLessonScheduler
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.recognition import Verdict
from msoinn_ros.association.standings import Standings
from msoinn_ros.config.configuration import Configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Mode, Reason, Status
from msoinn_ros.layout import POSE
from msoinn_ros.memory.edits import Edit, Verb, draft_edit
from msoinn_ros.memory.history import Draft
from msoinn_ros.memory.memory import Memory
from msoinn_ros.pipeline.jobs import Jobs
from msoinn_ros.pipeline.recaller import Recall, Recaller
from msoinn_ros.pipeline.recorder import Recorder
from msoinn_ros.pipeline.redescription import Redescription
from msoinn_ros.pipeline.replication import NetworkUpdate, Request, Revisions
from msoinn_ros.pipeline.watcher import Watcher
from msoinn_ros.stamps import nanoseconds
from msoinn_ros.wording import status_words


class Associator:
    """`next_job`, `jobs.collect` and `edit` give drafts, and until `commit` nothing has changed.

    The caller saves each draft and then calls `commit`, or `jobs.end(False)` if it could not.
    `first_revision` must be above any that the learners have had from an earlier associator.
    """

    def __init__(
        self, configuration: Configuration, memory: Memory, first_revision: int = 0
    ) -> None:
        self._settings = configuration.associator
        self._is_paper = self._settings.algorithm == "paper"
        self.memory, self.mode = memory, Mode.RECALL
        self.revisions = Revisions(memory, self._settings.modalities, first_revision)
        self._redescription = Redescription(configuration, memory)
        self.recorder = Recorder(memory, nanoseconds(self._settings.teach_time))
        # A sensor's value changes during a routine, so it begins one only if no camera can.
        cues = self._settings.pose_cues
        self._routine_cues = [cue for cue in cues if cue in self._settings.cameras] or cues[:1]
        self._start_afresh()

    @property
    def objection(self) -> Reason | None:
        """Why the arm may not move."""
        if self._is_paper:
            return Reason.PAPER
        return None if self.mode is Mode.RECALL else Reason.MODE

    @property
    def sign_in_view(self) -> bool:
        cues = set(self._settings.pose_cues) & set(self._settings.cameras)
        return any(self.verdict(cue).reason is Reason.RECOGNISED for cue in cues)

    @property
    def lesson_status(self) -> Status:
        """What teaching is waiting for."""
        return self._lessons.status

    def shift(self, cue: str) -> int:
        """Return the nanoseconds that bring a cue's stamps onto the arm's clock."""
        return self._lessons.shift(cue, POSE)

    def verdict(self, cue: str) -> Verdict:
        """Return the pose that the input now in view of `cue` recalls, or why there is none."""
        seen = self._lessons.timelines[cue].in_view
        if seen is None or self._lessons.now - self._heard[cue] >= UNSEEN_LIMIT:
            return Verdict(Reason.NOTHING_SEEN)
        return self._recaller.verdicts[cue]

    def status(self, cue: str) -> Status:
        """Return what teaching is waiting for, or else what becomes of the input of `cue`."""
        if self.mode is Mode.TEACH:
            return self.lesson_status
        verdict, seen = self.verdict(cue), self._lessons.timelines[cue].in_view
        if self.mode is Mode.RECORD:
            is_unproven = seen and seen.is_just_there and not self.recorder.is_busy
            return Status(Reason.UNPROVEN, cue) if is_unproven else self.recorder.status
        is_there = seen and seen.presence and self._recaller.is_disregarded(seen)
        if verdict.reason is Reason.RECOGNISED and is_there:
            return Status(Reason.ALREADY_THERE, cue, id=verdict.cue)
        if self.mode is Mode.OBSERVE and seen and seen.is_just_there:
            return Status(Reason.UNPROVEN, cue)
        return Status(verdict.reason, cue, id=verdict.cue)

    def words(self, status: Status, with_pose: bool = True) -> str:
        entry = None if status.id is None else self.memory.entries.get(status.id)
        pose = self.memory.pose(entry) if entry and with_pose else {}
        name, steps = (entry.name, len(entry.steps)) if entry else ("the sign", 0)
        return status_words(status, name, pose, steps)

    def set_mode(self, mode: Mode) -> None:
        if mode is self.mode:
            return
        if mode is Mode.RECORD and self._is_paper:
            raise MsoinnError("the paper's algorithm has no routines")
        if self.mode is not Mode.RECALL:
            self._watcher.flush()
        if mode is not Mode.RECALL:
            self._lessons.begin()
        self.mode = mode
        self._watcher.set_observing(mode is Mode.OBSERVE)
        self.recorder.set_recording(mode is Mode.RECORD)
        self._recaller.disregard_what_is_in_view()

    def observe(self, match: Match) -> tuple[list[Recall], list[Event]]:
        """Raise `Mismatch` for a camera's descriptor to which the memory cannot be brought."""
        modality = match.modality
        is_current = match.revision in self.revisions.valid[modality]
        if match.foreign and is_current:
            self._redescription.notice(modality, match.foreign)
            return [], []
        if self._lessons.timelines[modality].is_rewound_by(match):
            self._start_afresh()
        if modality in self._standings:
            arm, shift = self._lessons.timelines[POSE].latest, self.shift(modality)
            match = self._standings[modality].settle(match, arm, shift)
        self._lessons.notice(match)
        if self.jobs.is_busy and self.mode is Mode.TEACH and not self._is_paper:
            self._lessons.keep_due(self.memory, self.revisions.valid)
        self._watcher.follow(match)
        if modality == POSE:
            self.recorder.follow_arm(match)
        elif modality in self._routine_cues:
            self.recorder.follow_cue(match, self._watcher.logs[modality], self.shift(modality))
        self._heard[modality] = self._lessons.now
        recalls, events = self._recaller.follow(
            match, is_current, self.mode in (Mode.RECALL, Mode.OBSERVE)
        )
        if recalls and (episode := self._watcher.logs[modality].of(match.showing)):
            episode.recalled = recalls[0].entry
        return recalls, events

    def next_job(self, learns: bool = True) -> Request | Draft | None:
        """Unless it `learns`, the only job is to bring the memory to another descriptor."""
        if self.jobs.is_busy:
            return None
        if change := self._redescription.next_draft(self._lessons.now):
            return self.jobs.begin(change)
        is_teaching = self.mode is Mode.TEACH or (self._is_paper and self.mode is Mode.OBSERVE)
        return self.jobs.next(is_teaching) if learns else None

    def edit(self, edit: Edit, stamp: int) -> Draft:
        """Put a person's edit before any request that is waiting. Raise `MsoinnError` to refuse."""

        def ending(is_saved: bool) -> None:
            if is_saved:  # what was removed must not be learnt again from a sign that is still up
                self._lessons.dismiss(in_view=edit.verb in (Verb.DELETE, Verb.IGNORE, Verb.UNDO))
                self._recaller.disregard_what_is_in_view()

        return self.jobs.begin(draft_edit(self.memory, edit, stamp), ending)

    def edit_to_forget(self) -> Edit:
        """Return the edit that deletes the sign in view."""
        for cue in self._settings.pose_cues:
            verdict = self.verdict(cue)
            is_taught = verdict.reason in (Reason.RECOGNISED, Reason.AMBIGUOUS)
            if is_taught and verdict.cue in self.memory.entries:
                return Edit(Verb.DELETE, str(verdict.cue))
        cue = self._settings.pose_cues[0]
        why = self.words(Status(self.verdict(cue).reason, cue, id=self.verdict(cue).cue))
        raise MsoinnError(f"no taught sign is in view ({why})")

    def commit(self, change: Draft) -> list[NetworkUpdate]:
        """Apply a saved change. Return what the learners must hear of it."""
        self.memory.apply(change.change)
        self.jobs.end(is_saved=True)
        return self.revisions.advance(change)

    def _start_afresh(self) -> None:
        """Forget all that is in view, as when time jumps back. The memory stays."""
        settings = self._settings
        scheduler = PaperLessonScheduler if self._is_paper else LessonScheduler
        self._lessons = scheduler(settings.modalities, settings.teach_time, settings.reteach_time)
        self._recaller = Recaller(settings, self.memory)
        self._watcher = Watcher(settings, self.memory)
        self._watcher.set_observing(self.mode is Mode.OBSERVE)
        self._standings = {camera: Standings() for camera in settings.cameras}
        self._heard: dict[str, int] = {}  # on the clock that is furthest ahead
        self.recorder.lose_unfiled()
        self.jobs = Jobs(self.memory, self.revisions, self._lessons, self._watcher, self.recorder)
