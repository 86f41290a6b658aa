"""The parameters of the associator, which also name the modalities."""

import re
from dataclasses import dataclass

from msoinn_ros.config.learners import AlgorithmSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.parameters import parameter, unknown


@dataclass(frozen=True)
class AssociatorSettings(AlgorithmSettings):
    memory: str = parameter("", "The memory's folder. Empty: ~/.ros/msoinn/NAMESPACE or default.")
    mode: str = parameter(
        "recall", "The mode that the nodes start in.", choices=("recall", "observe")
    )
    cameras: tuple[str, ...] = parameter(
        ("camera",), "Camera modalities. Each has the nodes NAME_features and NAME_learner."
    )
    vectors: tuple[str, ...] = parameter(
        (), "Other modalities. Each has the nodes NAME_listener and NAME_learner."
    )
    cues: tuple[str, ...] = parameter(
        (), "The modalities that may recall a pose, and so move the arm. Empty: the cameras."
    )
    stamps: str = parameter(
        "header",
        "`arrival` times every input by when it is received, for drivers with unusable stamps.",
        choices=("header", "arrival"),
    )
    teach_time: float = parameter(
        1.0, "Seconds of a steady sign and a still arm that teach.", within=(0.2, 8)
    )
    reteach_time: float = parameter(
        3.0, "Seconds that replace the pose of a taught sign.", within=(0.2, 8)
    )
    settle_time: float = parameter(
        0.3, "Seconds that frames must agree; four times that for a weak match.", within=(0, 10)
    )
    agreement: float = parameter(
        1.0, "Paper: the least share of a cue's inputs that its pose must have.", within=(0, 1)
    )

    @property
    def modalities(self) -> tuple[str, ...]:
        return (*self.cameras, *self.vectors, POSE)

    @property
    def pose_cues(self) -> tuple[str, ...]:
        return self.cues or self.cameras

    def check(self) -> None:
        others = self.modalities[:-1]
        if not others:
            raise MsoinnError("cameras and vectors are both empty; name at least one modality")
        for name in others:
            taken = name == "joint" or self.modalities.count(name) > 1
            if taken or not re.fullmatch("[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
                raise MsoinnError(
                    f"{'vectors' if name in self.vectors else 'cameras'} cannot hold {name!r}; "
                    "use an unused name of lower-case letters, digits and underscores"
                )
        for name in self.cues:
            if name not in others:
                raise MsoinnError(f"cues names no modality {unknown(name, others)}")
        if self.reteach_time < self.teach_time:
            raise MsoinnError("reteach_time is below teach_time; raise it")
