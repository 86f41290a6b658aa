"""The learners and the associator wired together by plain calls, without ROS."""

from msoinn_ros.config.configuration import Configuration
from msoinn_ros.pipeline.associator import Associator, Change
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import make_learner


class Pipeline:
    """Takes samples in time order. The same samples always give the same memory and recalls."""

    def __init__(self, configuration: Configuration, memory: Memory | None = None) -> None:
        self.associator = Associator(configuration.associator, memory or Memory())
        self.announcements: list[str] = []
        self._learners = {
            modality: make_learner(configuration, modality)
            for modality in configuration.associator.modalities
        }
        self._share_memory()

    @property
    def memory(self) -> Memory:
        return self.associator.memory

    def feed(self, modality: str, sample: Sample) -> list[Recall]:
        match = self._learners[modality].observe(sample)
        recalls = self.associator.observe(match) if match else []
        self._learn()
        return recalls

    def set_teaching(self, teaching: bool) -> None:
        """Switch the mode. Turning teaching off completes the lesson that is open."""
        self.associator.set_teaching(teaching)
        self._learn()

    def apply(self, change: Change) -> None:
        """Commit a change, such as that from `associator.forget()` or `associator.undo()`."""
        self.associator.commit(change)
        self._share_memory()
        if change.announcement:
            self.announcements.append(change.announcement)

    def _learn(self) -> None:
        while request := self.associator.next_request():
            for modality in request.lesson.parts:
                change = self.associator.collect(self._learners[modality].study(request))
            if change is None:
                return
            self.apply(change)

    def _share_memory(self) -> None:
        for modality, learner in self._learners.items():
            learner.adopt(self.memory.knowledge.get(modality))
