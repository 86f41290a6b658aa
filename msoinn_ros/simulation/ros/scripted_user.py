"""What the scripted users of both tasks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from msoinn_ros.client import Client, Event, Kind, Mode, Motion, Reason
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER
from msoinn_ros.simulation.ros.recorders import recording
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.verdicts import SHOWING_TIME, Outcome, has_moved

Trial = TypeVar("Trial")


def start_recalling(scene: SceneControl, client: Client) -> str:
    """Leave teach mode and turn motion on. Return the commander's answer."""
    client.set_mode(Mode.RECALL)
    scene.wait(lambda: client.mode is Mode.RECALL, "recall mode")
    return client.enable_motion()


def wait_for_rest(scene: SceneControl, client: Client) -> None:
    """Wait until the arm is still, and not just pausing in a routine."""
    scene.wait(
        lambda: scene.arm.is_still() and client.motion is not Motion.MOVING, "the arm to rest"
    )


class ScriptedUser(ABC, Generic[Trial]):
    """Teaches signs, shows them again, and watches what the arm does."""

    SPEED_UP: float  # of the animation
    NEVER_TAUGHT = "A sign that was never taught moves nothing"

    def __init__(self, scene: SceneControl, client: Client, trials: Sequence[Trial]) -> None:
        self._scene, self._arm, self._client, self._trials = scene, scene.arm, client, trials
        self.caption = ""  # for the animation
        self.unasked = 0  # times that the arm moved, or something was recalled, with no sign shown

    def play(self, bags: Path | None) -> list[Outcome]:
        """Return the outcomes. They end with the showing in which the arm touches anything."""
        with recording(self._scene, bags and bags / "teach"):
            self.teach()
        print("Recalling: each sign is shown from a new viewpoint, with motion on.", flush=True)
        start_recalling(self._scene, self._client)
        self._client.take_events()
        with recording(self._scene, bags and bags / "recall"):
            return [self.examine(trial) for trial in self._trials if not self._arm.contacts]

    @abstractmethod
    def teach(self) -> None:
        """Give every lesson, and leave the arm at rest."""

    @abstractmethod
    def examine(self, trial: Trial) -> Outcome:
        """Show one sign, and judge what comes of it."""

    @contextmanager
    def _expecting_nothing(self) -> Iterator[None]:
        start = self._arm.now
        yield
        wait_for_rest(self._scene, self._client)
        if self._recalls() or has_moved(self._arm.path_since(start)):
            self.unasked += 1
            print(f"  With no sign shown: {self._client.says(COMMANDER)}", flush=True)

    def _recalls(self) -> list[Event]:
        """Take the events, and return those that could have moved the arm."""
        events = self._client.take_events()
        return [e for e in events if (e.kind, e.reason) == (Kind.RECOGNISED, Reason.ARRIVED)]

    def _show(self, sign: str) -> str:
        """Raise a sign for the time of one showing. Return what the associator then says."""
        self._scene.show(sign, SHOWING_TIME)
        return self._state()

    def _state(self) -> str:
        return self._client.says(ASSOCIATOR)

    def _tell(self, outcome: Outcome, detail: str, state: str) -> None:
        if not outcome.passed:
            detail += f" ({state}; {self._client.says(COMMANDER)})"
        print(f"  {outcome.sign:<14} {outcome.verdict.value:<9} {detail}", flush=True)
