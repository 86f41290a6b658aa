"""What every node has: declared parameters, a steady tick and a line in /diagnostics."""

import time
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.validate_topic_name import validate_topic_name
from std_msgs.msg import String

from msoinn_ros.arm.description import Joint, read_joints
from msoinn_ros.config.configuration import Configuration
from msoinn_ros.config.sources import SIM_TIME
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.streams import StreamSubscription
from msoinn_ros.parameters import Settings, expectation

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
Health = tuple[bytes, str]
T = TypeVar("T")

SILENCE = 1.0  # s without a message, after which an input counts as gone
_PROBLEM_SHOWN = 2.0  # s
_LOG_THROTTLE = 5.0  # s


class StageNode(Node):
    TICK = 0.2  # s

    def __init__(self, name: str, configuration: Configuration, namespace: str) -> None:
        super().__init__(
            name,
            namespace=namespace,
            parameter_overrides=[Parameter(SIM_TIME, value=configuration.use_sim_time)],
        )
        self.configuration = configuration
        self._declared = configuration.nodes[name]
        self._declare(self._declared)
        self.add_on_set_parameters_callback(self._on_parameters)
        self.streams: list[StreamSubscription] = []
        self.drained: list[StreamSubscription] = []  # its busy ones, which the executor empties
        self._diagnostics = self.create_publisher(DiagnosticArray, wire.DIAGNOSTICS, wire.STREAM)
        self._problem, self._problem_until = "", 0.0
        self._reported: tuple[Health, dict[str, str]] | None = None
        self._report_due = 0.0
        # The node's own clock stands still while a simulation is paused.
        self.create_timer(self.TICK, self.tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def now(self) -> int:
        return self.get_clock().now().nanoseconds

    def health(self) -> Health:
        raise NotImplementedError

    def codes(self) -> dict[str, str]:
        """Return what programs may read of the node's state, beside the words of its health."""
        return {}

    def retune(self, settings: Any) -> None:
        """Take in settings in which live parameters have changed, or raise `MsoinnError`."""
        raise NotImplementedError

    def wind_down(self) -> bool:
        """Tell whether the process may end. Until all nodes agree, they go on running."""
        return True

    def close(self) -> None:
        """Do what must be done before the process ends, while publishing still works."""

    def tick(self) -> None:
        for stream in self.streams:
            stream.renew_if_silent()
        for guard in self.guards:  # Fast DDS can lose a trigger that comes just as a wait ends
            guard.trigger()
        self.report()

    def report(self) -> None:
        """Publish the node's health when it has changed, and otherwise once a second."""
        now = time.monotonic()
        health = (ERROR, self._problem) if now < self._problem_until else self.health()
        codes = self.codes()
        if (health, codes) != self._reported or now >= self._report_due:
            self._reported, self._report_due = (health, codes), now + 1
            name, values = self.get_fully_qualified_name(), packing.key_values(codes)
            status = DiagnosticStatus(level=health[0], name=name, message=health[1], values=values)
            self._diagnostics.publish(
                DiagnosticArray(header=packing.header(self.now()), status=[status])
            )

    def complain(self, problem: MsoinnError | str) -> None:
        """Show why an input was dropped, without flooding the log."""
        self._problem, self._problem_until = str(problem), time.monotonic() + _PROBLEM_SHOWN
        self.get_logger().error(self._problem, throttle_duration_sec=_LOG_THROTTLE)

    def follow(self, channel: wire.Channel[T], callback: Callable[[T], None]) -> None:
        reader = channel.reader(callback, self.complain)
        self.create_subscription(String, channel.topic, reader, channel.qos)

    def follow_stream(
        self, channel: wire.Channel[T], callback: Callable[[T], None], busy: bool = True
    ) -> None:
        """Follow a channel that is never silent while all is well."""
        reader = channel.reader(callback, self.complain)
        self.streams.append(StreamSubscription(self, String, channel.topic, reader, channel.qos))
        if busy:
            self.drained.append(self.streams[-1])

    def follow_description(
        self, topic: str, describe: Callable[[dict[str, Joint], str], None]
    ) -> None:
        """Pass on the joints and the text of each valid URDF."""

        def on_description(message: String) -> None:
            try:
                describe(read_joints(message.data), message.data)
            except MsoinnError as problem:
                self.complain(problem)

        self.create_subscription(String, topic, on_description, wire.DESCRIPTIONS)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        """rclpy has already refused those that are read-only."""
        values = {parameter.name: parameter.value for parameter in parameters}
        try:
            if SIM_TIME in values:
                raise MsoinnError(f"all nodes must share one clock; set {SIM_TIME} at the start")
            if ours := {name: values[name] for name in values.keys() & self._declared.names()}:
                self.retune(settings := replace(self._declared, **ours))
                self._declared = settings
        except MsoinnError as refusal:
            return SetParametersResult(successful=False, reason=str(refusal))
        return SetParametersResult(successful=True)

    def _declare(self, settings: Settings) -> None:
        for declared in fields(settings):
            value = getattr(settings, declared.name)
            if declared.name.endswith("topic") and (value or declared.default):
                validate_topic_name(value)
            descriptor = ParameterDescriptor(
                description=declared.metadata["description"],
                additional_constraints=expectation(declared),
                read_only=not declared.metadata["live"],
                # People type 1 for 1.0. An empty list has no type in ROS, so it stays unset.
                dynamic_typing=declared.metadata["live"] or value == (),
            )
            value = (list(value) or None) if isinstance(value, tuple) else value
            self.declare_parameter(declared.name, value, descriptor, ignore_override=True)
