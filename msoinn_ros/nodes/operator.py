"""The user's side of a running pipeline, for the console, the demo and the simulation."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger

from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER, learner_node
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.nodes import wire
from msoinn_ros.waiting import wait_for

_SWITCHES, _TRIGGERS = ("teach", "enable_motion"), ("save", "forget", "undo")
_DIAGNOSIS_LASTS = 3.0  # s; nodes report every second


class Operator(Node):
    """Calls the services, and collects what the pipeline says. Use it inside `spinning`."""

    def __init__(self, namespace: str = "") -> None:
        super().__init__("msoinn_operator", namespace=namespace)
        self.recalls: list[JointState] = []
        self.announcements: list[str] = []
        self._diagnoses: dict[str, tuple[float, DiagnosticStatus]] = {}
        self._services_by_name = {
            name: self.create_client(SetBool if name in _SWITCHES else Trigger, f"msoinn/{name}")
            for name in _SWITCHES + _TRIGGERS
        }
        self.create_subscription(JointState, wire.RECALLED_JOINTS, self._on_recall, wire.STREAM)
        self.create_subscription(String, wire.ANNOUNCEMENTS, self._on_announcement, wire.STREAM)
        self.create_subscription(DiagnosticArray, wire.DIAGNOSTICS, self._on_diagnostics, 50)

    @property
    def diagnoses(self) -> dict[str, DiagnosticStatus]:
        """The latest report of each node in this namespace that is still reporting."""
        oldest = time.monotonic() - _DIAGNOSIS_LASTS
        return {name: s for name, (at, s) in self._diagnoses.copy().items() if at > oldest}

    def says(self, node: str) -> str:
        status = self.diagnoses.get(node)
        return status.message if status else ""

    def is_ready(self) -> bool:
        """Tell whether every input is getting through to the associator."""
        reports = self.diagnoses
        reports.pop(COMMANDER, None)
        healthy = all(report.level == DiagnosticStatus.OK for report in reports.values())
        return healthy and {ASSOCIATOR, learner_node(POSE)} <= reports.keys()

    def call(self, service: str, on: bool = True, timeout: float = 30) -> str:
        """Return the service's message, or raise it as `MsoinnError` if it refuses."""
        client = self._services_by_name[service]
        wait_for(client.service_is_ready, client.srv_name, timeout)
        future = client.call_async(
            SetBool.Request(data=on) if service in _SWITCHES else Trigger.Request()
        )
        wait_for(future.done, f"an answer from {client.srv_name}", timeout)
        response = future.result()
        if not response.success:
            raise MsoinnError(response.message)
        return response.message

    def _on_recall(self, message: JointState) -> None:
        self.recalls.append(message)

    def _on_announcement(self, message: String) -> None:
        self.announcements.append(message.data)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            namespace, slash, name = status.name.rpartition("/")
            if slash and namespace == self.get_namespace().rstrip("/"):
                self._diagnoses[name] = (time.monotonic(), status)
