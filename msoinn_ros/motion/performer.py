"""Carry out the stages of a plan one after another, and end them early when told to."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.motion.grip import Grip, Gripper
from msoinn_ros.motion.hand_off import Halt, HandOff
from msoinn_ros.motion.inputs import Inputs
from msoinn_ros.motion.legs import Command, command_for
from msoinn_ros.motion.move import Move
from msoinn_ros.motion.plan import Dwell, Grasp, Stage, Travel
from msoinn_ros.motion.stop import Stop


class Outputs(NamedTuple):
    send: Callable[[Command], None]  # to the arm's controller, or the external planner
    halt: Callable[[], None]  # the external planner
    grip: Callable[[Mapping[str, float]], None]


class Performer:
    """One plan, from its first stage until the arm is at rest. A stop sends the gripper nothing."""

    def __init__(
        self,
        stages: Sequence[Stage],
        limits: Limits,
        gripper: Gripper,
        settings: CommanderSettings,
        inputs: Inputs,
        outputs: Outputs,
    ) -> None:
        self.limits, self._gripper, self._settings = limits, gripper, settings
        self._inputs, self._outputs, self._stages = inputs, outputs, deque(stages)
        self._activity: Move | HandOff | Grip | Stop | Halt | None = None
        self._dwell_until = -math.inf

    @property
    def is_over(self) -> bool:
        return not (self._activity or self._stages or self._inputs.now < self._dwell_until)

    @property
    def is_stopping(self) -> bool:
        return isinstance(self._activity, Stop | Halt)

    @property
    def is_leading(self) -> bool:
        """Whether the arm moves by our commands, and so within our speed limits."""
        return self._settings.interface != "external"

    def only_goes_to(self, goal: np.ndarray) -> bool:
        """Tell whether all that is left is a move to `goal`."""
        move = self._activity
        is_last = isinstance(move, Move | HandOff) and not self._stages
        return is_last and self.limits.space.distance(goal, move.goal) < 1e-9  # type: ignore[union-attr]

    def advance(self) -> None:
        """Send what is due. Raise `Refusal` if the arm must be stopped."""
        now, reading = self._inputs.now, self._inputs.reading(self.limits)
        while self._activity or (self._stages and now >= self._dwell_until):
            activity = self._activity = self._activity or self._begin(self._stages.popleft(), now)
            if isinstance(activity, Grip):
                activity.follow(self._inputs.joints, now)
            elif activity and (leg := activity.follow(reading, now)):
                state, period = (reading.pose_now, reading.velocity), self._settings.point_period
                self._outputs.send(command_for(leg, *state, self.limits, period))
            if activity and not activity.is_over:
                return
            self._activity = None

    def cut_short(self) -> None:
        """Do no more stages. The arm comes gently to rest, and the gripper finishes."""
        self._stages.clear()
        self._dwell_until = -math.inf
        if isinstance(self._activity, Move):
            self._activity.cut_short()
        elif isinstance(self._activity, HandOff):
            self.stop()

    def stop(self) -> None:
        self._stages.clear()
        self._dwell_until, activity = -math.inf, self._activity
        if isinstance(activity, Move):
            self._activity = Stop(activity, self._inputs.now, self._settings.path_tolerance)
        elif isinstance(activity, HandOff):
            self._activity = Halt(self._outputs.halt, self._inputs.now)
        elif isinstance(activity, Grip):
            self._activity = None

    def _begin(self, stage: Stage, now: float) -> Move | HandOff | Grip | None:
        match stage:
            case Travel(vertices) if self.is_leading:
                return Move(vertices, now, self.limits, self._settings)
            case Travel(vertices):
                hand_off = HandOff(vertices, now, self.limits, self._settings.goal_tolerance)
                self._outputs.send(hand_off.command)
                return hand_off
            case Grasp(positions):
                return Grip(self._gripper, positions, self._inputs.joints, self._outputs.grip, now)
            case Dwell(seconds):
                self._dwell_until = now + seconds
        return None
