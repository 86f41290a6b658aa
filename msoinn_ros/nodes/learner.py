"""The learner node of one modality."""

import math
import time

from msoinn_ros.config.configuration import Configuration, input_node, learner_node
from msoinn_ros.config.learners import LearnerSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.stage import OK, SILENCE, WARN, Health, StageNode
from msoinn_ros.pipeline.replication import Request
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import make_learner
from msoinn_ros.pipeline.vector_learner import VectorLearner


class LearnerNode(StageNode):
    def __init__(self, modality: str, configuration: Configuration, namespace: str) -> None:
        super().__init__(learner_node(modality), configuration, namespace)
        self._learner = make_learner(self.configuration, modality)
        self._source_name = input_node(modality, configuration.associator)
        self._heard = -math.inf
        self._matches = wire.matches(modality).publisher(self)
        self._proposals = wire.PROPOSALS.publisher(self)
        self.follow(wire.updates(modality), self._learner.adopt)
        self.follow_stream(wire.samples(modality), self._on_sample)
        self.follow(wire.REQUESTS, self._on_request)

    def health(self) -> Health:
        if time.monotonic() - self._heard > SILENCE:
            return WARN, f"no samples from {self._source_name}"
        return OK, "matching"

    def retune(self, settings: LearnerSettings) -> None:
        assert isinstance(self._learner, VectorLearner)  # the arm's has no live parameter
        self._learner.retune(settings)

    def _on_sample(self, sample: Sample) -> None:
        self._heard = time.monotonic()
        try:
            if match := self._learner.observe(sample):
                self._matches.publish(match)
        except MsoinnError as problem:
            self.complain(problem)

    def _on_request(self, request: Request) -> None:
        if self._learner.modality in request.lesson.parts:
            self._proposals.publish(self._learner.study(request))
