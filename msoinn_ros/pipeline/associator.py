"""The owner of the mode and the memory: it runs each lesson as a transaction."""

from dataclasses import dataclass

from msoinn_ros.association.lesson_scheduler import LessonScheduler, PaperLessonScheduler
from msoinn_ros.association.matches import UNSEEN_LIMIT, Match
from msoinn_ros.association.pairing import Lesson
from msoinn_ros.association.recognition import Reason, Verdict
from msoinn_ros.association.standings import Standings
from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.announcements import announce, title
from msoinn_ros.pipeline.knowledge import Answer, Request
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.pipeline.recaller import Recall, Recaller


@dataclass(frozen=True)
class Change:
    """A memory that is to be saved, and what to tell the user once it has been."""

    memory: Memory
    announcement: str = ""
    lesson: Lesson | None = None
    clusters: tuple[int, ...] = ()  # where the lesson's cue and target ended


class Associator:
    """Recalls from matches, or in teach mode learns from them.

    A lesson goes from `next_request` to the learners, and their answers go to `collect`, which
    returns a `Change`, as `forget` and `undo` do. The caller saves its memory and then calls
    `commit`, or `reject` if it could not. Until `commit`, nothing has changed.
    """

    def __init__(self, settings: AssociatorSettings, memory: Memory) -> None:
        self._settings, self.memory = settings, memory
        self.teaching = False
        self._request: Request | None = None
        self._answers: dict[str, Answer] = {}
        self._start_afresh()

    @property
    def objection(self) -> str:
        """Why the arm may not move, or "" if it may."""
        if self._settings.algorithm == "paper":
            return "the paper's algorithm cannot enable motion"
        return "the mode is teach" if self.teaching else ""

    @property
    def sign_in_view(self) -> bool:
        cues = set(self._settings.pose_cues) & set(self._settings.cameras)
        return any(self.verdict(cue).reason is Reason.RECOGNISED for cue in cues)

    def shift(self, cue: str) -> int:
        """Return the nanoseconds that bring a cue's stamps onto the arm's clock."""
        return self._teacher.shift(cue, POSE)

    @property
    def hint(self) -> str:
        """What teaching is waiting for."""
        return self._teacher.hint

    def verdict(self, cue: str) -> Verdict:
        """Return the pose that the input now in view of `cue` recalls, or why there is none."""
        seen, nothing = self._teacher.timelines[cue].in_view, Verdict(Reason.NOTHING_SEEN)
        if seen is None or self._teacher.now - self._heard[cue] >= UNSEEN_LIMIT:
            return nothing
        return self._recaller.verdicts.get((cue, POSE), nothing)

    def describe(self, cue: str) -> str:
        """Say what is happening with the input of `cue`, in words for the user."""
        verdict = self.verdict(cue)
        if self.teaching:
            return self.hint
        if verdict.cue is None:
            return verdict.reason.value
        words = f"{title(cue, verdict.cue, self._settings)} {verdict.reason.value}"
        seen = self._teacher.timelines[cue].in_view
        if seen and seen.presence and self._recaller.is_disregarded(seen):
            return f"{words}, but it was already there: take it away, and show it again"
        return words

    def set_teaching(self, teaching: bool) -> None:
        if teaching and not self.teaching:
            self._teacher.begin()
        if teaching != self.teaching:
            self._recaller.disregard_what_is_in_view()
        self.teaching = teaching

    def observe(self, match: Match) -> list[Recall]:
        if self._teacher.timelines[match.modality].is_rewound_by(match):
            self._start_afresh()
        if match.presence:
            arm, shift = self._teacher.timelines[POSE].latest, self.shift(match.modality)
            match = self._standings[match.modality].settle(match, arm, shift)
        self._teacher.notice(match)
        self._heard[match.modality] = self._teacher.now
        recalls = self._recaller.follow(match, self.memory)
        return [] if self.teaching else recalls

    def next_request(self) -> Request | None:
        """Return the next lesson for the learners, if one is due and none is under way."""
        if self._request:
            return None
        memory = self.memory
        if lesson := self._teacher.next_lesson(
            self.teaching, memory.associations, memory.revisions
        ):
            lesson = memory.with_present_clusters(lesson)
            self._request, self._answers = Request(lesson, memory.revisions, memory.next_ids), {}
        return self._request

    def collect(self, answer: Answer) -> Change | None:
        """Return the change once every learner in the lesson has answered."""
        if answer.request != self._request:
            return None
        lesson = answer.request.lesson
        self._answers[answer.modality] = answer
        if len(self._answers) < len(lesson.parts):
            return None
        answers = [self._answers[modality] for modality in lesson.parts]
        if self._settings.algorithm == "paper":
            return Change(self.memory.checkpoint().after(lesson, answers))
        if not all(answer.knowledge for answer in answers):
            self.abandon()
            return None
        # One showing may teach several pairs of modalities, and `undo` takes them back together.
        first = not lesson.continues and lesson.start >= self._checkpoint_end
        memory = (self.memory.checkpoint() if first else self.memory).after(lesson, answers)
        clusters = tuple(memory.knowledge[a.modality].clusters[a.winners.max()] for a in answers)
        return Change(memory, announce(lesson, clusters, self._settings), lesson, clusters)

    def forget(self) -> Change:
        for cue in self._settings.pose_cues:
            cluster = self.verdict(cue).cue
            if cluster is not None and self.memory.cluster((cue, cluster)) == cluster:
                self.abandon()
                memory = self.memory.checkpoint().without(cue, cluster)
                return Change(memory, f"forgot {title(cue, cluster, self._settings)}")
        reason = self.verdict(self._settings.pose_cues[0]).reason
        raise MsoinnError(f"no taught sign is in view ({reason.value})")

    def undo(self) -> Change:
        if memory := self.memory.undone():
            self.abandon()
            return Change(memory, "took back the last change")
        raise MsoinnError("there is nothing to undo")

    def commit(self, change: Change) -> None:
        if change.memory is self.memory:
            return
        if (lesson := change.lesson) and self._request:
            self._teacher.learnt(lesson, dict(zip(lesson.parts, change.clusters, strict=True)))
            if change.memory.previous is not self.memory.previous:
                self._checkpoint_end = lesson.end
        else:
            self._dismiss()
        self.memory, self._request = change.memory, None

    def reject(self) -> None:
        """The change could not be saved. Its showing is not tried again."""
        self.abandon()
        self._dismiss()

    def abandon(self) -> None:
        """Stop waiting for the learners. The lesson is asked for again if it is still due."""
        self._request = None

    def _dismiss(self) -> None:
        self._teacher.dismiss()
        self._recaller.disregard_what_is_in_view()
        self._checkpoint_end = 0

    def _start_afresh(self) -> None:
        """Forget all that is in view, as when time jumps back. The memory stays."""
        settings = self._settings
        teacher = PaperLessonScheduler if settings.algorithm == "paper" else LessonScheduler
        self._teacher = teacher(settings.modalities, settings.teach_time, settings.reteach_time)
        self._recaller = Recaller(settings)
        self._standings = {camera: Standings() for camera in settings.cameras}
        self._heard: dict[str, int] = {}  # on the clock that is furthest ahead
        self._request, self._checkpoint_end = None, 0
