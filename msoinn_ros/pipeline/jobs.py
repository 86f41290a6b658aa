"""Change the memory one transaction at a time: a lesson, a filing, a routine, counts or an edit."""

from collections.abc import Callable, Sequence
from functools import partial

from msoinn_ros.association.episodes import Episode
from msoinn_ros.association.lesson_scheduler import LessonScheduler
from msoinn_ros.association.lessons import Lesson, Part
from msoinn_ros.events import Event
from msoinn_ros.layout import POSE
from msoinn_ros.memory import linking
from msoinn_ros.memory.growth import Growth, clean_up, take_in
from msoinn_ros.memory.history import Draft, draft
from msoinn_ros.memory.memory import Memory
from msoinn_ros.pipeline.recorder import Recorder, Take
from msoinn_ros.pipeline.replication import Proposal, Request, Revisions
from msoinn_ros.pipeline.watcher import Watcher

Ending = Callable[[bool], None]  # told whether the change was saved


class Jobs:
    """A job is a `Draft`, or first a `Request` whose proposals `collect` makes into one."""

    def __init__(
        self,
        memory: Memory,
        revisions: Revisions,
        lessons: LessonScheduler,
        watcher: Watcher,
        recorder: Recorder,
    ) -> None:
        self._memory, self._revisions = memory, revisions
        self._lessons, self._watcher, self._recorder = lessons, watcher, recorder
        self._request: Request | None = None
        self._subject: Episode | Take | None = None  # that the request is for, if it is no lesson
        self._growths: dict[str, Growth | None] = {}
        self._ending: Ending | None = None  # set while a draft is being saved
        self._lesson_end = 0  # of the last lesson, if that is the newest item of the history

    @property
    def is_busy(self) -> bool:
        return bool(self._request or self._ending)

    def next(self, is_teaching: bool) -> Request | Draft | None:
        memory = self._memory
        if lesson := self._lessons.next_lesson(is_teaching, memory, self._revisions.valid):
            return self._ask(lesson)
        while filing := self._watcher.next_filing():
            episode, lesson, entry = filing
            if lesson:
                return self._ask(lesson, episode)
            if entry is not None:
                return self._file(episode, partial(list, [entry]))
            self._watcher.logs[episode.modality].file(episode, None)
        if take := self._recorder.next_take():  # the arm's learner first maps the way
            now = self._recorder.arm_stamp
            return self._ask(Lesson(now, now, {POSE: Part(None)}, vouched=False), take)
        if counts := self._watcher.next_counts(self._lessons.shift):
            count = partial(linking.count_occasions, memory, counts)
            return self.begin(draft(memory, count, self._lessons.now))
        return None

    def collect(self, proposal: Proposal) -> Draft | None:
        """Return the change once every learner in the request has answered."""
        if self._request is None or self._request.number != proposal.request:
            return None
        lesson, self._growths[proposal.modality] = self._request.lesson, proposal.growth
        if self._growths.keys() != lesson.parts.keys():
            return None
        growths = [growth for modality in lesson.parts if (growth := self._growths[modality])]
        if any(growth.network.algorithm == "paper" for growth in growths):
            learn = partial(linking.learn_every_input, self._memory, growths)
            return self.begin(draft(self._memory, learn, lesson.end))
        if len(growths) < len(lesson.parts):
            self.abandon()
            return None
        if isinstance(self._subject, Take):
            return self._record(self._subject, growths[0])
        if self._subject:
            superseded = lesson.parts[self._subject.modality].supersedes
            return self._file(self._subject, partial(self._take_in, growths[0], superseded))
        return self._learn_lesson(lesson, growths)

    def begin(self, change: Draft, ending: Ending = lambda _: None) -> Draft:
        """Make a draft the job, in place of any request."""
        self._request, self._ending = None, ending
        self._lesson_end *= change.is_background
        return change

    def end(self, is_saved: bool) -> None:
        ending, self._ending = self._ending, None
        if ending:
            ending(is_saved)

    def abandon(self) -> None:
        """Stop waiting for the learners. A lesson is asked for again if it is still due."""
        if self._request and isinstance(episode := self._subject, Episode):
            self._watcher.logs[episode.modality].file(episode, None)
        self._request = None

    def _ask(self, lesson: Lesson, subject: Episode | Take | None = None) -> Request:
        self._request, self._subject, self._growths = self._revisions.request(lesson), subject, {}
        return self._request

    def _take_in(self, growth: Growth, supersedes: int | None = None) -> list[int]:
        clusters = take_in(self._memory, growth, supersedes)
        clean_up(self._memory, growth.modality, clusters)
        return clusters

    def _file(self, episode: Episode, place: Callable[[], list[int]]) -> Draft:
        """Put a showing or a hold into the clusters that `place` makes or names."""
        log, clusters = self._watcher.logs[episode.modality], list[int]()

        def act() -> list[Event]:
            clusters.extend(place())
            for cluster in clusters:
                self._watcher.tally(episode, cluster)
            return []

        change = draft(self._memory, act, episode.last)
        return self.begin(change, lambda saved: log.file(episode, clusters[0] if saved else None))

    def _record(self, take: Take, growth: Growth) -> Draft:
        def act() -> list[Event]:
            self._take_in(growth)
            return self._recorder.learn(take)

        change = draft(self._memory, act, self._recorder.arm_stamp)
        return self.begin(change, lambda _: self._recorder.finish(take))

    def _learn_lesson(self, lesson: Lesson, growths: Sequence[Growth]) -> Draft:
        logs, clusters = self._watcher.logs, dict[str, int]()
        found = (logs[modality].of(part.showing) for modality, part in lesson.parts.items())
        episodes = list(filter(None, found))
        # One showing may teach several pairs of modalities, and `undo` takes them back together.
        extends = lesson.continues or lesson.start < self._lesson_end
        end = self._lesson_end if extends else lesson.end

        def act() -> list[Event]:
            events, ends = linking.learn_lesson(self._memory, lesson, growths)
            clusters.update(ends)
            for episode in episodes:
                self._watcher.tally(episode, clusters[episode.modality])
            return events

        def ending(is_saved: bool) -> None:
            if not is_saved:  # its showing is not tried again
                self._lessons.dismiss(in_view=True)
                return
            self._lessons.learnt(lesson, clusters)
            self._lesson_end = end
            for episode in episodes:
                logs[episode.modality].file(episode, clusters[episode.modality])

        return self.begin(draft(self._memory, act, lesson.end, extends), ending)
