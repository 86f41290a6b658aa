"""Show signs, feed blocks and liven up the simulated room, over ROS topics."""

from collections.abc import Callable, Mapping
from dataclasses import asdict

from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.nodes import wire
from msoinn_ros.processes import Processes
from msoinn_ros.simulation import presenter
from msoinn_ros.simulation.arm_geometry import wrist_camera_in_world
from msoinn_ros.simulation.cell import TRAYS, place_of
from msoinn_ros.simulation.household import LIGHTS, WALK
from msoinn_ros.simulation.ros.guided_arm import GuidedArm, at_once
from msoinn_ros.simulation.tasks import Setup
from msoinn_ros.simulation.verdicts import gap
from msoinn_ros.stamps import nanoseconds
from msoinn_ros.waiting import wait_while_running

_PRESENTER_TOLERANCE = 0.02  # m or rad


class SceneControl(Node):
    """Use it inside `spinning`. Any wait fails once one of `processes` ends."""

    def __init__(self, namespace: str, setup: Setup, processes: Processes) -> None:
        super().__init__("msoinn_scene_control", namespace=namespace)
        self.setup, self._processes, self.arm = setup, processes, GuidedArm(self, self.wait)
        self.blocks: dict[str, tuple[float, float, float]] = {}  # centres in the world, in m
        self._presenter: dict[str, float] = {}
        self._household = {"walk": 0.0, "sky": 0.0}
        kinds = {f"blocks/new_{side}": Empty for side in TRAYS}
        kinds |= {f"{who}/joint_trajectory": JointTrajectory for who in ("presenter", "household")}
        self._commands = {t: self.create_publisher(k, t, wire.STREAM) for t, k in kinds.items()}
        self.create_subscription(JointState, "presenter/joint_states", self._on_presenter, 1)
        self.create_subscription(Odometry, "blocks/odometry", self._on_block, 100)

    @property
    def places(self) -> dict[str, str]:
        """Where each block is, by its name."""
        return {name: place_of(centre) for name, centre in self.blocks.copy().items()}

    def is_ready(self) -> bool:
        is_heard = all(publisher.get_subscription_count() for publisher in self._commands.values())
        return bool(is_heard and self.arm.is_ready() and self._presenter)

    def wait(self, condition: Callable[[], object], what: str) -> None:
        wait_while_running(self._processes, condition, what)

    def aim(self, view: presenter.View) -> None:
        """Bring the hidden signs to a viewpoint of the camera, wherever that now is."""
        if self.setup.has_wrist_camera:
            view = view.through(wrist_camera_in_world(self.arm.position))
        self._present(asdict(view))

    def show(self, sign: str, seconds: float = 0) -> None:
        """Raise a sign, and leave it up. Return that many simulated seconds after the command."""
        end = self.arm.now + nanoseconds(seconds)
        self._present(presenter.raising(sign))
        self.arm.wait_until(end)

    def hide(self) -> None:
        self._present(presenter.hiding())

    def feed(self, side: str) -> None:
        """Put a block in the colour of a tray at the pick-up place, unless one is there."""
        if "pick_up" not in self.places.values():
            count = len(self.blocks)
            self._commands[f"blocks/new_{side}"].publish(Empty())
            self.wait(lambda: len(self.blocks) > count, "the new block")

    def light(self, name: str) -> None:
        self._set_household(sky=LIGHTS[name])

    def walk_past(self) -> None:
        """Set the figure off to the other end of the aisle."""
        self._set_household(walk=WALK - self._household["walk"])

    def _set_household(self, **targets: float) -> None:
        self._household |= targets  # a command may replace an unread one, so all are sent
        self._commands["household/joint_trajectory"].publish(at_once(self._household))

    def _present(self, goal: Mapping[str, float]) -> None:
        def is_there() -> bool:
            reached = [self._presenter[name] for name in goal]
            return gap(reached, list(goal.values())) <= _PRESENTER_TOLERANCE

        self._commands["presenter/joint_trajectory"].publish(at_once(goal))
        self.wait(is_there, "the presenter")

    def _on_presenter(self, message: JointState) -> None:
        self._presenter = dict(zip(message.name, message.position, strict=True))

    def _on_block(self, message: Odometry) -> None:
        at = message.pose.pose.position
        self.blocks[message.child_frame_id.partition("/")[0]] = (at.x, at.y, at.z)
