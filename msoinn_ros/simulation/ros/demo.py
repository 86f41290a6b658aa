"""A scripted teacher shows drawn signs to the real nodes, and then shows them again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER
from msoinn_ros.motion.commander import MOVING
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.operator import Operator
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.processes import MSOINN, QUIET, isolate, run_words, running
from msoinn_ros.simulation.ros.stand_ins import DrawnCamera, KinematicArm
from msoinn_ros.stamps import nanoseconds
from msoinn_ros.vision.signs import photograph
from msoinn_ros.waiting import wait_for, wait_while_running

NAMESPACE = "demo"
JOINTS = ("shoulder", "elbow", "wrist")
LESSONS = {
    "stop": (0.0, -0.6, 0.9),
    "turn_left": (0.8, 0.2, 0.0),
    "turn_right": (-0.8, 0.2, 0.0),
    "speed_30": (0.3, 0.7, -0.5),
}
NEVER_TAUGHT = "no_entry"

# Nobody can be hurt here, so the arm is quick, and patient with a busy computer.
_COMMANDER = {"joints": ",".join(JOINTS), "speed": 1.0, "stale_after": 3, "path_tolerance": 0.5}
_LIMIT = '<limit lower="-3" upper="3" velocity="2" effort="10"/>'
URDF = "<robot name='demo'>{}</robot>".format(
    "".join(f'<joint name="{name}" type="revolute">{_LIMIT}</joint>' for name in JOINTS)
)


class Stage:
    def __init__(self) -> None:
        self.operator, self.camera = Operator(NAMESPACE), DrawnCamera(NAMESPACE)
        self.arm = KinematicArm(NAMESPACE, JOINTS, URDF)
        self._rng = np.random.default_rng(0)
        self._judged: list[wire.Judgement] = []
        wire.judgements("camera").subscribe(self.operator, self._judged.append)
        self.camera.show(photograph(None, self._rng, room=0))

    def show(self, sign: str | None, seconds: float) -> None:
        """Show a new view of a sign, or of the empty room, and leave it in view."""
        self.camera.show(photograph(sign, self._rng, room=0))
        end = self.camera.get_clock().now().nanoseconds + nanoseconds(seconds)
        wait_for(lambda: self._judged and self._judged[-1].stamp >= end, "the nodes to see it")

    def teach(self, sign: str, pose: tuple[float, ...]) -> str:
        said = len(self.operator.announcements)
        self.show(None, 0.3)
        self.arm.place(pose)
        self.show(sign, 2)
        wait_for(lambda: len(self.operator.announcements) > said, f"{sign} to be learnt")
        return self.operator.announcements[said]

    def recall(self, sign: str) -> np.ndarray | None:
        """Return where the arm went, or None if it was not moved."""
        moves = len(self.arm.accepted)
        self.show(None, 0.3)
        self.show(sign, 1.5)
        if len(self.arm.accepted) == moves:
            return None
        wait_for(lambda: not self.operator.says(COMMANDER).endswith(MOVING), "the arm to arrive")
        return self.arm.position


def run_demo(memory: Path) -> bool:
    """Print what was taught and what came back, and tell whether all of it was right."""
    with _set_stage(memory) as stage:
        print("Teaching: the arm holds a pose while the camera sees a sign.")
        stage.operator.call("teach")
        for sign, pose in LESSONS.items():
            print(f"  {sign:<11} {_format(pose)}  {stage.teach(sign, pose)}", flush=True)
        stage.show(None, 0.3)
        stage.operator.call("teach", on=False)
        stage.arm.place(np.zeros(len(JOINTS)))
        stage.show(None, 1)

        print("Recalling: each sign is shown from a new viewpoint, with motion on.")
        stage.operator.call("enable_motion")
        verdicts = []
        for sign in (*LESSONS, NEVER_TAUGHT):
            reached, taught = stage.recall(sign), LESSONS.get(sign)
            if reached is None or taught is None:
                verdicts.append(reached is taught)
            else:
                verdicts.append(np.allclose(reached, taught, atol=0.01))
            outcome = "the arm stayed still" if reached is None else _format(reached)
            note = ("right" if verdicts[-1] else "WRONG") + ("" if taught else ": never taught")
            if not verdicts[-1]:
                note += f" ({stage.operator.says(ASSOCIATOR)}; {stage.operator.says(COMMANDER)})"
            print(f"  {sign:<11} {outcome:<20}  {note}", flush=True)
    return all(verdicts)


@contextmanager
def _set_stage(memory: Path) -> Iterator[Stage]:
    isolate()
    settings = [f"{COMMANDER}.{name}={value}" for name, value in _COMMANDER.items()]
    command = [*MSOINN, *run_words(NAMESPACE, [], settings), "--memory", memory, *QUIET]
    print("Starting the nodes...", flush=True)
    with running(command) as nodes, ros_context():
        stage = Stage()
        with spinning(stage.operator, stage.arm, stage.camera):
            wait_while_running({"the pipeline": nodes}, stage.operator.is_ready, "the nodes")
            yield stage


def _format(pose: tuple[float, ...] | np.ndarray) -> str:
    return f"[{' '.join(f'{round(value, 2) + 0.0:5.2f}' for value in pose)} ]"
