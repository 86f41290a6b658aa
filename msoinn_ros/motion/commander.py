"""Turn recalls into moves, and allow motion only while it is safe."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from msoinn_ros.arm.description import Descriptions, Joint
from msoinn_ros.arm.limits import Limits, find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Motion, Reason, Refusal
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.grip import Gripper
from msoinn_ros.motion.inputs import Inputs
from msoinn_ros.motion.performer import Outputs, Performer
from msoinn_ros.motion.plan import Order, admitted_poses, plan
from msoinn_ros.motion.routes import Router

_REST_DISTANCE = 0.02  # rad in a quarter second; an arm that goes further is moved by others
_LONGEST_STOP = 2.0  # s
_ALREADY_SHOWN = "motion is on; the sign in view was already there: take it away, and show it again"
_NOT_AT_REST = "THE ARM IS NOT MEASURED AT REST: if it moves, use its emergency stop"


class _Robot(NamedTuple):
    limits: Limits
    gripper: Gripper
    router: Router


class Commander:
    """Does each recalled pose or routine while motion is on. Any fault stops it and turns it off.

    `clock` gives the time that stamps are made with, in nanoseconds. `steady_clock` gives seconds
    that never pause, for the watchdog. Each order ends in one event for `tell`: refused, or after
    move_started either arrived or stopped.
    """

    def __init__(
        self,
        settings: CommanderSettings,
        outputs: Outputs,
        tell: Callable[[Event], None],
        clock: Callable[[], int],
        steady_clock: Callable[[], float],
    ) -> None:
        self._settings, self._outputs, self._tell = settings, outputs, tell
        self._inputs, self._descriptions = Inputs(settings, clock, steady_clock), Descriptions()
        self.map = ArmMap()  # of where the arm has been
        self._urdf, self._sign_in_view = "", False
        self._known: _Robot | None = None  # loaded once for each description
        self._robot: _Robot | None = None  # set exactly while motion is on
        self._enabled_at, self._stopped_at = 0, math.inf
        self._performer: Performer | None = None
        self._order: Order | None = None  # that is being done, until its end has been told
        self._next: Order | None = None  # for when the arm is at rest
        self._status = "motion is off"

    @property
    def enabled(self) -> bool:
        return self._robot is not None

    @property
    def is_checked(self) -> bool:
        """Whether motion is on, with a model to check moves for collisions."""
        return self._robot is not None and self._robot.router.is_checked

    @property
    def is_idle(self) -> bool:
        """Whether no move or stop is under way."""
        return self._performer is None

    @property
    def motion(self) -> Motion:
        if self._performer:
            return Motion.STOPPING if self._performer.is_stopping else Motion.MOVING
        return Motion.ON if self.enabled else Motion.OFF

    @property
    def is_alarmed(self) -> bool:
        """Whether a stop has taken too long to bring the arm to a measured rest."""
        waited = self._inputs.steady_clock() - self._stopped_at
        return self.motion is Motion.STOPPING and waited > _LONGEST_STOP

    @property
    def status(self) -> str:
        """What it is doing, or why not."""
        if self.is_alarmed:
            return f"{_NOT_AT_REST}; {self._status}"
        return f"stopping; {self._status}" if self.motion is Motion.STOPPING else self._status

    def describe(self, joints: Mapping[str, Joint], urdf: str = "") -> None:
        """Take in a robot_description's joints and text."""
        listed = self._settings.listed
        before = self._descriptions.of(listed), self._urdf
        self._descriptions.add(joints)
        if self._descriptions.is_foremost(joints, self._settings.joints):
            self._urdf = urdf
        if (self._descriptions.of(listed), self._urdf) != before:
            self._known = None
            self._fail(Refusal(Reason.DESCRIPTION_CHANGED, "robot_description changed"))

    def hear_mode(self, objection: Refusal | None, sign_in_view: bool = False) -> None:
        """Take in the associator's mode: why it forbids motion, if it does."""
        self._inputs.hear_mode(objection)
        self._sign_in_view = sign_in_view
        if self._status == _ALREADY_SHOWN and not sign_in_view:
            self._status = "motion is on"
        self.watch()

    def hear_joints(self, stamp: int, joints: Mapping[str, float], doubt: str = "") -> None:
        """Take in a pose. A joint whose reading is not believed is NaN, and `doubt` says why."""
        performer, is_rewound = self._performer, self._inputs.is_rewound_by(stamp)
        commanded = performer.limits if performer and performer.is_leading else None
        if is_rewound:
            self._fail(Refusal(Reason.STALE, "time jumped back"))
        is_believed = self._inputs.hear_joints(stamp, joints, doubt, commanded)
        self.watch()
        if is_believed:
            self._advance()

    def watch(self) -> None:
        """Stop if an input has gone silent or stale. Call it several times a second."""
        if self.enabled and (hindrance := self._inputs.hindrance()):
            self.disable(hindrance)

    def load(self) -> _Robot:
        """Work out the limits and load the collision model, unless that has been done.

        It may take so long that the inputs seem stale, so call it well before `enable`.
        """
        if self._known is None:
            settings, described = self._settings, self._descriptions.of(self._settings.listed)
            limits = find_limits(settings, described)
            router = Router(list(filter(None, [self._urdf])), limits, settings, self.map)
            self._known = _Robot(limits, Gripper(settings, described), router)
        return self._known

    def change_speeds(self, settings: CommanderSettings) -> None:
        """Take settings that differ only in their speeds. Raise `MsoinnError` during a move."""
        if not self.is_idle:
            raise MsoinnError("the arm is moving; wait until it is at rest, or stop it")
        self._settings = settings
        if self._known:
            limits = find_limits(settings, self._descriptions.of(settings.listed))
            self._known = self._known._replace(limits=limits)
            self._robot = self._robot and self._known

    def enable(self, attended: bool = False) -> None:
        """Turn motion on, or raise `Refusal` with the reason why it cannot be.

        If it is `attended`, it stays on only while `attend` is called several times a second.
        """
        robot = self.load()
        if hindrance := self._inputs.hindrance():
            raise hindrance
        if self.is_alarmed:
            raise Refusal(Reason.NOT_AT_REST, "the last stop has not ended")
        if not self.enabled:
            self._robot, self._enabled_at = robot, self._inputs.clock()
            self._status = _ALREADY_SHOWN if self._sign_in_view else "motion is on"
        if attended:
            self._inputs.attended_at = self._inputs.steady_clock()

    def attend(self) -> None:
        """Take in that whoever turned attended motion on is still there."""
        if self._inputs.attended_at < math.inf:
            self._inputs.attended_at = self._inputs.steady_clock()

    def disable(self, why: Refusal) -> None:
        """Turn motion off. If it was on, that is told as a stop."""
        if self.enabled:
            self._report(Kind.STOPPED, self._order, why)
        self._drop_next(why)
        self._inputs.attended_at = math.inf
        self._robot, self._order, self._status = None, None, f"motion is off: {why}"
        if self._performer and not self._performer.is_stopping:
            self._stopped_at = self._inputs.steady_clock()
            self._performer.stop()
            self._advance()

    def recall(self, order: Order) -> None:
        """Start on an order now or never."""
        self.watch()
        robot, performer = self._robot, self._performer
        if robot is None:
            self._report(Kind.REFUSED, order, Refusal(Reason.MOTION_OFF, "motion is off"))
            return
        try:
            self._admit(order)
            poses = admitted_poses(order, robot.limits, robot.gripper)
            if performer is None:
                self._begin(order, robot)
                if not self._inputs.is_doubted:
                    self._advance()
                return
        except Refusal as refusal:
            self._ignore(order, refusal)
            return
        replaced = Refusal(Reason.REPLACED, "another sign was shown")
        self._drop_next(replaced)
        if self._order:
            self._report(Kind.STOPPED, self._order, replaced)
        if len(poses) == 1 and not robot.gripper.names and performer.only_goes_to(poses[0]):
            self._start(order)
            return
        if not performer.is_stopping:
            self._stopped_at = self._inputs.steady_clock()
            performer.cut_short()
        self._order, self._next = None, order

    def _admit(self, order: Order) -> None:
        if order.shown_at is None:
            raise Refusal(Reason.ALREADY_THERE, "it was already there; show it again")
        if staleness := self._inputs.staleness("its frame", order.stamp):
            raise staleness
        if order.shown_at < self._enabled_at:
            words = "it was shown before motion was turned on; show it again"
            raise Refusal(Reason.ALREADY_THERE, words)
        if self._order and len(self._order.steps) > 1 and not order.interrupts:
            raise Refusal(Reason.IN_ROUTINE, f"the routine of {self._order.name} is under way")

    def _advance(self) -> None:
        """Send what is due, and go on to the next order when the arm is at rest."""
        while performer := self._performer:
            try:
                performer.advance()
            except Refusal as fault:
                self.disable(fault)
                return
            if not performer.is_over:
                return
            following, self._performer, self._next = self._next, None, None
            if following and self._robot:
                try:
                    self._begin(following, self._robot)
                except Refusal as refusal:
                    self._ignore(following, refusal)
            elif self._order:
                self._report(Kind.ARRIVED, self._order)
                self._order, self._status = None, "motion is on; the arm has arrived"

    def _begin(self, order: Order, robot: _Robot) -> None:
        inputs, (limits, gripper, router) = self._inputs, robot
        reading = inputs.reading(limits)
        start = limits.admit(reading.pose, "the arm")
        if not reading.at_rest and reading.drift > _REST_DISTANCE:
            raise Refusal(Reason.NOT_AT_REST, "something else is moving the arm")
        stages = plan(order, start, inputs.joints, limits, gripper, router)
        self._performer = Performer(stages, limits, gripper, self._settings, inputs, self._outputs)
        self._start(order)

    def _start(self, order: Order) -> None:
        doing = "doing" if len(order.steps) > 1 else "moving to"
        self._order, self._status = order, f"motion is on; {doing} {order.name or 'a pose'}"
        self._report(Kind.MOVE_STARTED, order)

    def _ignore(self, order: Order, refusal: Refusal) -> None:
        if order.shown_at is not None:  # of one that did not arrive, the associator's status tells
            self._status = f"motion is on; a recall was ignored: {refusal}"
        self._report(Kind.REFUSED, order, refusal)

    def _drop_next(self, why: Refusal) -> None:
        if self._next:
            self._report(Kind.REFUSED, self._next, why)
        self._next = None

    def _report(self, kind: Kind, order: Order | None, why: Refusal | None = None) -> None:
        reason, detail = (why.reason, str(why)) if why else (Reason.RECOGNISED, "")
        event = Event(kind, reason, self._inputs.clock(), detail=detail)
        if order:
            event = replace(event, id=order.entry, name=order.name, modality=order.modality)
            event = replace(event, pose=order.steps[0].joints, steps=len(order.steps))
        self._tell(event)

    def _fail(self, why: Refusal) -> None:
        if self.enabled:
            self.disable(why)
