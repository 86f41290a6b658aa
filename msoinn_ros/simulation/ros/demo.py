"""A scripted user shows drawn signs to the real nodes, and then shows them again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from msoinn_ros.client import Client, Event, Kind, Mode
from msoinn_ros.config.configuration import COMMANDER
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.processes import MSOINN, QUIET, isolate, run_words, running
from msoinn_ros.simulation.ros.stand_ins import DrawnCamera, KinematicArm, KinematicGripper
from msoinn_ros.vision.signs import photograph
from msoinn_ros.waiting import wait_while_running
from msoinn_ros.wording import event_words

NAMESPACE = "demo"
JOINTS = ("shoulder", "elbow", "wrist")
LESSONS = {
    "stop": (0.0, -0.6, 0.9),
    "turn_left": (0.8, 0.2, 0.0),
    "turn_right": (-0.8, 0.2, 0.0),
    "speed_30": (0.3, 0.7, -0.5),
}
# The sign, and where the arm goes and what the gripper does there: pick something up, and lift it.
ROUTINE_SIGN, GRIPPER, OPEN, HOLDING = "ahead_only", "finger", 0.6, 0.2
ROUTINE = (((0.3, 0.2, -0.5), OPEN), ((0.0, 0.6, -0.5), HOLDING), ((0.0, 0.1, 0.0), HOLDING))
NEVER_TAUGHT = "no_entry"
_PATIENCE = 60.0  # s for each event

# Nobody can be hurt here, so the arm is quick, and patient with a busy computer.
_COMMANDER = {"joints": ",".join(JOINTS), "speed": 1.0, "stale_after": 3, "path_tolerance": 0.5}
_COMMANDER |= {"grippers": GRIPPER, "gripper_squeeze": -0.1, "gripper_duration": 0.5}
_LIMIT = '<limit lower="-3" upper="3" velocity="2" effort="10"/>'
URDF = "<robot name='demo'>{}</robot>".format(
    "".join(f'<joint name="{name}" type="revolute">{_LIMIT}</joint>' for name in JOINTS)
)


class DemoUser:
    """Poses the stand-in arm and shows signs to the drawn camera, in step with the events."""

    def __init__(self, client: Client) -> None:
        self.client, self.camera = client, DrawnCamera(NAMESPACE)
        self.arm = KinematicArm(NAMESPACE, JOINTS, URDF)
        self.gripper = KinematicGripper(NAMESPACE, GRIPPER)
        self.gripper.place([OPEN])
        self.gripper.stop = HOLDING
        self._rng = np.random.default_rng(0)
        self._show(None)

    def teach(self, sign: str, pose: tuple[float, ...]) -> Event:
        self.arm.place(pose)
        self._show(sign)
        learnt = self._wait_for(Kind.LEARNT)
        self._take_away()
        return learnt

    def demonstrate(self) -> Event:
        self.client.set_mode(Mode.RECORD)
        self._show(ROUTINE_SIGN)
        self._wait_for(Kind.SHOWN)
        for pose, width in ROUTINE:
            self.arm.guide(pose, 0.8)
            self.gripper.guide([width], 0.4)
        self._take_away()
        self.client.set_mode(Mode.RECALL)
        return self._wait_for(Kind.LEARNT)

    def recall(self, sign: str) -> tuple[np.ndarray | None, Event]:
        """Return where the arm went, or None if it was not moved, and the event that ended it."""
        moves = len(self.arm.accepted)
        self._show(sign)
        end = self._wait_for(Kind.ARRIVED, Kind.STOPPED, Kind.REFUSED, Kind.UNKNOWN, Kind.CONTESTED)
        self._take_away()
        return self.arm.position if len(self.arm.accepted) > moves else None, end

    def _show(self, sign: str | None) -> None:
        """Show a new view of a sign, or of the empty room, and leave it in view."""
        self.camera.show(photograph(sign, self._rng, room=0))

    def _take_away(self) -> None:
        self._show(None)
        self._wait_for(Kind.GONE)

    def _wait_for(self, *kinds: Kind) -> Event:
        return self.client.wait_for(*kinds, timeout=_PATIENCE)


def run_demo(memory: Path) -> bool:
    """Print what was taught and what came back, and tell whether all of it was right."""
    with _start(memory) as user:
        print("Teaching: the arm holds a pose while the camera sees a sign.")
        user.client.set_mode(Mode.TEACH)
        for sign, pose in LESSONS.items():
            print(f"  {sign:<11} {event_words(user.teach(sign, pose))}", flush=True)
        print("Recording: a sign is shown, and the arm is guided to pick something up.")
        print(f"  {ROUTINE_SIGN:<11} {event_words(user.demonstrate())}", flush=True)

        print("Recalling: each sign is shown from a new viewpoint, with motion on.")
        user.client.enable_motion()
        verdicts = []
        ends = LESSONS | {ROUTINE_SIGN: ROUTINE[-1][0]}
        for sign in (*ends, NEVER_TAUGHT):
            (reached, end), taught = user.recall(sign), ends.get(sign)
            width = HOLDING if sign in (ROUTINE_SIGN, NEVER_TAUGHT) else OPEN
            if reached is None or taught is None:
                verdicts.append(reached is taught)
            else:
                verdicts.append(
                    np.allclose([*reached, *user.gripper.position], [*taught, width], atol=0.01)
                )
            outcome = "the arm stayed still" if reached is None else _format(reached)
            note = ("right" if verdicts[-1] else "WRONG") + ("" if taught else ": never taught")
            note += ", with the thing in its gripper" * (verdicts[-1] and sign == ROUTINE_SIGN)
            if not verdicts[-1]:
                note += f" ({event_words(end)})"
            print(f"  {sign:<11} {outcome:<20}  {note}", flush=True)
    return all(verdicts)


@contextmanager
def _start(memory: Path) -> Iterator[DemoUser]:
    isolate()
    settings = [f"{COMMANDER}.{name}={value}" for name, value in _COMMANDER.items()]
    command = [*MSOINN, *run_words(NAMESPACE, [], settings), "--memory", memory, *QUIET]
    print("Starting the nodes...", flush=True)
    with running(command) as nodes, ros_context(), Client(NAMESPACE) as client:
        user = DemoUser(client)
        with spinning(user.arm, user.gripper, user.camera):
            wait_while_running({"the pipeline": nodes}, client.is_ready, "the nodes")
            yield user


def _format(pose: tuple[float, ...] | np.ndarray) -> str:
    return f"[{' '.join(f'{round(value, 2) + 0.0:5.2f}' for value in pose)} ]"
