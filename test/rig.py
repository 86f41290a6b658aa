"""The real nodes in processes of their own, with a stand-in arm and camera in this one."""

import itertools
import os
import time
from contextlib import ExitStack, contextmanager

import numpy as np

from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import wire
from msoinn_ros.client import Client, Event, Kind, Mode, Motion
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
                wire.joint_state(now + self.clock_offset, self.names, reported)
            ):
                self._states.publish(message)


class FaultyCamera(DrawnCamera):
    garble = staticmethod(lambda frame: frame)

    def _send(self, frame):
        if frame := self.garble(frame):
            super()._send(frame)


class Rig:
    def __init__(self, stack, memory, settings, urdf):
        self.namespace = f"rig_{os.getpid()}_{next(_numbers)}"
        self.memory, self.settings, self.processes, self._stack = memory, settings, {}, stack
        self.operator = Operator(self.namespace)
        self.arm = FaultyArm(self.namespace, JOINTS, urdf)
        self.camera = FaultyCamera(self.namespace)
        self.judgements = []
        wire.judgements("camera").subscribe(self.operator, self.judgements.append)
        stack.enter_context(spinning(self.operator, self.arm, self.camera))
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
        self.operator._diagnoses.clear()
        alive = {node for node, process in self.processes.items() if process.poll() is None}
        self._wait(lambda: alive <= self.operator.diagnoses.keys(), f"{alive} to report", 120)
        self._wait(self.operator.is_ready, "all inputs to arrive")
        self.watch(0.1)

    def wait_until_said(self, node, words):
        self._wait(lambda: words in self.operator.says(node), f"{node} to say {words!r}")

    def _wait(self, condition, what, timeout=30):
        try:
            wait_for(condition, what, timeout)
        except MsoinnError as error:
            said = {name: status.message for name, status in self.operator.diagnoses.items()}
            raise AssertionError(f"{error}; the nodes say {said}") from None

    def between_callbacks(self, action, *arguments):
        """Act on the spinning thread. rclpy's executor fails if another destroys an entity."""
        task = self.operator.executor.create_task(action, *arguments)
        wait_for(task.done, action.__name__)

    def now(self):
        return self.operator.get_clock().now().nanoseconds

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
        self.operator.call("teach")
        said = len(self.operator.announcements)
        self.arm.place(pose)
        self.camera.show(picture(sign))
        self._wait(lambda: self.operator.announcements[said:], f"{sign} to be learnt")
        self.camera.show(picture(None))
        self.operator.call("teach", on=False)
        return self.operator.announcements[said]

    def recall(self, sign):
        """Show a sign anew, and return the JointState that it recalls."""
        self.clear_view()
        count = len(self.operator.recalls)
        self.camera.show(picture(sign))
        self._wait(lambda: self.operator.recalls[count:], f"{sign} to recall")
        return self.operator.recalls[count]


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
