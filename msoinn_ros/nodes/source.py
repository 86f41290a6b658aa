"""The listener to any topic, on which the camera's and the joints' nodes are built."""

import math
import time
from typing import Any

from msoinn_ros.config.configuration import Configuration, input_node
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Reason
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.auto_qos import AutoQosSubscription
from msoinn_ros.nodes.stage import OK, SILENCE, WARN, Health, StageNode
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import describe_input, make_source


class SourceNode(StageNode):
    """Turns the messages of one topic into samples."""

    POLLED = True  # an arm sends up to a thousand messages a second

    def __init__(self, modality: str, configuration: Configuration, namespace: str) -> None:
        super().__init__(input_node(modality, configuration.associator), configuration, namespace)
        self._source = make_source(self.configuration, modality)
        self._samples = wire.samples(modality).publisher(self)
        self._doubt, self._doubted_at = "", -math.inf
        topics, types = describe_input(self.configuration, modality)
        self._input = AutoQosSubscription(self, topics, types, self._on_message, self.POLLED)

    def health(self) -> Health:
        if time.monotonic() - self._doubted_at < SILENCE:
            return WARN, f"{self._doubt} (published by {', '.join(self._input.publishers)})"
        return self._input.health()

    def codes(self) -> dict[str, str]:
        return {"reason": "" if self._input.health()[0] == OK else Reason.NO_INPUT}

    def tick(self) -> None:
        self._input.refresh()
        super().tick()

    def _on_message(self, message: Any) -> None:
        try:
            samples = self._source.read(message, self.now())
        except MsoinnError as problem:
            self.complain(problem)
            return
        self._publish(samples)

    def _publish(self, samples: list[Sample]) -> None:
        for sample in samples:
            self._samples.publish(sample)
            if sample.doubt:
                self._doubt, self._doubted_at = sample.doubt, time.monotonic()
