"""What can be simulated, and the settings that the pipeline runs with for each."""

from dataclasses import dataclass
from pathlib import Path

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.store import default_folder

TASKS, CAMERAS = ("poses", "blocks"), ("fixed", "wrist")  # the first of each is the default


@dataclass(frozen=True)
class Setup:
    task: str = TASKS[0]
    camera: str = CAMERAS[0]

    def __post_init__(self) -> None:
        if self.has_wrist_camera and not self.is_sorting:
            raise MsoinnError(
                "the wrist camera needs the task blocks, whose poses keep it facing the room"
            )

    @property
    def is_sorting(self) -> bool:
        return self.task == "blocks"

    @property
    def has_wrist_camera(self) -> bool:
        return self.camera == "wrist"

    @property
    def files(self) -> list[str]:
        """The shipped parameter files, in order."""
        return ["gazebo", "gazebo_gripper" if self.is_sorting else "gazebo_quick"]

    def default_memory(self, namespace: str) -> Path:
        """The gripper adds joints to what is learnt, so sorting has a memory of its own."""
        folder = default_folder(namespace)
        return folder.with_name(f"{folder.name}_blocks") if self.is_sorting else folder
