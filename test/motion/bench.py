"""A listener, a commander and a controller on a made-up clock, with a faulty network between."""

import math
from itertools import pairwise
from types import SimpleNamespace

import numpy as np

from msoinn_ros.arm.description import Joint
from msoinn_ros.arm.settings import CommanderSettings, JointSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.memory.contents import Waypoint
from msoinn_ros.motion.commander import Commander
from msoinn_ros.motion.performer import Outputs
from msoinn_ros.motion.plan import Order
from msoinn_ros.pipeline.joint_listener import JointListener
from msoinn_ros.simulation.controller import TrajectoryController
from msoinn_ros.stamps import SECOND

NAMES = ("bend", "slide", "spin")
DESCRIPTION = {
    "bend": Joint("revolute", -1, 1, 0.2),
    "slide": Joint("prismatic", 0, 0.1, 1),
    "spin": Joint("continuous", speed=3),
}
LOWER, UPPER, SPEED = [-1, 0, -math.inf], [1, 0.1, math.inf], np.array([0.2, 0.02, 0.25])
WEIGHTS = np.array([1, 15, 1])  # 2 mm count as 0.03 rad
STEP = 0.02


class Bench:
    """Set the attributes to cause faults. `trail` has the arm's true pose at every step."""

    deaf = frozen = silent = killed = False
    delay = 0.0  # s that commands take
    garble = staticmethod(lambda pose: [pose])  # gives the readings that are published
    width = width_goal = 0.8  # of the gripper, if there is one, which moves at 1 rad/s
    held = 0.0  # the width of what is between its fingers
    servo = None  # takes the setpoint and the pose, and gives the next pose

    def __init__(self, description=DESCRIPTION, start=(0, 0, 0), **settings):
        self.time, self.objection, self.sent, self.trail, self.events = 100.0, None, [], [], []
        self.controller = TrajectoryController(NAMES, ["spin"])
        self.controller.place(start)
        self.position, self._velocity, self._under_way = self.controller.position, np.zeros(3), []
        self.grippers, self.grips, self.halts, self.widths = (
            settings.get("grippers", ()),
            [],
            [],
            [],
        )
        self.listener = JointListener(JointSettings(joints=NAMES, grippers=self.grippers))
        chosen = CommanderSettings(**{"joints": NAMES} | settings)
        self.commander = Commander(
            chosen,
            Outputs(self._send, lambda: self.halts.append(self.time), self._grip),
            self.events.append,
            self.stamp,
            lambda: self.time,
        )
        for stage in (self.listener, self.commander):
            stage.describe(description)
        self.run(0.5)

    @property
    def speeds(self):
        return np.diff(self.trail, axis=0) / STEP

    def stamp(self, age=0.0):
        return round((self.time - age) * SECOND)

    def start(self, goal, seconds=0.0):
        self.commander.enable()
        self.recall(goal)
        self.run(seconds)
        return self

    def recall(self, pose, age=0.0, interrupts=False):
        """`pose` may also be a routine, as a list of waypoints."""
        steps = pose if isinstance(pose[0], Waypoint) else [Waypoint(dict(zip(NAMES, pose)))]
        stamp = self.stamp(age)
        self.commander.recall(Order(stamp, stamp, tuple(steps), 7, "bin", "camera", interrupts))

    def stop(self):
        self.commander.disable(Refusal(Reason.ASKED, "asked"))

    def run(self, seconds, mode=True, age=0.0):
        for _ in range(round(seconds / STEP)):
            self._move()
            self.time += STEP
            for reading in [] if self.silent else self.garble(self.position):
                self._publish(reading, age)
            if not self.killed:
                if mode:
                    objection = Refusal(Reason.MODE, self.objection) if self.objection else None
                    self.commander.hear_mode(objection)
                self.commander.watch()

    def finish(self, longest=200):
        """Run until no move or stop is under way, and return how long that took."""
        began = self.time
        while not self.commander.is_idle:
            assert self.time - began < longest, self.commander.status
            self.run(STEP)
        return self.time - began

    def time_to_rest(self):
        """Return the seconds after which the arm moves no more."""
        first = len(self.trail) - 1
        self.run(5)
        moving = np.flatnonzero((np.abs(self.speeds[first:]) * WEIGHTS).max(axis=1) > 1e-6)
        return (moving[-1] + 1) * STEP if len(moving) else 0

    def _send(self, command):
        assert not self.controller.fault(command)
        self.sent.append(command)
        if not self.deaf:  # DDS drops a message that a later one has overtaken
            due = self.time + self.delay
            self._under_way = [*(entry for entry in self._under_way if entry[0] <= due)]
            self._under_way.append((due, command))

    def _grip(self, positions):
        self.grips.append((len(self.trail) - 1, positions["finger"]))
        if not self.deaf:
            self.width_goal = positions["finger"]

    def _move(self):
        self.width = max(self.width + np.clip(self.width_goal - self.width, -STEP, STEP), self.held)
        self.widths.append(self.width)
        controller = self.controller
        while self._under_way and self._under_way[0][0] <= self.time:
            if (self.servo or self.frozen) and not controller.from_setpoint:
                controller.position, controller.velocity = self.position, self._velocity
            controller.take(self._under_way.pop(0)[1])
        controller.step(STEP)
        before = self.position
        if not self.frozen:
            setpoint = controller.position
            self.position = self.servo(setpoint, before) if self.servo else setpoint
        self._velocity = (self.position - before) / STEP
        self.trail.append(self.position)

    def _publish(self, reading, age):
        names = (*NAMES, *self.grippers)
        reading = np.array([*reading, self.width][: len(names)], float)
        seconds, rest = divmod(self.stamp(age), SECOND)
        header = SimpleNamespace(stamp=SimpleNamespace(sec=seconds, nanosec=rest))
        message = SimpleNamespace(header=header, name=names, position=reading)
        try:
            samples = self.listener.read(message, self.stamp())
        except MsoinnError:  # the node reports it, and goes on
            return
        for sample in samples:
            if not self.killed:
                pose = dict(zip(names, sample.vector))
                self.commander.hear_joints(sample.stamp, pose, sample.doubt)


def distance_from_line(poses, start, goal):
    """Return how far the furthest of `poses` is from the line between two poses."""
    return line_distances(poses, start, goal).max()


def line_distances(poses, start, goal):
    poses, start, goal = (np.array(p) * WEIGHTS for p in (poses, start, goal))
    way = goal - start
    shares = np.clip((poses - start) @ way / max(way @ way, 1e-12), 0, 1)
    return np.abs(start + shares[:, None] * way - poses).max(axis=1)


def routine(*rows, **dwells):
    """Return demonstrated waypoints. A row may end with the gripper; `at_2=1.5` is a dwell."""
    names = (*NAMES, "finger")
    return [
        Waypoint(dict(zip(names, row)), dwells.get(f"at_{n}", 0), True)
        for n, row in enumerate(rows)
    ]


def distance_from_path(poses, vertices):
    """Return how far the furthest of `poses` is from the lines between successive vertices."""
    lines = [line_distances(poses, *ends) for ends in pairwise(vertices)]
    return np.min(lines, axis=0).max()
