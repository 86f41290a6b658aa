"""Bring a memory to the descriptor that a camera turns out to have."""

from functools import partial

from msoinn_ros.config.configuration import Configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import Mismatch
from msoinn_ros.memory.descriptors import redescribe
from msoinn_ros.memory.history import Draft, draft
from msoinn_ros.memory.memory import Memory
from msoinn_ros.vision.camera import SignCamera


class Redescription:
    """It waits for a camera's word, as that may run on another host with other settings."""

    def __init__(self, configuration: Configuration, memory: Memory) -> None:
        self._configuration, self._memory = configuration, memory
        self._wanted: dict[str, str] = {}  # each camera's descriptor
        self._refusals: dict[tuple[str, str], str] = {}

    def notice(self, modality: str, descriptor: str) -> None:
        """Raise `Mismatch` if the memory is known not to go to this descriptor."""
        if refusal := self._refusals.get((modality, descriptor)):
            raise Mismatch(refusal)
        self._wanted[modality] = descriptor

    def next_draft(self, stamp: int) -> Draft | None:
        while self._wanted:
            modality, descriptor = self._wanted.popitem()
            taught = self._memory.networks[modality].layout.source
            if taught != descriptor:
                try:
                    camera = self._camera(modality, descriptor)
                    return draft(
                        self._memory, partial(redescribe, self._memory, modality, camera), stamp
                    )
                except MsoinnError as error:
                    self._refusals[modality, descriptor] = (
                        f"the memory was taught with {taught}, but the input is {descriptor}, "
                        f"and {error}"
                    )
        return None

    def _camera(self, modality: str, descriptor: str) -> SignCamera:
        settings = self._configuration.input_of(modality)
        assert isinstance(settings, CameraSettings)
        camera = SignCamera(settings.finder, settings.descriptor)
        if camera.identity != descriptor:
            raise MsoinnError(f"the associator was given another {modality}_features.descriptor")
        return camera
