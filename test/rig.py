"""The real nodes in processes of their own, with a stand-in arm and camera in this one."""

import itertools
import os
import time
from contextlib import ExitStack, contextmanager

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from msoinn_ros.client import Client
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.spinning import spinning
from msoinn_ros.processes import MSOINN, running
from msoinn_ros.simulation.ros.stand_ins import DrawnCamera, KinematicArm
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import photograph
from msoinn_ros.waiting import wait_for

JOINTS = ("shoulder", "slide", "wrist")
URDF = """<robot name="rig">
  <joint name="shoulder" type="revolute"><limit lower="-2" upper="2" velocity="0.8"/></joint>
  <joint name="slide" type="prismatic"><limit lower="-0.1" upper="0.1" velocity="0.1"/></joint>
  <joint name="wrist" type="continuous"><limit velocity="2"/></joint>
</robot>"""
NODES = (
    "camera_features",
    "camera_learner",
    "joint_listener",
    "arm_learner",
    "associator",
    "arm_commander",
)
# The watchdog is given more time than usual, because the tests share a small machine.
SETTINGS = (f"arm_commander.joints={','.join(JOINTS)}", "arm_commander.stale_after=1.5")
PATIENCE = 120  # s before a wait is given up; a shared machine can all but stand still for a minute
_numbers = itertools.count()


class FaultyArm(KinematicArm):
    """An arm that can lose commands, fall silent and report the way that real drivers do."""

    silent = False
    deaf_until = clock_offset = 0
    garble = staticmethod(lambda message: [message])

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.trail = []

    def _on_command(self, message):
        if time.monotonic() >= self.deaf_until:
            super()._on_command(message)

    def _report(self, now):
        self.trail.append((now, self.position))
        reported = self.position.copy()
        reported[2] = np.angle(np.exp(1j * reported[2]))
        if not self.silent:
            for message in self.garble(
                packing.joint_state(now + self.clock_offset, self.names, reported)
            ):
                self._states.publish(message)


class FaultyCamera(DrawnCamera):
    garble = staticmethod(lambda frame: frame)

    def _send(self, frame):
        if frame := self.garble(frame):
            super()._send(frame)


class Probe(Node):
    """Collects what the nodes publish, as another program would."""

    def __init__(self, namespace):
        super().__init__("probe", namespace=namespace)
        self.recalls, self.announcements = [], []
        self.create_subscription(JointState, wire.RECALLED_JOINTS, self.recalls.append, 10)
        self.create_subscription(String, wire.ANNOUNCEMENTS, self._on_announcement, 10)

    def _on_announcement(self, message):
        self.announcements.append(message.data)


class Rig:
    def __init__(self, stack, memory, settings, urdf):
        self.namespace = f"rig_{os.getpid()}_{next(_numbers)}"
        self.memory, self.settings, self.processes, self._stack = memory, settings, {}, stack
        self.client = stack.enter_context(Client(self.namespace, PATIENCE))
        self.probe = Probe(self.namespace)
        self.arm = FaultyArm(self.namespace, JOINTS, urdf)
        self.camera = FaultyCamera(self.namespace)
        self.judgements = []
        wire.judgements("camera").subscribe(self.probe, self.judgements.append)
        stack.enter_context(spinning(self.probe, self.arm, self.camera))
        self.camera.show(picture(None))

    def command(self, *nodes):
        options = [f"--set={setting}" for setting in self.settings]
        options += ["--namespace", self.namespace, "--memory", self.memory]
        return [*MSOINN, "run", *options, "--only", *nodes]

    def start(self, *nodes, prefix=(), **options):
        process = self._stack.enter_context(running([*prefix, *self.command(*nodes)], **options))
        self.processes.update(dict.fromkeys(nodes, process))
        return process

    def kill(self, node):
        self.processes[node].kill()
        self.processes[node].wait()

    def wait_until_ready(self):
        """Wait until every running node has reported, and frames get all the way through."""
        self.client._reports._latest.clear()
        alive = {node for node, process in self.processes.items() if process.poll() is None}
        self._wait(lambda: alive <= self.client.reports.keys(), f"{alive} to report")
        self._wait(self.client.is_ready, "all inputs to arrive")
        self.watch(0.1)
        self._wait(lambda: self.judgements[-1].reason != "out_of_date", "the camera's network")

    def wait_until_said(self, node, words):
        self._wait(lambda: words in self.client.says(node), f"{node} to say {words!r}")

    def _wait(self, condition, what):
        try:
            wait_for(condition, what, PATIENCE)
        except MsoinnError as error:
            said = {name: status.words for name, status in self.client.reports.items()}
            raise AssertionError(f"{error}; the nodes say {said}") from None

    def between_callbacks(self, action, *arguments):
        """Act on the spinning thread. rclpy's executor fails if another destroys an entity."""
        task = self.probe.executor.create_task(action, *arguments)
        wait_for(task.done, action.__name__)

    def now(self):
        return self.probe.get_clock().now().nanoseconds

    def watch(self, seconds):
        """Wait until the associator has judged a frame taken this many seconds from now."""
        end = self.now() + seconds * SECOND
        self._wait(lambda: self.judgements and self.judgements[-1].stamp >= end, "frames to pass")

    def clear_view(self):
        """End the showing."""
        self.camera.show(picture(None))
        self.watch(1.1)

    def teach(self, sign, pose):
        self.clear_view()
        self.client.set_mode("teach")
        said = len(self.probe.announcements)
        self.arm.place(pose)
        self.camera.show(picture(sign))
        self._wait(lambda: self.probe.announcements[said:], f"{sign} to be learnt")
        self.camera.show(picture(None))
        self.client.set_mode("recall")
        return self.probe.announcements[said]

    def recall(self, sign):
        """Show a sign anew, and return the JointState that it recalls."""
        self.clear_view()
        count = len(self.probe.recalls)
        self.camera.show(picture(sign))
        self._wait(lambda: self.probe.recalls[count:], f"{sign} to recall")
        return self.probe.recalls[count]


def picture(sign):
    return photograph(sign, np.random.default_rng(1), (320, 240))


@contextmanager
def open_rig(memory, groups=(NODES,), settings=SETTINGS, urdf=URDF):
    """Start a process for each group of nodes, and wait until they work. Needs `ros`."""
    with ExitStack() as stack:
        rig = Rig(stack, memory, settings, urdf)
        for nodes in groups:
            rig.start(*nodes)
        if groups:
            rig.wait_until_ready()
        yield rig


APART = [(node,) for node in NODES]
