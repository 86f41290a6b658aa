"""Control running nodes, and hear their events."""

import math
import socket
import threading
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.msg import Parameter as ParameterMessage
from rcl_interfaces.srv import GetParameters
from rclpy.context import Context
from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import Empty
from std_srvs.srv import SetBool, Trigger

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.client.reports import Report, Reports
from msoinn_ros.client.watch import Watch
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER, learner_node
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Mode, Motion, Reason
from msoinn_ros.layout import POSE
from msoinn_ros.memory.edits import Edit
from msoinn_ros.memory.mailbox import edit_memory
from msoinn_ros.memory.names import tidy
from msoinn_ros.memory.store import MemoryReader
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.spinning import spinning
from msoinn_ros.waiting import wait_for

_SWITCHES = ("teach", "observe", "record", "enable_motion", "enable_attended_motion")
_TRIGGERS = ("save", "forget", "undo")
_MOST_EVENTS = 10_000  # that wait to be taken; older ones are dropped


class Client:
    """Connects to the nodes in a ROS namespace. Use it in a `with` block, or call `close`.

    It has its own rclpy context and thread, so it works with or without an rclpy program around
    it. A call returns the nodes' answer in words. It raises `MsoinnError` if they refuse, or do
    not answer within `timeout` seconds.
    """

    def __init__(self, namespace: str = "", timeout: float = 30.0) -> None:
        self.timeout = timeout
        self._events: deque[Event] = deque(maxlen=_MOST_EVENTS)
        self._arrival = threading.Condition()
        with ExitStack() as stack:
            self._context = context = Context()
            rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
            stack.callback(context.shutdown)
            try:
                node = Node("msoinn_client", namespace=namespace, context=context)
            except NameValidationException as error:
                raise MsoinnError(str(error)) from error
            self.namespace, self._reports = node.get_namespace(), Reports(node.get_namespace())
            self._services = {
                name: node.create_client(
                    SetBool if name in _SWITCHES else Trigger, f"msoinn/{name}"
                )
                for name in _SWITCHES + _TRIGGERS
            }
            self._parameters = node.create_client(GetParameters, f"{COMMANDER}/get_parameters")
            self._attendance = node.create_publisher(Empty, wire.ATTENDANCE, wire.LATEST)
            node.create_subscription(DiagnosticArray, wire.EVENTS, self._hear, wire.EVENT_QUEUE)
            node.create_subscription(DiagnosticArray, wire.DIAGNOSTICS, self._reports.hear, 50)
            stack.enter_context(spinning(node))
            self._stack = stack.pop_all()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. The nodes go on as they are, also with motion on."""
        self._stack.close()

    @property
    def reports(self) -> dict[str, Report]:
        """What each running node says of itself, by its name."""
        return self._reports.current

    @property
    def mode(self) -> Mode | None:
        """None while no associator reports."""
        code = self._code(ASSOCIATOR, "mode")
        return Mode(code) if code else None

    @property
    def motion(self) -> Motion | None:
        """None while no commander reports."""
        code = self._code(COMMANDER, "motion")
        return Motion(code) if code else None

    def says(self, node: str) -> str:
        """Return a node's status in words, or "" if it is not reporting."""
        report = self.reports.get(node)
        return report.words if report else ""

    def is_ready(self) -> bool:
        """Tell whether every input is getting through to the associator."""
        reports = self.reports
        reports.pop(COMMANDER, None)
        is_healthy = all(report.is_ok for report in reports.values())
        is_current = not self._code(ASSOCIATOR, "lagging")
        return is_healthy and is_current and {ASSOCIATOR, learner_node(POSE)} <= reports.keys()

    def wait_until_ready(self) -> None:
        wait_for(self.is_ready, f"the nodes in {self.namespace} and their inputs", self.timeout)

    def set_mode(self, mode: Mode | str) -> str:
        if mode not in tuple(Mode):
            raise MsoinnError(f"there is no mode {mode!r}; choose from {', '.join(Mode)}")
        service = "teach" if mode == Mode.RECALL else str(mode)
        return self._call(service, SetBool.Request(data=mode != Mode.RECALL))

    def enable_motion(self, attended: bool = False) -> str:
        """If it is `attended`, motion goes off after a second without a call of `attend`."""
        service = "enable_attended_motion" if attended else "enable_motion"
        return self._call(service, SetBool.Request(data=True))

    def attend(self) -> None:
        """Keep attended motion on. It returns at once; call it several times a second."""
        self._attendance.publish(Empty())

    def stop(self) -> str:
        """Stop the arm, and turn motion off."""
        return self._call("enable_motion", SetBool.Request(data=False))

    def forget(self) -> str:
        """Delete the sign in view."""
        return self._call("forget", Trigger.Request())

    def undo(self) -> str:
        return self._call("undo", Trigger.Request())

    def save(self) -> str:
        """Write the whole memory again. Every change is saved anyway."""
        return self._call("save", Trigger.Request())

    def memory_folder(self) -> Path:
        """Return the folder that the running associator writes, which must be on this host."""
        host, folder = self._code(ASSOCIATOR, "host"), self._code(ASSOCIATOR, "memory")
        if not folder:
            raise MsoinnError(f"no associator runs in {self.namespace}, so there is no memory")
        if host != socket.gethostname():
            raise MsoinnError(f"the memory is on the host {host}, and can be opened only there")
        return Path(folder)

    def open_memory(self) -> MemoryReader:
        """Return a reader of the robot's memory. Its `refresh` takes in what has been saved."""
        return MemoryReader(self.memory_folder())

    def edit(self, edit: Edit) -> tuple[Event, ...]:
        """Change the robot's memory, and return the events once the change has been saved."""
        return edit_memory(self.memory_folder(), edit)

    def commander_settings(self) -> CommanderSettings:
        """Return the parameters that the commander runs with."""
        names = CommanderSettings.names()
        values = self._ask(self._parameters, GetParameters.Request(names=names)).values
        messages = (ParameterMessage(name=n, value=v) for n, v in zip(names, values, strict=True))
        found = map(Parameter.from_parameter_msg, messages)
        return CommanderSettings(**{p.name: p.value for p in found if p.value is not None})

    def watch(self) -> Watch:
        """Return the cameras' pictures and the arm's pose as they come, until the client closes."""
        watch = Watch(self.namespace, self._context, self._reports)
        self._stack.enter_context(spinning(watch.node))
        return watch

    def take_events(self) -> list[Event]:
        """Return the events that have come and not been taken, oldest first."""
        with self._arrival:
            events = list(self._events)
            self._events.clear()
        return events

    def wait_for(
        self,
        *kinds: Kind | str,
        name: str | None = None,
        reason: Reason | str | None = None,
        timeout: float = math.inf,
    ) -> Event:
        """Take events until one is of any of `kinds`, and has the `name` and `reason` if given.

        Without `kinds`, any kind will do. Raise `TimeoutError` after `timeout` seconds.
        """
        for code, known in [*((kind, Kind) for kind in kinds), (reason or Reason.ASKED, Reason)]:
            if code not in tuple(known):
                raise MsoinnError(f"there is no {known.__name__.lower()} {code!r}")

        def find() -> Any:
            while self._events:
                event = self._events.popleft()
                is_named = name is None or event.name.casefold() == tidy(name).casefold()
                if is_named and event.kind in (kinds or Kind) and reason in (None, event.reason):
                    return event
            return None

        with self._arrival:
            if event := self._arrival.wait_for(find, None if timeout == math.inf else timeout):
                return event
        raise TimeoutError(f"no {' or '.join(kinds) or 'such'} event came within {timeout:g} s")

    def wait_for_sign(self, name: str | None = None, timeout: float = math.inf) -> Event:
        """Wait until a sign is shown and recognised. Events from before the call are dropped."""
        self.take_events()
        return self.wait_for(Kind.RECOGNISED, name=name, reason=Reason.ARRIVED, timeout=timeout)

    def _call(self, service: str, request: Any) -> str:
        response = self._ask(self._services[service], request)
        if not response.success:
            raise MsoinnError(response.message)
        return response.message

    def _ask(self, service: Any, request: Any) -> Any:
        wait_for(service.service_is_ready, service.srv_name, self.timeout)
        future = service.call_async(request)
        wait_for(future.done, f"an answer from {service.srv_name}", self.timeout)
        return future.result()

    def _code(self, node: str, key: str) -> str:
        report = self.reports.get(node)
        return report.codes.get(key, "") if report else ""

    def _hear(self, message: DiagnosticArray) -> None:
        with self._arrival:
            self._events.extend(filter(None, map(packing.read_event, message.status)))
            self._arrival.notify_all()
