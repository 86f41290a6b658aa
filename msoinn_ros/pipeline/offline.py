"""The learners and the associator wired together by plain calls, without ROS."""

from msoinn_ros.config.configuration import Configuration
from msoinn_ros.events import Event, Mode
from msoinn_ros.memory.edits import Edit
from msoinn_ros.memory.history import Draft
from msoinn_ros.memory.memory import Memory
from msoinn_ros.pipeline.associator import Associator
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.replication import Request
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import make_learner


class Pipeline:
    """Takes samples in time order. The same samples always give the same memory and recalls.

    It works on a copy of `memory`, and unless it `learns` it only recalls.
    """

    def __init__(
        self, configuration: Configuration, memory: Memory | None = None, learns: bool = True
    ) -> None:
        self.memory, self._learns = memory.copy() if memory else Memory(), learns
        self.associator = Associator(configuration, self.memory)
        self.changes: list[tuple[Event, ...]] = []  # the events of each announced change
        self.events: list[Event] = []  # of the showings in the last sample
        modalities = configuration.associator.modalities
        self._learners = {name: make_learner(configuration, name) for name in modalities}
        for modality, learner in self._learners.items():
            learner.adopt(self.associator.revisions.whole(modality))

    def feed(self, modality: str, sample: Sample) -> list[Recall]:
        match = self._learners[modality].observe(sample)
        recalls, self.events = self.associator.observe(match) if match else ([], [])
        self._work()
        return recalls

    def set_mode(self, mode: Mode) -> None:
        """Leaving teach or observe mode completes the learning that is under way."""
        self.associator.set_mode(mode)
        self._work()

    def edit(self, edit: Edit) -> None:
        self.apply(self.associator.edit(edit, stamp=0))

    def apply(self, change: Draft) -> None:
        for update in self.associator.commit(change):
            self._learners[update.modality].adopt(update)
        if change.events:
            self.changes.append(change.events)

    def _work(self) -> None:
        while job := self.associator.next_job(self._learns):
            if isinstance(request := job, Request):
                for modality in request.lesson.parts:
                    job = self.associator.jobs.collect(self._learners[modality].study(request))
            if not isinstance(job, Draft):
                return
            self.apply(job)
