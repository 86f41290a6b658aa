"""Follow the simulated arm through Gazebo's own reports, and guide it as a person would."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.limits import find_limits
from msoinn_ros.arm.settings import CommanderSettings, JointSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.motion.legs import Command, Leg, command_for, least_duration
from msoinn_ros.nodes import packing, wire
from msoinn_ros.simulation.arm_geometry import ARM, FINGERS
from msoinn_ros.simulation.demonstrations import Demonstration
from msoinn_ros.simulation.verdicts import STILLNESS, TOLERANCE, gap
from msoinn_ros.stamps import SECOND, nanoseconds, stamp_of

Wait = Callable[[Callable[[], object], str], None]

_HISTORY = 120_000  # joint states, ten minutes' worth
_REST_TIME = 0.3  # s
_EASING = 0.4  # s that a hand takes longer than the speed limits would allow
_LATE = 3.0  # s past the end of a move
_GRIP_TIME = 1.2  # s in which the fingers cover their whole way
_PERIOD = 0.01  # s between a command's points
_LIMITS = find_limits(CommanderSettings(joints=tuple(ARM), speed=1.2), ARM)
_NEW_CONTACT = SECOND // 2  # without a touch, after which another counts anew


@dataclass(frozen=True)
class Contact:
    thing: str  # a part of the cell, or one of the arm's own links
    stamp: int


def at_once(goal: Mapping[str, float]) -> JointTrajectory:
    """Return a command that sets the targets of Gazebo's servos."""
    values = np.array([list(goal.values())], float)
    return packing.joint_trajectory(Command(tuple(goal), np.zeros(1), values, 0 * values))


class GuidedArm:
    """The pipeline sees only the joint states of what is done here. Poses are (6,), in rad."""

    def __init__(self, node: Node, wait: Wait) -> None:
        self._wait = wait
        self._history: deque[tuple[int, np.ndarray]] = deque(maxlen=_HISTORY)
        self._moved_at = 0
        self._moved_to: np.ndarray = np.zeros(len(ARM))
        self._touched_at: dict[str, int] = {}
        self.reports_fingers = False
        self.contacts: list[Contact] = []  # with anything but a block
        self._arm, self._gripper = (
            node.create_publisher(JointTrajectory, topic, wire.STREAM)
            for topic in ("arm_controller/joint_trajectory", CommanderSettings.gripper_topic)
        )
        node.create_subscription(JointState, JointSettings.topic, self._on_state, wire.STREAM)
        self._touches = node.create_subscription(String, "arm/contacts", self._on_touch, 10)
        self._count_publishers = node.count_publishers

    @property
    def now(self) -> int:
        """Simulated time, in nanoseconds."""
        return self._history[-1][0]

    @property
    def position(self) -> np.ndarray:
        return self._history[-1][1]

    def is_ready(self) -> bool:
        is_heard = self._arm.get_subscription_count() and self._gripper.get_subscription_count()
        return bool(is_heard and self._history and self._count_publishers(self._touches.topic_name))

    def is_still(self) -> bool:
        return self.now - self._moved_at >= nanoseconds(_REST_TIME)

    def path_since(self, stamp: int) -> np.ndarray:
        """Return the poses that Gazebo has reported, shaped (steps, joints)."""
        return np.array([pose for at, pose in self._history.copy() if at >= stamp])

    def wait_for_rest(self) -> None:
        self._wait(self.is_still, "the arm to rest")

    def wait_until(self, stamp: int) -> None:
        self._wait(lambda: self.now >= stamp, "simulated time to pass")

    def pause(self, seconds: float) -> None:
        self.wait_until(self.now + nanoseconds(seconds))

    def pose(self, pose: Sequence[float] | np.ndarray) -> None:
        """Lead the arm straight to a pose, with a steady hand."""
        if len(pose) != len(ARM):
            raise MsoinnError(f"a pose has a value in radians for each of {', '.join(ARM)}")
        goal = _LIMITS.admit(np.array(pose), "the pose")
        self.wait_for_rest()
        start = _LIMITS.snap(self.position)
        move = Leg(goal, _EASING + least_duration(goal - start, _LIMITS))
        self.guide(Demonstration(command_for(move, start, 0 * start, _LIMITS, _PERIOD), []))

    def grip(self, position: float) -> None:
        """Send each finger that many metres from the middle, and wait for them."""
        self._gripper.publish(at_once(dict.fromkeys(FINGERS, position)))
        self.pause(_GRIP_TIME)

    def guide(self, demonstration: Demonstration) -> None:
        """Return when the arm rests at the end. If it touches anything, let go and raise."""
        command, contacts = demonstration.command, len(self.contacts)
        self._arm.publish(packing.joint_trajectory(command))
        start, grips = self.now, deque(demonstration.grips)

        def is_over() -> bool:
            elapsed = (self.now - start) / SECOND
            if grips and elapsed >= grips[0][0]:
                self._gripper.publish(at_once(dict.fromkeys(FINGERS, grips.popleft()[1])))
            if touched := self.contacts[contacts:]:
                self._back_off(self.now - SECOND // 2, start)
                raise MsoinnError(f"the arm touched: {', '.join(c.thing for c in touched)}")
            if elapsed > command.times[-1] + _LATE:
                raise MsoinnError("the arm did not reach the pose: something held it, or moved it")
            is_there = gap(self.position, command.positions[-1]) <= TOLERANCE
            return elapsed >= command.times[-1] and is_there and self.is_still()

        self._wait(is_over, "the arm to arrive")

    def _back_off(self, *stamps: int) -> None:
        """Go back to where the arm was at the latest of `stamps`."""
        pose = self.path_since(max(stamps))[0]
        self._arm.publish(at_once(dict(zip(ARM, pose, strict=True))))
        self.pause(_NEW_CONTACT / SECOND)
        self.wait_for_rest()

    def _on_state(self, message: JointState) -> None:
        positions = dict(zip(message.name, message.position, strict=True))
        self.reports_fingers = FINGERS.keys() <= positions.keys()
        stamp, pose = stamp_of(message, received=0), np.array([positions[name] for name in ARM])
        if gap(pose, self._moved_to) > STILLNESS / 10:
            self._moved_at, self._moved_to = stamp, pose
        self._history.append((stamp, pose))

    def _on_touch(self, message: String) -> None:
        now, last = self.now if self._history else 0, self._touched_at.get(message.data)
        if last is None or now - last > _NEW_CONTACT:
            self.contacts.append(Contact(message.data, now))
        self._touched_at[message.data] = now
