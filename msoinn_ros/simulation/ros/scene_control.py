"""Pose the simulated arm and show signs to its camera, over ROS topics."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.limits import find_limits
from msoinn_ros.arm.settings import CommanderSettings, JointSettings
from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.motion.legs import Command, Leg, command_for, least_duration
from msoinn_ros.nodes import wire
from msoinn_ros.processes import Processes
from msoinn_ros.simulation import presenter
from msoinn_ros.simulation.gazebo import CONFIGURATION
from msoinn_ros.simulation.script import STILLNESS, TOLERANCE, gap
from msoinn_ros.stamps import nanoseconds, stamp_of
from msoinn_ros.waiting import wait_while_running

_HISTORY = 30_000  # joint states, ten minutes' worth
_REST_TIME = 0.2  # s
_EASING = 0.4  # s that a hand takes longer than the speed limits would allow
_LATE = 5.0  # s past the end of a move
_PRESENTER_TOLERANCE = 0.02  # m or rad


class SceneControl(Node):
    """Use it inside `spinning`. Any wait fails once one of `processes` ends."""

    def __init__(self, namespace: str, processes: Processes) -> None:
        super().__init__("msoinn_scene_control", namespace=namespace)
        self._processes = processes
        self._settings = load_configuration([CONFIGURATION]).of(COMMANDER, CommanderSettings)
        self._limits = find_limits(self._settings, {})
        self._history: deque[tuple[int, np.ndarray]] = deque(maxlen=_HISTORY)
        self._moved_at, self._moved_to = 0, np.zeros(len(self._limits.names))
        self._presenter: dict[str, float] = {}
        self._arm_commands, self._presenter_commands = (
            self.create_publisher(JointTrajectory, topic, wire.STREAM)
            for topic in (self._settings.topic, "presenter/joint_trajectory")
        )
        self.create_subscription(JointState, JointSettings.topic, self._on_arm, wire.STREAM)
        self.create_subscription(JointState, "presenter/joint_states", self._on_presenter, 1)

    @property
    def now(self) -> int:
        """Simulated time, in nanoseconds."""
        return self._history[-1][0]

    @property
    def position(self) -> np.ndarray:
        return self._history[-1][1]

    def is_ready(self) -> bool:
        commands = (self._arm_commands, self._presenter_commands)
        heard = all(publisher.get_subscription_count() for publisher in commands)
        return bool(heard and self._history and self._presenter)

    def is_still(self) -> bool:
        return self.now - self._moved_at >= nanoseconds(_REST_TIME)

    def in_order(self, pose: Mapping[str, float]) -> np.ndarray:
        """Return the values of the arm's joints, in their order."""
        return np.array([pose[name] for name in self._limits.names])

    def path_since(self, stamp: int) -> np.ndarray:
        """Return the poses that Gazebo has reported, shaped (steps, joints)."""
        return np.array([pose for at, pose in self._history.copy() if at >= stamp])

    def wait(self, condition: Callable[[], object], what: str) -> None:
        wait_while_running(self._processes, condition, what)

    def wait_until(self, stamp: int) -> None:
        self.wait(lambda: self.now >= stamp, "simulated time to pass")

    def pose(self, pose: Sequence[float]) -> None:
        """Guide the arm to a pose, as a hand would. The pipeline sees only the joint states."""
        names = self._limits.names
        if len(pose) != len(names):
            raise MsoinnError(f"a pose has a value in radians for each of {', '.join(names)}")
        goal = self._limits.admit(np.array(pose), "the pose")
        self.wait(self.is_still, "the arm to rest")
        start = self._limits.snap(self.position)
        move = Leg(goal, _EASING + least_duration(goal - start, self._limits))
        command = command_for(move, start, 0 * start, self._limits, self._settings.point_period)
        self._arm_commands.publish(wire.joint_trajectory(command))
        late = self.now + nanoseconds(move.duration + _LATE)

        def has_arrived() -> bool:
            if self.now > late:
                raise MsoinnError("the arm did not reach the pose: something else moved it")
            return gap(self.position, goal) <= TOLERANCE and self.is_still()

        self.wait(has_arrived, "the arm to arrive")

    def show(self, sign: str, view: presenter.View, seconds: float = 0) -> None:
        """Raise a sign, and leave it up. Return that many simulated seconds after the command."""
        end = self.now + nanoseconds(seconds)
        self._present(presenter.showing(sign, view))
        self.wait_until(end)

    def hide(self) -> None:
        self._present(presenter.hiding())

    def _present(self, goal: Mapping[str, float]) -> None:
        values = np.array(list(goal.values()))
        command = Command(tuple(goal), np.zeros(1), values[None], 0 * values[None])
        self._presenter_commands.publish(wire.joint_trajectory(command))
        self.wait(
            lambda: gap([self._presenter[name] for name in goal], values) <= _PRESENTER_TOLERANCE,
            "the presenter",
        )

    def _on_arm(self, message: JointState) -> None:
        stamp, pose = (
            stamp_of(message, received=0),
            self.in_order(dict(zip(message.name, message.position, strict=True))),
        )
        if gap(pose, self._moved_to) > STILLNESS / 10:
            self._moved_at, self._moved_to = stamp, pose
        self._history.append((stamp, pose))

    def _on_presenter(self, message: JointState) -> None:
        self._presenter = dict(zip(message.name, message.position, strict=True))
